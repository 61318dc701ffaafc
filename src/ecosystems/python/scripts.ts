/** Sees through the programs that start a Python tool, and follows a task into pyproject.toml. */
import { posix } from 'node:path';
import { quoted, type ScriptSupport } from '../scripts.ts';
import { taskSteps } from './tasks.ts';

const flagWithValue =
  /^--(?:with|group|only-group|no-group|extra|package|project|directory|python|env-file|from)$|^-p$/;

export const unwrap: ScriptSupport['unwrap'] = ([program = '', verb, ...rest]) => {
  if (/^python[\d.]*$/.test(program)) return verb === '-m' ? rest : undefined;
  if (program === 'uvx') return unwrap?.(['uv', 'run', verb ?? '', ...rest]);
  if (program === 'coverage' && verb === 'run' && rest.includes('-m')) return rest.slice(rest.indexOf('-m') + 1);
  if (program === 'coverage' && verb === 'run') return ['python', ...rest];
  if (program === 'poetry' && verb === 'poe') return [verb, ...rest];
  return verb === 'run' && /^(?:uv|poetry|pipenv|rye|pipx)$/.test(program) ? afterFlags(rest) : undefined;
};

function afterFlags(words: string[]): string[] {
  const start = words.findIndex((word, at) => !word.startsWith('-') && !flagWithValue.test(words[at - 1] ?? ''));
  return start < 0 ? [] : words.slice(start);
}

export const follow: ScriptSupport['follow'] = ({ words: [runner = '', ...words], folder }, { read }) => {
  if (!/^(?:poe|task|pdm|hatch)$/.test(runner)) return undefined;
  const byRun = words[0] === 'run' && (runner === 'pdm' || runner === 'hatch');
  const [name = '', ...args] = afterFlags(words.slice(byRun ? 1 : 0));
  const file = posix.join(folder, 'pyproject.toml');
  const steps = taskSteps(runner, name, read(file));
  if (steps.length > 0)
    return steps.map((step) => ({ text: [step, ...args.map(quoted)].join(' '), folder, file, name }));
  // Where there is no such task, the word names a program.
  return byRun ? [{ text: [name.replace(/^.*:/, ''), ...args].map(quoted).join(' '), folder, file }] : undefined;
};
