/** What running the checks gives: data, which the follow-up, the terminal, JSON and CI each put into words. */
import type { Diagnostic, ParsedOutput } from '../diagnostics/diagnostic.ts';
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
  ms: number;
  /** Empty when the command passed. */
  output: string;
  /** How many lines of a very long log `output` lacks, at least. */
  omittedLines: number;
  /** A digest of the exit code and the output, without what differs between runs: times, addresses, the folder. */
  shape: string;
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
  shape: '',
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

export interface Report {
  name: string;
  /** The name, with the package where the check runs in several. */
  label: string;
  command?: string;
  /** Where it ran, relative to the root. */
  folder: string;
  status: Status;
  /** Why it ran, was reused or was skipped. */
  why: string;
  reused: boolean;
  result?: Result;
  /** The findings to fix, and how many more were there before the turn. */
  findings: Finding[];
  oldCount: number;
  /** Whether the findings do not tell the whole failure, so that the log must be shown. */
  showLog: boolean;
  /** A failure in turngate's own words: a missing file, drift, a time-out, or what to do about the environment. */
  message?: string;
}

export interface Verification {
  reports: Report[];
  /** For the person. */
  warnings: string[];
  /** The working tree after the checks, where there are snapshots. */
  after?: Snapshot;
}

export const isForAgent = ({ status }: Report): boolean => status === 'failed' || status === 'timeout';
export const isGreen = ({ status }: Report): boolean => status === 'passed' || status === 'unaffected';

export function reportOn(
  { check, label, folder }: Pick<Task, 'check' | 'label' | 'folder'>,
  why: string,
  rest: Pick<Report, 'status'> & Partial<Report>,
): Report {
  return {
    name: check.name,
    label,
    command: check.run,
    folder,
    why,
    reused: false,
    findings: [],
    oldCount: 0,
    showLog: false,
    ...rest,
  };
}

export const skippedReport = (check: Task['check'], why: string): Report =>
  reportOn({ check, label: check.name, folder: '.' }, why, { status: 'skipped' });
