/** What running the checks gives: data, which the follow-up, the terminal, JSON and CI each put into words. */
import type { Diagnostic, ParsedOutput } from '../diagnostics/diagnostic.ts';
import type { Advice } from '../platform/wording.ts';
import type { Task } from './plan.ts';
import type { Snapshot } from './snapshot.ts';

/** A diagnostic whose file is relative to the project's root, with its source line. */
export interface Finding extends Omit<Diagnostic, 'workspace'> {
  source?: string;
}

/** One run of a command, cleaned and masked. This is what gets stored. */
export interface Result extends Omit<ParsedOutput, 'diagnostics'> {
  exitCode: number;
  timedOut: boolean;
  /** Why not even the shell could be started. */
  startError?: string;
  ms: number;
  /** Empty when the command passed. */
  output: string;
  /** How many lines of a very long log `output` lacks, at least. */
  omittedLines: number;
  /** A digest of the exit code and the output, without what differs between runs: times, addresses, the folder. */
  outputDigest: string;
  findings: Finding[];
  /** The file with the full log of a failure. */
  log?: string;
}

export const passed: Result = {
  exitCode: 0,
  timedOut: false,
  ms: 0,
  output: '',
  omittedLines: 0,
  outputDigest: '',
  findings: [],
  unexplained: [],
  stoppedEarly: false,
  incomplete: false,
};

export type Status =
  | 'passed'
  | 'failed'
  /** Red, but only for reasons from before the turn. */
  | 'old'
  | 'timeout'
  /** The environment is at fault, not the code. */
  | 'broken'
  /** It should have run, and did not. */
  | 'skipped'
  /** Nothing that it covers has changed. */
  | 'unaffected';

/** Why a check ran, was reused or did not run. */
export type RunReason =
  | { kind: 'not-stored' | 'stored-ignored' | 'no-snapshot' | 'reused' | 'file-lookup' }
  | { kind: 'no-files' | 'no-packages' }
  | { kind: 'no-toolchain' | 'out-of-time' | 'cancelled' | 'heavy' }
  | { kind: 'blocked'; by: string };

/** Why it is not known how a check did at the start of the turn. */
export type EvidenceGap =
  | { kind: 'dependencies-changed' | 'leaves-tree' | 'copy-timed-out' | 'copy-cannot-run' }
  | { kind: 'copy-failed'; detail: string };

/** What is wrong, where the command's own output does not say it. */
export type Problem =
  | { kind: 'no-file'; path: string; state: 'missing' | 'empty' | 'not-a-file' }
  | { kind: 'drift'; files: string[] }
  | { kind: 'timeout'; ms: number }
  /** `advice` is for the person. */
  | { kind: 'environment'; advice: Advice }
  | { kind: 'no-evidence'; gap: EvidenceGap };

/** Something that the person should correct, though no check fails for it. */
export type Warning =
  | { kind: 'unmatched-glob'; check: string; glob: string }
  | { kind: 'cut-list'; check: string }
  | { kind: 'toolchain'; advice: Advice };

export interface Report {
  name: string;
  /** The name, with the package where the check runs in several. */
  label: string;
  command?: string;
  /** Where it ran, relative to the root. */
  folder: string;
  status: Status;
  why: RunReason;
  result?: Result;
  /** The findings to fix, and how many more were there before the turn. */
  findings: Finding[];
  oldCount: number;
  /** Whether the findings do not tell the whole failure, so that the log must be shown. */
  showLog: boolean;
  problem?: Problem;
}

export interface CheckOutcome {
  reports: Report[];
  warnings: Warning[];
  /** The working tree after the checks, where there are snapshots. */
  after?: Snapshot;
}

export const isForAgent = ({ status }: Report): boolean => status === 'failed' || status === 'timeout';
export const isGreen = ({ status }: Report): boolean => status === 'passed' || status === 'unaffected';
export const isReused = ({ why }: Report): boolean => why.kind === 'reused';

export function reportOn(
  { check, label, folder }: Pick<Task, 'check' | 'label' | 'folder'>,
  why: RunReason,
  rest: Pick<Report, 'status'> & Partial<Report>,
): Report {
  return {
    name: check.name,
    label,
    command: check.run,
    folder,
    why,
    findings: [],
    oldCount: 0,
    showLog: false,
    ...rest,
  };
}

export const skippedReport = (check: Task['check'], why: RunReason): Report =>
  reportOn({ check, label: check.name, folder: '.' }, why, { status: 'skipped' });
