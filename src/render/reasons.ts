/** The check engine's reasons, problems and warnings in words. */
import type {
  BlindSpot,
  CopyGap,
  Evidence,
  EvidenceGap,
  Harm,
  KnownFailure,
  Problem,
  Report,
  RunReason,
  Warning,
} from '../checks/report.ts';
import { isForAgent } from '../checks/report.ts';
import { describeAdvice, listed } from '../platform/wording.ts';

const runReasons: Record<Exclude<RunReason['kind'], 'blocked' | 'harmful' | 'no-copy' | 'not-offline'>, string> = {
  'not-stored': 'no result is stored for these inputs',
  'stored-ignored': 'stored results were ignored',
  'no-snapshot': 'there is no snapshot to go by',
  reused: 'its inputs are as when it last ran',
  early: 'it ran in the background while the agent worked',
  confirming: 'a stored failure is run again before it is passed on',
  'file-lookup': 'looked for the file',
  'no-files': 'no changed file matches its inputs',
  'no-packages': 'no package that it covers is affected',
  'no-toolchain': 'there is no Node to run it with',
  'out-of-time': 'the time was up before it could start',
  cancelled: 'it was cancelled',
  outdated: 'the repair would outdate it, so it runs at the next stop',
  heavy: 'it is heavy, and waits until the other checks pass',
};

function describeHarms(check: string, harms: Harm[]): string {
  const what = harms.map(({ command, does, rule }) => `\`${command}\`, which ${does}${rule ? ` (${rule})` : ''}`);
  const allow = JSON.stringify(harms.map(({ command }) => command));
  return `its scripts run ${what.join(', and ')}. If that is meant, set checks.${check}.allow to ${allow} in turngate.jsonc`;
}

function describeCopyGap(gap: CopyGap): string {
  switch (gap.kind) {
    case 'no-git':
      return 'a copy can only be made of a project that git tracks';
    case 'in-use':
      return 'another run was using the copy until the time was up';
    case 'too-slow':
      return 'the time was up before the copy was ready';
    case 'disk-full':
      return 'the disk has no room for the copy';
    case 'unsafe':
      return `it would not stay in the copy, because ${describeGap(gap.gap)}`;
    case 'lacks':
      return `the copy lacks ${listed(gap.paths, 3)}, since ignored files are only copied if they can be read, and up to 1 GB`;
    case 'failed':
      return `the copy failed (${gap.detail})`;
  }
}

export function describeWhy({ name, why }: Report): string {
  if (why.kind === 'no-copy') {
    const isolated = why.isolated === name ? 'it is isolated' : `it runs after the isolated "${why.isolated}"`;
    const need = why.isolated === undefined ? 'it would disturb the dev server' : isolated;
    const lack = `so it runs only in a copy of the project, but ${describeCopyGap(why.gap)}`;
    return why.keptFrom
      ? `it could change ${why.keptFrom}, ${lack}. If it leaves that file alone, set checks.${why.isolated}.isolated to false in turngate.jsonc`
      : `${need}, ${lack}`;
  }
  if (why.kind === 'not-offline')
    return `it must run offline, which this machine cannot do (${why.cause}). If its code can do no harm here, set checks.${name}.offline to "if-possible" in turngate.jsonc`;
  if (why.kind === 'harmful') return describeHarms(why.check, why.harms);
  return why.kind === 'blocked' ? `it runs after "${why.by}", which did not pass` : runReasons[why.kind];
}

export function describeGap(gap: EvidenceGap): string {
  switch (gap.kind) {
    case 'dependencies-changed':
      return 'the installed dependencies have changed';
    case 'never-finished':
      return 'no earlier run of it is known to have finished';
    case 'start-stopped-early':
      return 'on the earlier code it did not get this far';
    case 'copy-timed-out':
      return 'it ran out of time on the earlier code';
    case 'program-changed':
      return `${gap.program} has been replaced since`;
    case 'leaves-tree':
      return gap.how;
    case 'may-reach-service':
      return `${gap.source} could lead the earlier code to a database or a service`;
    case 'shared-files':
      return `someone else may also have changed ${listed(gap.paths, 5)}`;
    case 'copy-lacks':
      return `a copy of the earlier code lacks ${gap.paths.length > 0 ? listed(gap.paths, 3) : 'an ignored file'}`;
    case 'copy-failed':
      return `the earlier code could not be copied (${gap.detail})`;
  }
}

const sources: Record<Exclude<Evidence['source'], 'none'>, string> = {
  'working-tree': 'Compared with a run in the working tree, on the state at the start of the turn.',
  'last-green': 'It was green when it last ran, and only documents changed between then and the turn.',
  'new-files': 'All that it found is in files that the turn added.',
  copy: 'Compared with a run in a copy of the state at the start of the turn.',
  'stored-copy': 'Compared with an earlier run in a copy of the state at the start of the turn.',
};

export const describeEvidence = (evidence: Evidence): string =>
  evidence.source === 'none'
    ? `Nothing is known of the start of the turn, because ${describeGap(evidence.gap)}.`
    : sources[evidence.source];

const blindSpots: Record<BlindSpot, string> = {
  'later-steps':
    'It stops at that failure, so any later steps did not run, nor any later tests or files. Fix it, have the tool go on after a failure, or give each step a check of its own.',
  'cut-list': "It does not print all of its findings, so a new one may be hidden. Raise the tool's limit.",
  'unread-output': 'Its output names no single problems, so a new one may be hidden behind the old failure.',
  'unsteady-file':
    'It writes a binary file that differs at every run, so whether that is out of date cannot be told. Make the file reproducible, or keep it out of "outputs".',
  'failed-predecessor': 'It runs after a check that is red, so it may not have seen a build of the new code.',
};

const knownKinds: Record<KnownFailure['kind'], string> = {
  old: 'It was the same before this turn.',
  accepted: 'You have accepted this failure.',
  left: 'The agent was sent this and left it, so it is not sent again.',
};

/** These two also take the kinds in an audit record, which a later release may have written. */
export const describeBlindSpot = (kind: string): string => blindSpots[kind as BlindSpot] ?? kind;
export const describeKnown = (kind: string): string => knownKinds[kind as KnownFailure['kind']] ?? kind;

const fileStates = { missing: 'is missing', empty: 'is empty', 'not-a-file': 'is not a file' };

function inWords(problem: Problem, { command, folder }: Report): string {
  switch (problem.kind) {
    case 'no-file':
      return `${problem.path} ${fileStates[problem.state]}. It must exist and have content.`;
    case 'drift':
      return `Running it changed ${listed(problem.files, 30)}: out of date, or edited by hand. Review the changes and keep them; to get something else, change their source.`;
    case 'out-of-date': {
      const given = command?.includes('{files}') ? ', with your changed files for {files},' : '';
      return `These files are out of date, or edited by hand: the command changed them in a copy of the project. Run it ${folder === '.' ? "at the project's root" : `in ${folder}`}${given} to bring them up to date; to get something else, change their source.`;
    }
    case 'timeout':
      return `It was ended after ${Math.round(problem.ms / 1000)} s.`;
    case 'environment':
      return describeAdvice(problem.advice);
  }
}

export function describeProblem(report: Report): string | undefined {
  const { problem, doubt } = report;
  const caveat =
    doubt?.kind === 'shared-files'
      ? `Some of this may not be yours, because ${describeGap(doubt)}.`
      : doubt &&
        `Some of this may be older than your change; that could not be checked, because ${describeGap(doubt)}.`;
  const offline =
    report.result?.offline && isForAgent(report) && 'It ran offline, and reached only servers that it started.';
  const file = isForAgent(report) && report.result?.keptFrom;
  const inCopy = file && `It ran in a copy of the project, on a copy of ${file}.`;
  const killed = !problem && report.result?.exitCode === 137 && 'It was killed, as when memory runs out.';
  return [problem && inWords(problem, report), killed, caveat, offline, inCopy].filter(Boolean).join(' ') || undefined;
}

export function describeWarning(warning: Warning): string {
  switch (warning.kind) {
    case 'unmatched-glob':
      return `"${warning.glob}" in the inputs of "${warning.check}" matches no file, so the whole tree counts.`;
    case 'stale-inputs':
      return `The inputs of "${warning.check}" leave out ${warning.file}, but the project now seems to use such files, so it was counted. \`turngate init --update\` corrects the config.`;
    case 'stale-file':
      return `"${warning.label}" gives up at ${warning.file}, a generated file that is damaged or out of date. Delete it, or restart the dev server.`;
    case 'kept-from':
      return `"${warning.check}" runs in a copy of the project, to keep it from ${warning.file}. checks.${warning.check}.isolated can turn that off.`;
    case 'flaky':
      return `"${warning.label}" is flaky: it failed and then passed on the same files.`;
    case 'changed-files': {
      const checks = warning.labels.map((label) => `"${label}"`);
      return `${listed(warning.files)} changed while ${listed(checks, 3)} ran. If a check writes there, have git ignore it, or set "drift" or "isolated" on that check.`;
    }
    case 'hidden-exit-code':
      return `A script of "${warning.check}" in ${warning.file} pipes its tool into a filter, which hides the exit code. Take the pipe out; until then the check fails only for errors that turngate can read.`;
    case 'environment':
      return describeAdvice(warning.advice);
  }
}
