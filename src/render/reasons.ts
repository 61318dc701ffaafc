/** The check engine's reasons, problems and warnings in words. */
import type { EvidenceGap, Problem, Report, RunReason, Warning } from '../checks/report.ts';
import { describeAdvice, listed } from '../platform/wording.ts';

const runReasons: Record<Exclude<RunReason['kind'], 'blocked'>, string> = {
  'not-stored': 'no result is stored for these inputs',
  'stored-ignored': 'stored results were ignored',
  'no-snapshot': 'there is no snapshot to go by',
  reused: 'its inputs are as when it last ran',
  'file-lookup': 'looked for the file',
  'no-files': 'no changed file matches its inputs',
  'no-packages': 'no package that it covers is affected',
  'no-toolchain': 'there is no Node to run it with',
  'out-of-time': 'the time was up before it could start',
  cancelled: 'it was cancelled',
  heavy: 'it is heavy, and waits until the other checks pass',
};

export const describeWhy = ({ why }: Report): string =>
  why.kind === 'blocked' ? `it runs after "${why.by}", which did not pass` : runReasons[why.kind];

const gaps: Record<Exclude<EvidenceGap['kind'], 'copy-failed'>, string> = {
  'dependencies-changed': 'the installed dependencies have changed',
  'leaves-tree': 'the command reads the working tree by its full path',
  'copy-timed-out': 'it ran out of time on the start tree',
  'copy-cannot-run': 'it cannot run in a copy',
};

const describeGap = (gap: EvidenceGap): string => (gap.kind === 'copy-failed' ? gap.detail : gaps[gap.kind]);

const fileStates = { missing: 'is missing', empty: 'is empty', 'not-a-file': 'is not a file' };

function inWords(problem: Problem): string {
  switch (problem.kind) {
    case 'no-file':
      return `${problem.path} ${fileStates[problem.state]}. It must exist and have content.`;
    case 'drift':
      return `Running it changed ${listed(problem.files, 30)}: out of date, or edited by hand. Review the changes and keep them; to get something else, change their source.`;
    case 'timeout':
      return `It was ended after ${Math.round(problem.ms / 1000)} s.`;
    case 'environment':
      return describeAdvice(problem.advice);
    case 'no-evidence':
      return `Some of this may be older than your change; that could not be checked, because ${describeGap(problem.gap)}.`;
  }
}

export const describeProblem = ({ problem }: Report): string | undefined => problem && inWords(problem);

export function describeWarning(warning: Warning): string {
  switch (warning.kind) {
    case 'unmatched-glob':
      return `"${warning.glob}" in the inputs of "${warning.check}" matches no file, so the whole tree counts.`;
    case 'cut-list':
      return `"${warning.check}" does not print all of its findings, so old ones cannot be told from new. Raise the tool's limit (Biome: --max-diagnostics=none).`;
    case 'toolchain':
      return describeAdvice(warning.advice);
  }
}
