/** What the person is told at a stop. A green turn gives nothing. */

import { isForAgent, type Report, type Warning } from '../checks/report.ts';
import { listed, plural } from '../platform/wording.ts';
import type { RuleBreach } from '../protocol/job.ts';
import { describeReason, type Reason } from '../protocol/reason.ts';
import { describeProblem, describeWarning, describeWhy } from './reasons.ts';

export interface Note {
  text: string;
  /** Set for a note that is given once in a conversation; equal values are the same note. */
  once?: string;
  /** It must reach the person even on a host that shows no notes. */
  urgent?: boolean;
}

export interface NotesInput {
  reports: Report[];
  warnings: Warning[];
  breaches: RuleBreach[];
  weakenings: string[];
  /** Why the loop ends although there is something to repair. */
  stopped?: Reason;
  /** A follow-up goes to the agent. */
  continues: boolean;
  configNote?: string;
}

const named = (reports: Report[]): string =>
  listed(
    reports.map(({ label }) => `"${label}"`),
    10,
  );

export function describeOld({ label, oldCount, result }: Report): string {
  const reason =
    oldCount > 0 ? `${plural(oldCount, 'problem')} from before this change` : 'a failure from before this change';
  return `"${label}" is still red, with ${reason} and nothing new.${result?.stoppedEarly ? ' It stops at its first failure, so any later steps did not run.' : ''}`;
}

function endingNotes({ reports, breaches, stopped }: NotesInput): Note[] {
  const failures = reports.filter(isForAgent);
  const skipped = reports.filter(({ status }) => status === 'skipped');
  const left =
    failures.length > 0
      ? `${named(failures)} still ${failures.length === 1 ? 'fails' : 'fail'}`
      : 'a rule is still not met';
  const onlyOld = failures.length === 0 && reports.some(({ status }) => status === 'old');
  const unmet = failures.length > 0 || breaches.some(({ action }) => action === 'repair');
  return [
    ...(stopped && unmet
      ? [{ text: `The turn ends here because ${describeReason(stopped)}, and ${left}.`, urgent: true }]
      : []),
    ...reports
      .filter(({ status }) => status === 'old')
      .map((report) => ({ text: describeOld(report), once: `old ${report.label}` })),
    ...skipped.slice(0, 10).map((report) => ({
      text: `"${report.label}" was skipped: ${describeWhy(report)}.`,
      once: onlyOld ? `skipped ${report.label}` : undefined,
    })),
    ...breaches.filter(({ action }) => action === 'repair').map(({ message }) => ({ text: message, urgent: true })),
  ];
}

export function notesOn(input: NotesInput): Note[] {
  const { reports, warnings, breaches, weakenings, continues, configNote } = input;
  const broken = reports.filter(({ status }) => status === 'broken');
  const environment = [...new Set(broken.map(describeProblem))].map((message) => ({
    text: `${named(broken.filter((report) => describeProblem(report) === message))} could not run, which is not the agent's doing. ${message}`,
    urgent: true,
  }));
  // What holds for the whole turn waits for its end. A reminder is raised only once, so it cannot wait.
  const warned = breaches
    .filter(({ action, rule }) => action === 'warn' && (!continues || rule === 'reply.remind'))
    .map(({ message }) => ({ text: message, urgent: true }));
  return [
    ...(continues ? [] : endingNotes(input)),
    ...environment,
    ...weakenings.slice(0, 10).map((text) => ({ text: `A repair ${text}.`, urgent: true })),
    ...warned,
    ...(configNote && !continues ? [{ text: configNote, urgent: true }] : []),
    ...warnings.map(describeWarning).map((text) => ({ text, once: text })),
  ];
}
