/** Follows `make`, `just`, `task` and `mise run` into the commands of their targets. */
import { posix } from 'node:path';
import { commandsIn } from '../../effects/commands.ts';
import { canBeWritten, withFreshPlace } from '../carried-variables.ts';
import { isHelper, resolveFrom, type ScriptSupport, valuesOfFlag } from '../scripts.ts';
import { taskFilesOf } from './index.ts';
import { readJustfile } from './just/recipes.ts';
import { readMakefile } from './make/targets.ts';
import { readMiseTasks } from './mise.ts';
import {
  ownFolder,
  type Read,
  runsTests,
  type TaskFile,
  type TaskFileReader,
  type TaskLine,
  type Variables,
} from './task-file.ts';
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

/** A command that starts a runner, with the file that the runner reads. */
export interface Call {
  runner: Runner;
  tasks: TaskFile;
  words: string[];
  /** Where the runner starts and its file, from the root. */
  folder: string;
  file: string;
}

/** A large Makefile is followed hundreds of times. */
const alreadyRead = new WeakMap<Read, Map<string, TaskFile>>();

export function callOf([runner = '', ...args]: string[], start: string, readFromRoot: Read): Call | undefined {
  if (!isRunner(runner)) return undefined;
  const [directory] = valuesOfFlag(args, /^(?:-C|--directory|--dir|--cd)$/);
  const fileFlag = {
    make: /^(?:-f|--file)$/,
    just: /^(?:-f|--justfile)$/,
    task: /^(?:-t|--taskfile)$/,
    mise: /^--file$/,
  };
  const [named] = valuesOfFlag(args, fileFlag[runner]);
  const folder = resolveFrom(start, directory ?? '.');
  const read = (path: string): string | undefined => readFromRoot(posix.join(folder, path));
  const name = (named ? [named] : taskFilesOf[runner]).find((each) => read(each) !== undefined);
  if (!name) return undefined;

  const others = args.filter((word) => word !== directory && word !== named);
  const { words, given } = requestIn(runner, others);
  const known = alreadyRead.get(readFromRoot) ?? new Map<string, TaskFile>();
  const key = JSON.stringify([runner, folder, name, ...given]);
  const tasks = known.get(key) ?? readerOf[runner](name, read, given);
  alreadyRead.set(readFromRoot, known.set(key, tasks));
  return { runner, tasks, words, folder, file: posix.join(folder, name) };
}

/** A command that runs tests, with the variables that its runner exports, so that it can also run without the runner. */
function withEnvironment({ text, environment = new Map() }: TaskLine): string {
  const [command, ...others] = commandsIn(text);
  const [program = ''] = command?.words ?? [];
  const isPlain = others.length === 0 && command?.start === 0 && !/[|;&(\n]/.test(text);
  if (!isPlain || isRunner(program) || isHelper(program) || !runsTests(text)) return text;
  const carried = [...environment].flatMap(([name, value]) => {
    const own = withFreshPlace(value)
      .replace(`:\${${name}}`, '')
      .replace(`\${${name}}:`, '')
      .replaceAll(ownFolder, '.');
    // An empty value hides the person's own.
    const hidesAccount = own === '' && /^\w*(?:KEY|TOKEN|SECRET|PASS|CREDENTIAL|UR[LI]|_ID)\w*$/.test(name);
    return (hidesAccount || canBeWritten(name, own)) && !text.includes(`${name}=`) ? `${name}=${own} ` : [];
  });
  return carried.join('') + text;
}

/** Its lines, with their folders from the root. */
export const linesOfCall = ({ tasks, words, folder }: Call): (TaskLine & { folder: string })[] =>
  tasks
    .linesOf(words)
    .map((line) => ({ ...line, text: withEnvironment(line), folder: resolveFrom(folder, line.folder ?? '.') }));

export const follow: ScriptSupport['follow'] = ({ words, folder: start }, source) => {
  const call = callOf(words, start, source.read);
  return call && linesOfCall(call).map(({ name, text, folder }) => ({ name, text, folder, file: call.file }));
};
