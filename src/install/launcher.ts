import { callers } from '../hosts/index.ts';
import { fallbackAnswers } from './fallback-answers.ts';
import template from './launcher.cjs' with { type: 'text' };

/** The text of .turngate/hook.cjs. */
export function launcherText(): string {
  const rows = callers.map((host) => `    ${JSON.stringify(fallbackAnswers(host))},`);
  return template.replace(/^ *\/\* one row for each host \*\/$/m, () => rows.join('\n'));
}
