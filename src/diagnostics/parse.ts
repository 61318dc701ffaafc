import { shortfallIn } from './coverage.ts';
import type { ParsedOutput } from './diagnostic.ts';
import { mentionsFailure } from './failure-words.ts';
import { formatsFor } from './formats/index.ts';
import { OutputReader } from './output-reader.ts';
import {
  failedPackages,
  isRunnerLine,
  runnerStoppedEarly,
  saysScriptFailed,
  withoutFailedTarget,
} from './runner-lines.ts';
import { type ScriptOutput, splitScripts } from './scripts.ts';
import { splitTasks, type TaskOutput } from './tasks.ts';

const LAST_LINES = 30;
const MOST_CHAINS = 20;

interface ReadScript {
  script: ScriptOutput;
  log: OutputReader;
}

/** Reads the diagnostics in a command's cleaned output, and says in what ways the list may be incomplete. */
export function parseOutput(clean: string, format?: string): ParsedOutput {
  const lines = clean.split('\n').map((line) => line.trimEnd());
  const tasks = splitTasks({ lines, failed: false });
  const logs = tasks.flatMap((task) => readTask(task, format));
  const diagnostics = logs.flatMap((log) => log.diagnostics);
  const unexplained = logs.flatMap((log) => log.unexplained);
  return {
    diagnostics,
    unexplained: diagnostics.some(({ severity }) => severity === 'error')
      ? withoutFailedTarget(unexplained)
      : unexplained,
    stoppedEarly:
      logs.some((log) => log.stoppedEarly) ||
      runnerStoppedEarly(lines) ||
      tasks.slice(0, -1).some((task) => runnerStoppedEarly(task.lines)),
    incomplete: logs.some((log) => log.incomplete || log.missesDiagnostics()),
  };
}

function readTask(task: TaskOutput, format?: string): OutputReader[] {
  const read = splitScripts(task).map((script) => ({ script, log: readScript(script, format) }));
  const namedAsFailed = failedPackages(task.lines);
  const explained = new Set(read.filter(({ log }) => log.diagnostics.length > 0).map(({ script }) => script.workspace));
  for (const [index, { script, log }] of read.entries()) {
    const failed =
      (task.failed && index === read.length - 1) ||
      script.lines.some(saysScriptFailed) ||
      (namedAsFailed.has(script.workspace ?? '') && !explained.has(script.workspace));
    const needsExplaining = failed && log.diagnostics.length === 0 && !script.lines.some(shortfallIn);
    if (needsExplaining && !isSummaryOfTasks(script)) explainByLastLines(script, log);
  }
  markBrokenChains(read);
  return read.map(({ log }) => log);
}

function readScript({ lines, workspace }: ScriptOutput, format?: string): OutputReader {
  const log = new OutputReader(lines);
  if (lines.length === 0) return log;
  const readers = formatsFor(lines.join('\n'), format).map(({ read }) => read(log));
  for (let line = log.next(); line !== undefined; line = log.next()) {
    // One tool's line on coverage starts like another's title of a failed file.
    const isShortfall = shortfallIn(line) !== undefined;
    if (line === '' || isRunnerLine(line) || (!isShortfall && readers.some((read) => read(line)))) continue;
    if (isShortfall || mentionsFailure(line)) log.unexplained.push(line.trim());
  }
  if (workspace) for (const diagnostic of log.diagnostics) diagnostic.workspace = workspace;
  return log;
}

function isSummaryOfTasks({ lines }: ScriptOutput): boolean {
  return lines.some((line) =>
    /^\s*(?:\[?ERR_PNPM_RECURSIVE_|ERROR +run failed|Failed with errors in|Failed tasks:$)/.test(line),
  );
}

/** No format knows this failed script's output, so any of its last lines may be the reason. */
function explainByLastLines({ lines, workspace, name }: ScriptOutput, log: OutputReader): void {
  const known = new Set(log.unexplained);
  const own = lines.filter((line) => line !== '' && !isRunnerLine(line)).map((line) => line.trim());
  log.unexplained.push(...own.slice(-LAST_LINES).filter((line) => !known.has(line)));
  log.unexplained.push(`${[workspace, name].filter(Boolean).join(' ') || 'A script'} failed`);
}

/** In `a && b`, a failure of `a` keeps `b` from running. Only output from the last step shows that it was reached. */
function markBrokenChains(read: ReadScript[]): void {
  let chains = 0;
  for (const [index, { script, log }] of read.entries()) {
    if (!script.command?.includes('&&') || chains++ >= MOST_CHAINS) continue;
    const lastStep = new Set(script.command.slice(script.command.lastIndexOf('&&') + 2).split(/\s+/));
    const later = read.slice(index).filter((other) => other.script.workspace === script.workspace);
    const errors = later.flatMap((other) => other.log.diagnostics).filter(({ severity }) => severity === 'error');
    const reached =
      errors.some(({ tool }) =>
        (tool === 'node:test' ? ['--test'] : tool.split(' ')).every((word) => lastStep.has(word)),
      ) || later.slice(1).some((other) => lastStep.has(other.script.name ?? ' '));
    if (errors.length > 0 && !reached) log.stoppedEarly = true;
  }
}
