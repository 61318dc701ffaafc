/** What the person is told at a stop. A green turn gives nothing. */

import { isForAgent, type Report, type Warning } from '../checks/report.ts';
import { listed, plural } from '../platform/wording.ts';
import type { RuleBreach } from '../protocol/job.ts';
import { describeReason, type Reason } from '../protocol/reason.ts';
import { describeBlindSpot, describeGap, describeProblem, describeWarning, describeWhy } from './reasons.ts';

export interface Note {
  text: string;
  /** Set for a note that is given once in a conversation; equal values are the same note. */
  once?: string;
  /** It is not given again in later conversations either. */
  isForProject?: boolean;
  /** It must reach the person even on a host that shows no notes. */
  urgent?: boolean;
}

export interface NotesInput {
  reports: Report[];
  warnings: Warning[];
  breaches: RuleBreach[];
  weakenings: string[];
  /** The checks whose failures this turn's prompt has accepted. */
  accepted: Report[];
  /** The files that someone else has changed during the turn. */
  othersFiles: string[];
  /** Why the loop ends although there is something to repair. */
  stopped?: Reason;
  /** A follow-up goes to the agent. */
  continues: boolean;
  configNote?: string;
}

const maxNotesOnChecks = 10;

const named = (reports: Report[]): string =>
  listed(
    reports.map(({ label }) => `"${label}"`),
    10,
  );

/** What fails for want of a server often does not say so. */
const ifOffline = ({ name, result }: Report): string =>
  result?.offline ? ` It runs offline: if a test needs a server, leave that out, or see checks.${name}.offline.` : '';

/** Nobody has asked for that copy, and a check may fail only for being there. */
const ifKept = ({ name, result }: Report): string =>
  result?.keptFrom
    ? ` It runs in a copy of the project, to keep it from ${result.keptFrom}: if it fails only there, see checks.${name}.isolated.`
    : '';

export function describeOld(report: Report): string {
  const { label, oldCount, blindSpot } = report;
  const reason =
    oldCount > 0 ? `${plural(oldCount, 'problem')} from before this change` : 'a failure from before this change';
  return `"${label}" is still red, with ${reason} and nothing new${blindSpot ? ` that can be seen. ${describeBlindSpot(blindSpot)}` : '.'}${ifOffline(report)}${ifKept(report)}`;
}

/** The note on a check that is red or unchecked, and has nothing for the agent. Unchecked work is urgent news. */
function standingNote(report: Report, othersFiles: string[]): Note[] {
  const { label, status, known, blindSpot, findings, evidence } = report;
  const once = `${status} ${label} ${blindSpot}`;
  if (known === 'accepted')
    return blindSpot
      ? [{ text: `"${label}" fails as accepted. ${describeBlindSpot(blindSpot)}`, once, urgent: true }]
      : [];
  const theirs = othersFiles.filter((file) => report.result?.output.includes(file));
  if (status === 'old' && theirs.length > 0) {
    const text = `"${label}" is red in ${listed(theirs)}, which someone else changed during this turn. The agent was not sent after that.`;
    return [
      { text: blindSpot ? `${text} ${describeBlindSpot(blindSpot)}` : text, once: `${once} ${theirs}`, urgent: true },
    ];
  }
  if (status === 'old') return [{ text: describeOld(report), once, urgent: blindSpot !== undefined }];
  if (status === 'timeout' && known)
    return [
      {
        text: `"${label}" timed out again, so the work is not checked by it.${ifOffline(report) || ' Raise its "timeout".'}${ifKept(report)}`,
        once,
        urgent: true,
      },
    ];
  if (known) {
    const what =
      findings.length > 0
        ? `, with ${plural(findings.length, 'problem')} that the agent was sent and left`
        : ', and the agent has left it so';
    const doubt =
      evidence?.source === 'none'
        ? ` Whether that is older than the agent's work is not known, because ${describeGap(evidence.gap)}.`
        : '';
    const text = `"${label}" still fails${what}.${doubt}${blindSpot ? ` ${describeBlindSpot(blindSpot)}` : ''}${ifOffline(report)}${ifKept(report)}`;
    return [{ text, once: `${once} ${findings.map(({ file, rule }) => `${file} ${rule}`).sort()}`, urgent: true }];
  }
  if (status === 'passed' && blindSpot)
    return [{ text: `"${label}" passed. ${describeBlindSpot(blindSpot)}`, once, urgent: true }];
  if (status !== 'skipped') return [];
  const text = `"${label}" was skipped: ${describeWhy(report)}.`;
  return [{ text, once: report.why.kind === 'not-offline' ? text : undefined, urgent: true }];
}

/** No runner says in a common form why a test was skipped, so only the person can tell. Another count is news again. */
function skippedNote({ name, label, result, files }: Report): Note[] {
  if (!result?.skippedOffline) return [];
  const text = `"${label}" runs offline, and skipped ${plural(result.skippedOffline, 'test')}. One that skips for want of a server checks nothing there: run it yourself, or see checks.${name}.offline.`;
  // With {files}, the count goes with the files of the turn.
  return [{ text, once: files ? `skipped ${label}` : text, isForProject: true, urgent: true }];
}

/** Why a check has not had its whole say. */
export const describeUnchecked = (report: Report): string =>
  standingNote(report, [])[0]?.text ?? `"${report.label}" gave no result. ${describeProblem(report) ?? ''}`.trim();

function endingNotes({ reports, breaches, accepted, othersFiles, stopped }: NotesInput): Note[] {
  const failures = reports.filter(isForAgent);
  const left =
    failures.length > 0
      ? `${named(failures)} still ${failures.length === 1 ? 'fails' : 'fail'}`
      : 'a rule is still not met';
  const unmet = failures.length > 0 || breaches.some(({ action }) => action === 'repair');
  const heldUpBy = ({ status, why }: Report): string | undefined =>
    status === 'skipped' && why.kind === 'blocked' ? why.by : undefined;
  const standing = reports.flatMap((report): Note[] => {
    const by = heldUpBy(report);
    const alike = by === undefined ? [] : reports.filter((each) => heldUpBy(each) === by);
    if (alike.length < 2) return accepted.includes(report) ? [] : standingNote(report, othersFiles);
    const text = `${named(alike)} were skipped: they run after "${by}", which did not pass.`;
    return report === alike[0] ? [{ text, urgent: true }] : [];
  });
  const more = standing.slice(maxNotesOnChecks);
  return [
    ...(stopped && unmet
      ? [{ text: `The turn ends here because ${describeReason(stopped)}, and ${left}.`, urgent: true }]
      : []),
    ...(accepted.length > 0
      ? [{ text: `${named(accepted)} ${accepted.length === 1 ? 'is' : 'are'} red, and accepted as you asked.` }]
      : []),
    ...standing.slice(0, maxNotesOnChecks),
    ...(more.length > 0
      ? [
          {
            text: `${more.length} more are red or unchecked.`,
            once: more.map(({ once }) => once).join(),
            urgent: more.some(({ urgent }) => urgent),
          },
        ]
      : []),
    ...reports.flatMap(skippedNote).slice(0, maxNotesOnChecks),
    ...breaches.filter(({ action }) => action === 'repair').map(({ message }) => ({ text: message, urgent: true })),
  ];
}

export function notesOn(input: NotesInput): Note[] {
  const { reports, warnings, breaches, weakenings, continues, configNote } = input;
  const broken = reports.filter(({ status }) => status === 'broken');
  const environment = [...new Set(broken.map(describeProblem))].map((message) => {
    const text = `${named(broken.filter((report) => describeProblem(report) === message))} could not run, which is not the agent's doing. ${message}`;
    return { text, once: text, urgent: true };
  });
  // What holds for the whole turn waits for its end. A reminder is raised only once, so it cannot wait.
  const warned = breaches
    .filter(({ action, rule }) => action === 'warn' && (!continues || rule === 'reply.remind'))
    .map(({ message }) => ({ text: message, urgent: true }));
  return [
    ...(continues ? [] : endingNotes(input)),
    ...environment,
    ...weakenings.slice(0, 10).map((text) => ({ text: `The agent ${text}.`, urgent: true })),
    ...warned,
    ...(configNote && !continues ? [{ text: configNote, urgent: true }] : []),
    ...warnings.map((warning) => {
      const text = describeWarning(warning);
      return { text, once: text, urgent: warning.kind !== 'unmatched-glob' };
    }),
  ];
}
