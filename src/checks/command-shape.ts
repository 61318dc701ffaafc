/** What the shape of a check's command can hide: an exit code behind a pipe, and the later steps of a chain. */
import { posix } from 'node:path';
import { type Command, isAnalyser, isHelper, onlyAnalyses, type ScriptReader } from '../ecosystems/scripts.ts';
import { chainOf, commandsIn } from '../effects/commands.ts';
import { exposeExitCode } from '../effects/exit-codes.ts';
import type { Task } from './plan.ts';
import { hasDrifted, type Result } from './report.ts';

function hidesExitCode(text: string): boolean {
  return !text.includes('pipefail') && (exposeExitCode(text, isHelper) !== text || hidesInInnerShell(text));
}

const hidesInInnerShell = (text: string): boolean =>
  commandsIn(text).some(
    ({ words: [program = '', flag = '', code = ''] }) =>
      /(?:^|\/)(?:ba|da|z)?sh$/.test(program) && /^-[a-z]*c$/.test(flag) && hidesExitCode(code),
  );

/** The file of a script that pipes a tool into a filter. Unlike the check's own command, it cannot be rewritten. */
export function fileThatHidesExitCode({ command, expansion }: Task): string | undefined {
  if (hidesInInnerShell(command)) return 'the config';
  return expansion.scripts.find(({ text, isWholeFile }) => {
    // Under `set -e` every line decides; otherwise only the last one does.
    const lastLineOnly = isWholeFile && !/^\s*set -\w*e/m.test(text);
    return !text.includes('pipefail') && hidesExitCode(lastLineOnly ? (text.trimEnd().split('\n').at(-1) ?? '') : text);
  })?.file;
}

const shortBailFlags: Record<string, string> = { mocha: '-b', unittest: '-f' };

/** Whether a tool is told to stop at its first failure. Some do not say so in their output. */
export const bails = ({ expansion }: Pick<Task, 'expansion'>): boolean =>
  expansion.commands.some(({ words }) =>
    words.some(
      (word) =>
        /^--(?:bail|fail-?fast)(?:=(?:[1-9]\d*|true))?$/.test(word) ||
        (Object.hasOwn(shortBailFlags, word) && words.includes(shortBailFlags[word] ?? '')),
    ),
  );

function printedErrors({ words }: Command, { findings }: Result): boolean {
  const tools = new Set(findings.flatMap(({ severity, tool }) => (severity === 'error' ? tool : [])));
  const [program = ''] = words;
  return [...tools].some((tool) => {
    const [name = '', subcommand] = tool.split(' ');
    if (tool === 'node:test') return words.includes('--test');
    return program.includes(name) && (subcommand === undefined || words[1] === subcommand);
  });
}

/** Whether a failed run may have ended before its last step. Only that step's own errors show that it was reached. */
export function mayHaveStoppedEarly({ expansion: { commands, scripts } }: Task, result: Result): boolean {
  if (hasDrifted(result)) return false;
  const last = commands.at(-1);
  if (result.stoppedEarly || commands.length < 2 || !last) return result.stoppedEarly;
  // The same tool in an earlier folder may have printed them. A workspace's runner says by itself whether it went on.
  const isElsewhere = (each: Command): boolean => each.folder !== last.folder && printedErrors(each, result);
  return (
    !printedErrors(last, result) || (commands.some(isElsewhere) && !scripts.some(({ inWorkspace }) => inWorkspace))
  );
}

/** The steps of a chain, with package scripts and make targets spelled out as long as they stay in the folder. */
function stepsOf(text: string, folder: string, reader: ScriptReader, depth = 0): string[] {
  return chainOf(text).flatMap((step) => {
    const [command, ...others] = reader.commandsOf(step, folder);
    const isBareCall = command && others.length === 0 && step.trim().startsWith(command.path);
    const scripts = isBareCall && depth < 4 && !/^run-p|concurrently/.test(command.path) && reader.follow(command);
    if (!scripts || scripts.some((each) => each.isWholeFile || posix.relative(each.folder, folder) !== '')) return step;
    return scripts.flatMap((script) => stepsOf(script.text, folder, reader, depth + 1));
  });
}

/** A chain's steps up to the linter or type checker at which it stopped, that tool's name, and the steps after it. */
function splitAtFailure(
  { command, folder }: Task,
  result: Result,
  reader: ScriptReader,
): { done: string; tool: string; rest: string } | undefined {
  const steps = stepsOf(command, folder, reader);
  const commandsOf = (step: string): Command[] => reader.expand(step, folder).commands;
  const at = steps.findIndex((step) => commandsOf(step).some((each) => printedErrors(each, result)));
  const [failed, ...others] = commandsOf(steps[at] ?? '');
  if (!failed || others.length > 0 || !isAnalyser(failed) || at === steps.length - 1) return undefined;
  return {
    done: steps.slice(0, at + 1).join(' && '),
    tool: failed.words[0] ?? '',
    rest: steps.slice(at + 1).join(' && '),
  };
}

/** Outside its runner, a step lacks the runner's variables. */
const needsRunner = (command: string): boolean => /\$[{(]?(?:npm_|[A-Z@<^])/.test(command);

/**
 * The rest of a chain that stopped at a linter or a type checker, as a task of its own. After any other step it is
 * not safe to go on: that step may be what keeps the next from doing harm.
 */
export function laterSteps(task: Task, result: Result, reader: ScriptReader): Task | undefined {
  const split = splitAtFailure(task, result, reader);
  if (!split || needsRunner(split.rest)) return undefined;
  const expansion = reader.expand(split.rest, task.folder);
  return { ...task, command: split.rest, expansion, label: `${task.label}, after ${split.tool}`, continues: task };
}

/** The steps that a failed chain got through, if they only read the code. They can run where the whole may not. */
export function analysingSteps(task: Task, result: Result, reader: ScriptReader): Task | undefined {
  const split = splitAtFailure(task, result, reader);
  if (!split || needsRunner(split.done)) return undefined;
  const expansion = reader.expand(split.done, task.folder);
  const part = { ...task, command: split.done, expansion, label: `${task.label}, up to ${split.tool}`, begins: task };
  return onlyAnalyses(expansion) ? part : undefined;
}

/** A part of a chain is spelled out from today's scripts. It speaks for the start state only if they had it too. */
export function hadSameSteps(task: Task, now: ScriptReader, then: ScriptReader): boolean {
  const whole = task.begins ?? task.continues;
  if (!whole) return true;
  const [a, b] = [now, then].map((reader) => stepsOf(whole.command, whole.folder, reader).join('\0'));
  return a === b && hadSameSteps(whole, now, then);
}
