const limitMs = 1000;

/** Tests a pattern from the config. Gives undefined when it backtracks for too long to tell. */
export function matchPattern(source: string, text: string, deadline: number): boolean | undefined {
  // Only a script's time limit can interrupt a regular expression. Loaded here: most configs have no pattern.
  const { runInNewContext }: typeof import('node:vm') = require('node:vm');
  const timeout = Math.max(50, Math.min(limitMs, Math.floor(deadline - Date.now())));
  try {
    return runInNewContext('new RegExp(source, "m").test(text)', { source, text }, { timeout });
  } catch {
    return undefined;
  }
}

export const slowPattern = (key: string, source: string): string =>
  `The pattern /${source}/ in ${key} took too long and was skipped. Simplify it in turngate.jsonc: a repeat inside a repeat, such as (a+)+, is the usual cause.`;
