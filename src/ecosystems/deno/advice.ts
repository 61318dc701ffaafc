import type { Advise } from '../faults.ts';

export const advise: Advise = ({ kind, ecosystem, name }) => {
  if (ecosystem !== 'deno') return undefined;
  return kind === 'script'
    ? { problem: `There is no task "${name}" in deno.json.`, fix: 'Add it, or correct the check in turngate.jsonc.' }
    : { problem: 'The lockfile was written by a newer Deno.', fix: 'Run `deno upgrade`.' };
};
