/** Sees through the programs that start a Python tool. */
import type { ScriptSupport } from '../scripts.ts';

const flagWithValue =
  /^--(?:with|group|only-group|no-group|extra|package|project|directory|python|env-file|from)$|^-p$/;

export const unwrap: ScriptSupport['unwrap'] = ([program = '', verb, ...rest]) => {
  if (/^python[\d.]*$/.test(program)) return verb === '-m' ? rest : undefined;
  if (program === 'uvx') return unwrap?.(['uv', 'run', verb ?? '', ...rest]);
  if (program === 'coverage' && verb === 'run' && rest.includes('-m')) return rest.slice(rest.indexOf('-m') + 1);
  if (verb !== 'run' || !/^(?:uv|poetry|pdm|pipenv|hatch|rye|pipx)$/.test(program)) return undefined;
  const start = rest.findIndex((word, at) => !word.startsWith('-') && !flagWithValue.test(rest[at - 1] ?? ''));
  return start < 0 ? undefined : rest.slice(start);
};
