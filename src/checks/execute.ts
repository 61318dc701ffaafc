/** Runs one task's command and reads its output. */
import { delimiter, join, posix } from 'node:path';
import { cleanOutput } from '../diagnostics/clean.ts';
import { parseOutput } from '../diagnostics/parse.ts';
import { trimLog } from '../diagnostics/trim.ts';
import { programFolders } from '../ecosystems/index.ts';
import { commandsIn } from '../effects/commands.ts';
import { bindFiles } from '../exec/file-arguments.ts';
import { runCommand } from '../exec/run.ts';
import { shortHash } from '../platform/hash.ts';
import { maskSecrets, secretValues } from '../secrets/index.ts';
import type { CheckRun } from './check-run.ts';
import { locateFindings } from './locate-findings.ts';
import { LogFile } from './log-file.ts';
import type { Task } from './plan.ts';
import { passed, type Result } from './report.ts';

/** The working tree, or a scratch copy of it. */
export interface Location {
  root: string;
  env: NodeJS.ProcessEnv;
}

const maxStoredChars = 200_000;
const maxReadChars = 3_000_000;
const unsteady = /\d[\d.,]*\s?m?s\b|\d+:\d+(:[\d.]+)?|0x[\da-f]+|duration_ms:? [\d.]+|\d{4}-\d\d-\d\dT[\w.:-]+/gi;
const maxFindings = 20_000;

/** Steps joined by `&&` end at the first failure. */
const chainsSteps = (command: string): boolean =>
  commandsIn(command).filter(({ words }) => words[0] !== 'cd').length > 1 && command.includes('&&');

export async function execute(task: Task, place: Location, run: CheckRun): Promise<Result> {
  const { root, config, deadline, signal, trace } = run;
  const command = task.check.run ?? '';
  const cwd = join(place.root, task.folder);
  const env =
    task.folder === '.' ? place.env : { ...place.env, PATH: [...programFolders(cwd), place.env.PATH].join(delimiter) };
  const secrets = secretValues(run.environment.variables);
  const log = new LogFile(root, task.label, secrets);
  const started = Date.now();
  const until = Math.min(deadline, started + (task.check.timeout ?? config.stop.timeout) * 1000);
  let [exitCode, timedOut, cut, raw] = [0, false, false, ''];
  let startError: string | undefined;

  for (const batch of bindFiles(
    command,
    task.files?.map((file) => posix.relative(`/${task.folder}`, `/${file}`)) ?? [],
  )) {
    const ran = await runCommand({
      command: batch.command,
      cwd,
      env: { ...env, ...batch.env },
      timeoutMs: until - Date.now(),
      signal,
      onChunk: (chunk) => log.add(chunk),
    });
    exitCode ||= ran.exitCode;
    timedOut = ran.timedOut;
    startError ??= ran.startError;
    cut ||= ran.output.cut || raw.length > maxReadChars;
    if (raw.length <= maxReadChars) raw += ran.output.text;
    if (timedOut || signal?.aborted) break;
  }
  const ms = Date.now() - started;
  trace(`${task.label}: \`${command}\` in ${cwd}: ${timedOut ? 'timed out' : `exit ${exitCode}`}, ${ms} ms`);

  // A passing check's output matters only for its warnings, which are then known as old when it later fails.
  if (exitCode === 0 && (raw.length > maxStoredChars || !/warn|⚠|^\s*! /im.test(raw))) {
    log.discard();
    return { ...passed, ms };
  }
  const text = cleanOutput(raw);
  const mask = (part: string): string => maskSecrets(part, secrets);
  const masked = mask(text);
  const trimmed = trimLog(masked, maxStoredChars);
  // A cut log cannot show that nothing is new, so its findings are only read for display.
  const parsed = parseOutput(cut ? trimmed.text : masked);
  const findings = locateFindings(parsed.diagnostics.slice(0, maxFindings), place.root, task.folder, run.workspace);
  const output = exitCode === 0 ? '' : trimmed.text;
  const keepsLog = exitCode !== 0 && place.root === root;
  if (!keepsLog) log.discard();
  return {
    exitCode,
    timedOut,
    startError,
    ms,
    output,
    omittedLines: trimmed.omittedLines,
    outputDigest: shortHash(`${exitCode} ${output.replaceAll(place.root, '.').replace(unsteady, '')}`),
    findings: findings.map((finding) => ({ ...finding, source: finding.source && mask(finding.source) })),
    unexplained: parsed.unexplained.slice(0, maxFindings).map((line) => line.replaceAll(place.root, '.')),
    stoppedEarly: parsed.stoppedEarly || chainsSteps(command),
    incomplete:
      parsed.incomplete || cut || Math.max(parsed.diagnostics.length, parsed.unexplained.length) > maxFindings,
    log: keepsLog ? log.keep(output) : undefined,
  };
}
