/** Follows `make`, `just`, `task` and `mise run` into the commands of their targets. */
import { posix } from 'node:path';
import { resolveFrom, type ScriptSupport, valuesOfFlag } from '../scripts.ts';
import { taskFilesOf } from './index.ts';
import { readJustfile } from './just/recipes.ts';
import { readMakefile } from './make/targets.ts';
import { readMiseTasks } from './mise.ts';
import type { TaskFileReader, Variables } from './task-file.ts';
import { readTaskfile } from './taskfile.ts';

type Runner = keyof typeof taskFilesOf;

export const readerOf: Record<Runner, TaskFileReader> = {
  make: readMakefile,
  just: readJustfile,
  task: readTaskfile,
  mise: readMiseTasks,
};

const isRunner = (program: string): program is Runner => Object.hasOwn(readerOf, program);

/** The targets that a command line asks for, with just's arguments for them, and the variables that it sets. */
function requestIn(runner: Runner, args: string[]): { words: string[]; given: Variables } {
  const [words, given]: [string[], Variables] = [[], new Map()];
  for (const [at, word] of args.entries()) {
    const [, name, value = ''] = /^([\w-]+)=(.*)$/s.exec(word) ?? [];
    if (runner === 'just' && words.length > 0) words.push(word);
    else if (runner === 'task' && word === '--')
      return { words, given: given.set('CLI_ARGS', args.slice(at + 1).join(' ')) };
    else if (name) given.set(name, value);
    else if (!/^[-$]|^\d+$/.test(word)) words.push(word);
  }
  return { words, given };
}

export const follow: ScriptSupport['follow'] = ({ words: [runner = '', ...args], folder: start }, source) => {
  if (!isRunner(runner)) return undefined;
  const [directory] = valuesOfFlag(args, /^(?:-C|--directory|--dir)$/);
  const [named] = valuesOfFlag(args, runner === 'task' ? /^(?:-t|--taskfile)$/ : /^(?:-f|--file|--justfile)$/);
  const folder = resolveFrom(start, directory ?? '.');
  const read = (path: string): string | undefined => source.read(posix.join(folder, path));
  const name = (named ? [named] : taskFilesOf[runner]).find((each) => read(each) !== undefined);
  if (!name) return undefined;

  const others = args.filter((word) => word !== directory && word !== named);
  const { words, given } = requestIn(runner, others);
  return readerOf[runner](name, read, given)
    .linesOf(words)
    .map((line) => ({ ...line, folder: resolveFrom(folder, line.folder ?? '.'), file: posix.join(folder, name) }));
};
