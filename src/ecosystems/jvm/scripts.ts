import type { ScriptSupport } from '../scripts.ts';

/** A wrapper is a long shell script, all of which comes down to starting its tool. */
export const unwrap: ScriptSupport['unwrap'] = (words) => {
  const [program = '', ...args] = /^(?:ba)?sh$/.test(words[0] ?? '') ? words.slice(1) : words;
  const tool = /^(?:.*\/)?(mvn|gradle)w(?:\.cmd|\.bat)?$/.exec(program)?.[1];
  return tool ? [tool, ...args] : undefined;
};
