/** Runs one task's command and reads its output. */
import { delimiter, join, posix } from 'node:path';
import { cleanOutput } from '../diagnostics/clean.ts';
import { failureCounts } from '../diagnostics/comparable-text.ts';
import { withoutPassedTests } from '../diagnostics/formats/go-test.ts';
import { brokeOff } from '../diagnostics/formats/index.ts';
import { parseOutput } from '../diagnostics/parse.ts';
import { skippedTests } from '../diagnostics/skipped-tests.ts';
import { trimLog } from '../diagnostics/trim.ts';
import { programFolders, variablesOffline } from '../ecosystems/index.ts';
import { isHelper, onlyAnalyses } from '../ecosystems/scripts.ts';
import { exposeExitCode } from '../effects/exit-codes.ts';
import { bindFiles } from '../exec/file-arguments.ts';
import type { Place } from '../exec/offline.ts';
import { runCommand } from '../exec/run.ts';
import { maskSecrets, secretValues } from '../secrets/index.ts';
import { fullestRun, type RawRun, withDownloads, withForkedTests } from './attempts.ts';
import type { CheckRun } from './check-run.ts';
import { bails, fileThatHidesExitCode, mayHaveStoppedEarly } from './command-shape.ts';
import { locateFindings } from './locate-findings.ts';
import { LogFile } from './log-file.ts';
import type { Task } from './plan.ts';
import { passed, type Result } from './report.ts';
import { failsOnlyOnStale, isStale } from './stale-findings.ts';

/** The working tree, or a copy of it. */
export interface Location {
  root: string;
  env: NodeJS.ProcessEnv;
  tree?: string;
  /** For a copy whose results stand for the working tree's: gives a text as its log should have it. */
  inLog?(text: string): string;
  /** Gives the line that starts a command offline. */
  start?(command: string, place: Place): Promise<string>;
}

const maxStoredChars = 200_000;
const maxReadChars = 10_000_000;
const maxFindings = 100_000;

/** A check that must run offline is not started on a machine that cannot. */
export const runsOffline = async ({ check: { offline } }: Task): Promise<boolean> =>
  offline === 'if-possible' ? !(await (await import('../exec/offline.ts')).whyNotOffline()) : offline === true;

/** A long list of {files} takes several commands. */
async function runBatches(task: Task, location: Location, log: LogFile, until: number, run: CheckRun): Promise<RawRun> {
  const [{ root, signal }, { start }] = [run, location];
  const cwd = join(location.root, task.folder);
  const ownPrograms = task.folder === '.' ? [] : programFolders(cwd);
  const env = { ...location.env, PATH: [...ownPrograms, location.env.PATH].join(delimiter) };
  const command = process.platform === 'win32' ? task.command : exposeExitCode(task.command, isHelper);
  const files = task.files?.map((file) => posix.relative(`/${task.folder}`, `/${file}`)) ?? [];
  const whole: RawRun = { exitCode: 0, timedOut: false, text: '', cut: false, log };

  for (const batch of bindFiles(command, files)) {
    const { exitCode, timedOut, startError, output } = await runCommand({
      command: (await start?.(batch.command, { root, env })) ?? batch.command,
      cwd,
      env: { ...env, ...batch.env },
      timeoutMs: until - Date.now(),
      signal,
      // A daemon that was started offline would later serve the person's own commands that way.
      endLeftovers: location.root !== root || run.early !== undefined || start !== undefined,
      onChunk: (chunk) => log.add(chunk),
    });
    whole.exitCode ||= exitCode;
    whole.startError ??= startError;
    whole.cut ||= output.cut || whole.text.length > maxReadChars;
    if (whole.text.length <= maxReadChars) whole.text += output.text;
    if (timedOut) return { ...whole, timedOut };
  }
  return whole;
}

/** An `exit(0)` in the tested code ends some runners before their other tests. */
function withTrueEnd(raw: RawRun, { expansion }: Task): RawRun {
  const onlyAsks = expansion.commands.some(({ words }) => words.includes('--version') || words.includes('--help'));
  return raw.exitCode === 0 && !raw.timedOut && !raw.cut && !onlyAsks && brokeOff(raw.text)
    ? {
        ...raw,
        exitCode: 1,
        text: `${raw.text}\nError: the tests ended before their summary. Does the code call exit?\n`,
      }
    : raw;
}

export async function execute(task: Task, location: Location, run: CheckRun): Promise<Result> {
  const { root, config, deadline, environment, workspace, trace } = run;
  const secrets = secretValues(environment.variables);
  const started = Date.now();
  const until = Math.min(deadline, started + (task.check.timeout ?? config.stop.timeout) * 1000);
  const start = (await runsOffline(task)) ? (await import('../exec/offline.ts')).offlineCommand : undefined;
  const newLog = (): LogFile => new LogFile(root, task.label, secrets, location.inLog);
  const once = (variables: NodeJS.ProcessEnv): Promise<RawRun> => {
    const env = { ...location.env, ...(start && variablesOffline(location.env)), ...variables };
    return runBatches(task, { ...location, env, start }, newLog(), until, run);
  };
  const download = async (command: string, folder: string): Promise<RawRun> =>
    runBatches(
      command === task.command ? task : { ...task, command, folder, files: undefined },
      location,
      newLog(),
      until,
      run,
    );
  // What its tests leave behind has no network, and is ended as after any offline run.
  const online = (variables: NodeJS.ProcessEnv): Promise<RawRun> => {
    const env = { ...location.env, ...variables };
    return runBatches(task, { ...location, env, start: async (command) => command }, newLog(), until, run);
  };
  const ways = { offline: withDownloads(task, once, download), online, download };
  const attempt = start ? await withForkedTests(task, location.root, { root, env: location.env }, ways) : once;
  const raw = withTrueEnd(await fullestRun(task, location.env, run, attempt), task);
  const { timedOut, startError, needsNetwork, cut, log } = raw;
  const offline = start && !raw.hadNetwork;
  const cleaned = offline ? cleanOutput(raw.text) : undefined;
  const skippedOffline = (cleaned && skippedTests(cleaned)) || undefined;
  const stamp = { ms: Date.now() - started, time: Date.now(), tree: location.tree, offline, skippedOffline };
  const ending = timedOut ? 'timed out' : `exit ${raw.exitCode}`;
  trace(`${task.label}: \`${task.command}\` in ${join(location.root, task.folder)}: ${ending}, ${stamp.ms} ms`);

  const hidingFile = fileThatHidesExitCode(task);
  if (hidingFile) run.warn({ kind: 'hidden-exit-code', check: task.check.name, file: hidingFile });
  // A passing check's output matters only for its warnings, which are then known as old when it later fails.
  if (raw.exitCode === 0 && !hidingFile && (raw.text.length > maxStoredChars || !/warn|⚠|^\s*! /im.test(raw.text))) {
    log.discard();
    return { ...passed, ...stamp };
  }

  const mask = (part: string): string => maskSecrets(part, secrets);
  const masked = mask(withoutPassedTests(cleaned ?? cleanOutput(raw.text)));
  const trimmed = trimLog(masked, maxStoredChars);
  // A cut log cannot show that nothing is new, so its findings are only read for display.
  const parsed = parseOutput(cut ? trimmed.text : masked, task.check.format);
  const allFiles = (): Iterable<string> => (location.tree && run.trees?.list(location.tree).keys()) || [];
  const located = locateFindings(parsed.diagnostics.slice(0, maxFindings), location.root, task, workspace, allFiles);
  const onlyStale = failsOnlyOnStale(located);
  const findings = onlyStale ? located : located.filter((finding) => !isStale(finding));
  const sawEverything = onlyAnalyses(task.expansion) && !mayHaveStoppedEarly(task, { ...passed, ...parsed, findings });
  if (onlyStale && sawEverything && !timedOut && !cut) {
    log.discard();
    return { ...passed, ...stamp };
  }
  const showsErrors = (): boolean =>
    findings.some(({ severity }) => severity === 'error') ||
    trimmed.text.split('\n').some((line) => failureCounts(line).some((count) => count > 0));
  const exitCode = raw.exitCode || (hidingFile && showsErrors() ? 1 : 0);
  const output = exitCode === 0 ? '' : trimmed.text;
  const keepsLog = exitCode !== 0 && (location.root === root || location.inLog !== undefined);
  if (!keepsLog) log.discard();
  return {
    ...stamp,
    exitCode,
    timedOut,
    startError,
    needsNetwork,
    output,
    omittedLines: trimmed.omittedLines,
    findings: findings.map((finding) => ({ ...finding, source: finding.source && mask(finding.source) })),
    unexplained: parsed.unexplained.slice(0, maxFindings),
    stoppedEarly: parsed.stoppedEarly || (exitCode !== 0 && bails(task)),
    incomplete:
      parsed.incomplete ||
      cut ||
      exitCode !== raw.exitCode ||
      Math.max(parsed.diagnostics.length, parsed.unexplained.length) > maxFindings,
    log: keepsLog ? log.keep(output) : undefined,
  };
}
