/** A runner may succeed without a verdict: it skips a task that it takes to be up to date, or ignores a failure. */
import { posix } from 'node:path';
import { commandsIn } from '../../effects/commands.ts';
import { roleNamed } from '../choosing/roles.ts';
import { type Line, standsAlone } from '../choosing/shell-lines.ts';
import type { ProjectFiles } from '../project-files.ts';
import { isAnalyser, isHelper } from '../scripts.ts';
import { callOf, linesOfCall } from './scripts.ts';
import { type Read, runsTests, type TaskLine } from './task-file.ts';

const maxDepth = 3;
const starts = {
  make: { start: 'make', force: '-B' },
  task: { start: 'task', force: '--force' },
  mise: { start: 'mise run', force: '--force' },
  just: { start: 'just', force: '' },
};
const isForced = /^make .*(?<= )(?:-B|--always-make)\b|^(?:task|mise) .*(?<= )(?:-f|--force)\b/;
/** Outside the runner, nothing would show that the lines of such a task are no checks. */
const otherWork = /e2e|migrat|seed|deploy|publish|release|upload|^db[:_-]/;

const workIn = ({ text }: Line): string[][] =>
  commandsIn(text)
    .map(({ words }) => words)
    .filter(([program = '']) => !isHelper(program) && !/^(?:rm|mkdir|touch|find)$/.test(program));

const isKnownCheck = (line: Line): boolean =>
  workIn(line).some((words) => runsTests(words.join(' ')) || isAnalyser({ ...line, words, path: words[0] ?? '' }));

const mayCheck = (line: TaskLine & Line): boolean =>
  isKnownCheck(line) || (workIn(line).length > 0 && (roleNamed(line.name) ?? 'build') !== 'build');

const readers = new WeakMap<ProjectFiles, Read>();

/** The same one each time, so that a file is parsed once. */
const readerOf = (root: ProjectFiles): Read =>
  readers.get(root) ?? (readers.set(root, (path) => root.read(path) || undefined).get(root) as Read);

/** The lines that give a verdict in place of a runner's call. Nothing if the call itself always gives one. */
function linesWithVerdict({ text, folder }: Line, root: ProjectFiles, depth: number): Line[] | undefined {
  const [command, ...others] = depth < maxDepth ? commandsIn(text) : [];
  const isAlone = command && others.length === 0 && text.startsWith(`${command.words[0]} `);
  const call = isAlone && callOf(command.words, folder, readerOf(root));
  if (!call) return undefined;
  const lines = linesOfCall(call).map((line) => ({ ...line, inner: linesWithVerdict(line, root, depth + 1) }));
  const maySkip = ({ skipped }: TaskLine): boolean =>
    skipped === true || Boolean(skipped && root.find(posix.join(call.folder, skipped.ifThere)));
  // Beside a line that counts, an unknown one that may fail is more likely a preparation.
  const hasVerdict = lines.some((line) => !line.mayFail && mayCheck(line));
  const judges = (line: TaskLine & Line): boolean => (line.mayFail && hasVerdict ? isKnownCheck(line) : mayCheck(line));
  // A rule such as `test-data` or `.env.test` only prepares.
  const isAskedFor = ({ name }: TaskLine): boolean =>
    call.words.includes(name) || /^\W*(?:lint|typecheck)\W*(?:ok|stamp|done)?$/.test(name);
  const checking = lines.filter((line) => isKnownCheck(line) || (isAskedFor(line) && mayCheck(line)));
  const isChecking = ({ name }: TaskLine): boolean => checking.some((each) => each.name === name);
  const skips = !isForced.test(text) && checking.some(maySkip);
  // A check that counts must not be lost for the sake of one that does not.
  const hidesFailure =
    lines.some((line) => line.inner || (line.mayFail && judges(line))) &&
    lines.every((line) => line.mayFail || standsAlone(line) || !judges(line));
  if (!skips && !hidesFailure) return undefined;
  // A preparation keeps its condition, or it might overwrite a file such as `.env` each time.
  const isGuarded = (line: TaskLine): boolean =>
    !isChecking(line) && line.skipped !== undefined && (maySkip(line) || /[./]/.test(line.name));
  const { start, force } = starts[call.runner];
  if (!hidesFailure && !lines.some(isGuarded) && !call.tasks.remakesFiles?.(call.words))
    return [{ text: text.replace(/^(?:mise (?:run|r)\b|\w+)/, `${start} ${force}`), folder }];
  return lines.flatMap((line, at) => {
    const { name } = line;
    if (otherWork.test(name)) return [];
    if (isGuarded(line))
      return lines[at - 1]?.name !== name && call.tasks.names.includes(name)
        ? { text: `${start} ${name}`, folder: call.folder }
        : [];
    const counts = standsAlone(line) && line.text !== `touch ${name}` && (!line.mayFail || judges(line));
    return counts ? (line.inner ?? line) : [];
  });
}

/** The line's text, or one that runs the same checks every time and fails with them. It is empty if there is none. */
export const withVerdict = (line: Line, root: ProjectFiles): string =>
  linesWithVerdict(line, root, 0)
    ?.map(({ text, folder }) =>
      folder === line.folder ? text : `(cd ${posix.relative(`/${line.folder}`, `/${folder}`)} && ${text})`,
    )
    .join(' && ') ?? line.text;
