/** What running the checks gives: data, which the follow-up, the terminal, JSON and CI each put into words. */
import type { Diagnostic, ParsedOutput } from '../diagnostics/diagnostic.ts';
import type { Advice } from '../platform/wording.ts';
import type { Difference } from './drift-difference.ts';
import type { Task } from './plan.ts';
import type { Snapshot } from './snapshot.ts';

/** A diagnostic whose file is relative to the project's root, with its source line. */
export interface Finding extends Omit<Diagnostic, 'workspace'> {
  source?: string;
  /** For a file that a `drift` check would add or change: in what. */
  difference?: Difference;
}

/** One run of a command, cleaned and masked. This is what gets stored. */
export interface Result extends Omit<ParsedOutput, 'diagnostics'> {
  exitCode: number;
  timedOut: boolean;
  /** Why not even the shell could be started. */
  startError?: string;
  ms: number;
  /** When it ended, in epoch milliseconds. */
  time: number;
  /** The snapshot that it ran on. */
  tree?: string;
  /** Empty when the command passed. */
  output: string;
  /** How many lines of a very long log `output` lacks, at least. */
  omittedLines: number;
  findings: Finding[];
  /** The file with the full log of a failure. */
  log?: string;
  /** Set once a second run has failed too: a digest of the ignored files at that time. */
  confirmed?: string;
  /** It could reach only the servers that it started. */
  offline?: boolean;
  /** How many tests it skipped then, perhaps for want of a server. */
  skippedOffline?: number;
  /** It ran in a copy, to keep it from this database file. */
  keptFrom?: string;
  /** Its build passes with the network, and fails without. */
  needsNetwork?: boolean;
  /** Set if it ran in the background: the outermost ignored files and folders that were there when it began. */
  early?: { ignored: string[] };
  /** For a run in a copy: the ignored files and folders that the copy had to do without. */
  lacked?: Lack[];
}

export interface Lack {
  /** Relative to the root. */
  path: string;
  kind: 'installed' | 'types' | 'other';
}

export const passed: Result = {
  exitCode: 0,
  timedOut: false,
  ms: 0,
  time: 0,
  output: '',
  omittedLines: 0,
  findings: [],
  unexplained: [],
  stoppedEarly: false,
  incomplete: false,
};

/** The tool of the findings that name the files which an isolated `drift` check would change. */
export const driftTool = 'drift';

export const hasDrifted = ({ findings }: Result): boolean => findings[0]?.tool === driftTool;

/** Whether the command itself did all of its work. */
export const ranThrough = (result: Result): boolean =>
  !result.timedOut && (result.exitCode === 0 || hasDrifted(result));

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
  | { kind: 'not-stored' | 'stored-ignored' | 'no-snapshot' | 'reused' | 'early' | 'confirming' | 'file-lookup' }
  | { kind: 'no-files' | 'no-packages' }
  | { kind: 'no-toolchain' | 'out-of-time' | 'cancelled' | 'heavy' }
  /** It is slow, and the repair of another check's failure will change its inputs. */
  | { kind: 'outdated' }
  /** It must not run in the working tree, and cannot in a copy. `isolated` names the check that keeps it out, if any. */
  | { kind: 'no-copy'; isolated?: string; keptFrom?: string; gap: CopyGap }
  /** It must run offline, which this machine cannot do. */
  | { kind: 'not-offline'; cause: string }
  /** `check` is the one whose scripts these are: this one, or a build that it needs. */
  | { kind: 'harmful'; check: string; harms: Harm[] }
  | { kind: 'blocked'; by: string };

/** Why a task cannot run in the kept copy. */
export type CopyGap =
  | { kind: 'no-git' | 'in-use' | 'too-slow' | 'disk-full' }
  | { kind: 'unsafe'; gap: EvidenceGap }
  /** Ignored files that are too large or cannot be read. */
  | { kind: 'lacks'; paths: string[] }
  | { kind: 'failed'; detail: string };

/** A command in a check's scripts to which the person has not agreed. */
export interface Harm {
  /** As `allow` must name it. */
  command: string;
  /** Follows "which". */
  does: string;
  /** The guard or the team's rule that objects. */
  rule?: string;
}

/** Why it is not known how a check did at the start of the turn. */
export type EvidenceGap =
  | { kind: 'dependencies-changed' | 'never-finished' | 'start-stopped-early' | 'copy-timed-out' }
  | { kind: 'program-changed'; program: string }
  /** `how` completes "because". */
  | { kind: 'leaves-tree'; how: string }
  /** `source` is a file or a variable. */
  | { kind: 'may-reach-service'; source: string }
  /** Someone else has, or may have, changed these files too. */
  | { kind: 'shared-files'; paths: string[] }
  | { kind: 'copy-lacks'; paths: string[] }
  | { kind: 'copy-failed'; detail: string };

/** What is known about a check at the start of the turn. `ms` is what finding out has cost at this stop. */
export type Evidence =
  | {
      source:
        | 'working-tree'
        /** It was green when it last ran, and only documents have changed between then and the start of the turn. */
        | 'last-green'
        /** Every finding is in a file that the turn added. */
        | 'new-files'
        | 'copy'
        | 'stored-copy';
      result: Result;
      ms: number;
    }
  | { source: 'none'; gap: EvidenceGap; result?: undefined; ms: number };

/** A failure that is not to be sent to the agent again. */
export interface KnownFailure {
  /** `old`: shown to be older than the agent's work. `left`: the agent was sent it and left it. */
  kind: 'old' | 'left' | 'accepted';
  result: Result;
}

/** What is wrong, where the command's own output does not say it. */
export type Problem =
  | { kind: 'no-file'; path: string; state: 'missing' | 'empty' | 'not-a-file' }
  | { kind: 'drift'; files: string[] }
  /** In a copy, the command changed the files that the findings name. */
  | { kind: 'out-of-date' }
  | { kind: 'timeout'; ms: number }
  | { kind: 'environment'; advice: Advice };

/** Why a check that has nothing new to say may still hide a new failure. */
export type BlindSpot = 'later-steps' | 'cut-list' | 'unread-output' | 'unsteady-file' | 'failed-predecessor';

/** Something that the person should know, though no check fails for it. */
export type Warning =
  | { kind: 'unmatched-glob'; check: string; glob: string }
  | { kind: 'environment'; advice: Advice }
  | { kind: 'stale-inputs'; check: string; file: string }
  | { kind: 'stale-file'; label: string; file: string }
  | { kind: 'flaky'; label: string }
  | { kind: 'kept-from'; check: string; file: string }
  | { kind: 'changed-files'; labels: string[]; files: string[] }
  | { kind: 'hidden-exit-code'; check: string; file: string };

export interface Report {
  name: string;
  /** The name, with the package where the check runs in several. */
  label: string;
  command?: string;
  /** Where it ran, relative to the root. */
  folder: string;
  /** What {files} stood for. */
  files?: string[];
  status: Status;
  why: RunReason;
  result?: Result;
  /** The findings to fix, and how many more were there before the turn. */
  findings: Finding[];
  oldCount: number;
  /** Whether the findings do not tell the whole failure, so that the log must be shown. */
  showLog: boolean;
  problem?: Problem;
  evidence?: Evidence;
  /** Set when some of what is reported may be older than the turn. */
  doubt?: EvidenceGap;
  /** Set when all that fails is a known failure, so that there is nothing to send. */
  known?: KnownFailure['kind'];
  /** How many known findings are left out of `findings`. */
  knownCount?: number;
  /** The part of the result that is known or in doubt, and so should not be sent a second time. */
  standing?: Result;
  blindSpot?: BlindSpot;
}

export interface CheckOutcome {
  reports: Report[];
  warnings: Warning[];
  /** The working tree after the checks, where there are snapshots. */
  after?: Snapshot;
}

export const isForAgent = ({ status, known }: Pick<Report, 'status' | 'known'>): boolean =>
  (status === 'failed' || status === 'timeout') && !known;
export const isGreen = ({ status }: Report): boolean => status === 'passed' || status === 'unaffected';
export const isReused = ({ why }: Report): boolean => why.kind === 'reused' || why.kind === 'early';

/** Red, but with nothing that the agent could be asked to fix. The checks that run after it still run. */
export const isExcused = ({ status, known }: Report): boolean =>
  status === 'old' || (status === 'failed' && known !== undefined);

/** Whether the check has not had its whole say on the work. */
export const isUnchecked = ({ status, blindSpot }: Report): boolean =>
  status === 'skipped' || status === 'timeout' || status === 'broken' || blindSpot !== undefined;

export function reportOn(
  { check, label, folder, command, files }: Pick<Task, 'check' | 'label' | 'folder' | 'files'> & { command?: string },
  why: RunReason,
  rest: Pick<Report, 'status'> & Partial<Report>,
): Report {
  const blank = { findings: [], oldCount: 0, showLog: false };
  return { name: check.name, label, command: command ?? check.run, folder, files, why, ...blank, ...rest };
}

/** For a check that runs no command. */
export const reportOnCheck = (check: Task['check'], why: RunReason, rest: Parameters<typeof reportOn>[2]): Report =>
  reportOn({ check, label: check.name, folder: check.cwd ?? '.' }, why, rest);
