/** Follows a command into the shell script that it starts by name. */
import { resolveFrom, type ScriptSupport } from '../scripts.ts';

const shell = /^(?:(?:ba|da|z)?sh|\.|source)$/;
const maxScriptChars = 200_000;

export const unwrap: ScriptSupport['unwrap'] = ([program = '', ...rest]) => {
  if (program === 'timeout') return rest.slice(rest.findIndex((word) => /^\d/.test(word)) + 1);
  return /^(?:exec|nice|nohup)$/.test(program) ? rest.filter((word, at) => at > 0 || !word.startsWith('-')) : undefined;
};

export const follow: ScriptSupport['follow'] = ({ words: [program = '', ...args], path, folder }, { read }) => {
  const byShell = shell.test(program);
  if (byShell ? args.some((word) => /^-[a-z]*c/.test(word)) : !path.includes('/')) return undefined;
  const name = byShell ? args.find((word) => !word.startsWith('-')) : path;
  const file = name === undefined ? undefined : resolveFrom(folder, name);
  const text = file === undefined || file.startsWith('/') ? undefined : read(file);
  if (file === undefined || text === undefined || text.length > maxScriptChars) return undefined;
  const isShellCode = byShell || /^#!.*\b(?:ba|da|z)?sh\b/.test(text) || file.endsWith('.sh');
  return isShellCode ? [{ text, folder, file, isWholeFile: true }] : undefined;
};
