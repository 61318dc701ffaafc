/** What the shape of a check's command can hide: an exit code behind a pipe, and the later steps of a chain. */
import { posix } from 'node:path';
import { type Command, isAnalyser, isHelper, type ScriptReader } from '../ecosystems/scripts.ts';
import { chainOf, exposeExitCode } from '../effects/commands.ts';
import type { Task } from './plan.ts';
import type { Result } from './report.ts';

/** The file of a script that pipes a tool into a filter. Unlike the check's own command, it cannot be rewritten. */
export function fileThatHidesExitCode({ expansion }: Task): string | undefined {
  return expansion.scripts.find(({ text, isWholeFile }) => {
    const deciding = isWholeFile ? (text.trimEnd().split('\n').at(-1) ?? '') : text;
    return !text.includes('pipefail') && exposeExitCode(deciding, isHelper) !== deciding;
  })?.file;
}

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
export function mayHaveStoppedEarly({ expansion: { commands } }: Task, result: Result): boolean {
  const last = commands.at(-1);
  return result.stoppedEarly || (commands.length > 1 && last !== undefined && !printedErrors(last, result));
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

/**
 * The rest of a chain that stopped at a linter or a type checker, as a task of its own. After any other step it is
 * not safe to go on: that step may be what keeps the next from doing harm.
 */
export function laterSteps(task: Task, result: Result, reader: ScriptReader): Task | undefined {
  const steps = stepsOf(task.command, task.folder, reader);
  const commandsOf = (step: string): Command[] => reader.expand(step, task.folder).commands;
  const at = steps.findIndex((step) => commandsOf(step).some((command) => printedErrors(command, result)));
  const failed = commandsOf(steps[at] ?? '');
  const command = steps.slice(at + 1).join(' && ');
  // Outside its runner, a step lacks the runner's variables.
  if (failed.length !== 1 || !failed.every(isAnalyser) || command === '' || /\$[{(]?(?:npm_|[A-Z@<^])/.test(command))
    return undefined;
  const expansion = reader.expand(command, task.folder);
  return { ...task, command, expansion, label: `${task.label}, after ${failed[0]?.words[0]}`, continues: task };
}
