/** Getting a word to the person: once where repeating would nag, and through the agent where the host has no channel. */

import { describeProblems } from '../config/problem.ts';
import { findHookEntry } from '../hosts/entries.ts';
import type { Caller } from '../hosts/host.ts';
import { throughAgent } from '../jobs/tell-person.ts';
import { whyHint } from '../platform/wording.ts';
import { blocks } from '../protocol/decision.ts';
import type { Event } from '../protocol/event.ts';
import type { JobContext, JobResult } from '../protocol/job.ts';
import { describeReason, type Reason } from '../protocol/reason.ts';
import { stores } from '../state/layout.ts';
import { sayOnce } from '../state/once.ts';
import { openStore } from '../state/store.ts';
import { mergeResults } from './merge-results.ts';
import type { Project } from './open-project.ts';

/** Tells the person, once for each content of the config, that this project's commands are not run. */
export async function distrustNote(
  event: Event,
  caller: Caller,
  { root, trusted, project }: Project,
): Promise<JobResult> {
  if (trusted || event.kind !== 'stop' || !project.file || findHookEntry(caller, 'project', root, 'stop')) return {};
  const reason: Reason = { kind: 'untrusted' };
  const { fresh } = await sayOnce(stores.distrustNotes, { root }, [project.text]);
  if (fresh.length === 0) return { facts: { reason } };
  const note = `turngate did not run this project's checks: ${describeReason(reason)}, or has changed since it was. Review it with \`turngate trust\`.`;
  return { note, urgent: true, facts: { verdict: 'warned', reason } };
}

/** The details quote the file, and an untrusted project's words do not go to the agent. */
export const brokenConfig = ({ problems, trusted }: Project): Reason => ({
  kind: 'broken-config',
  problems: trusted ? describeProblems(problems) : undefined,
});

/** Ends a stop's note with the command that explains it. An urgent one that the host cannot show goes to the agent, once, with the next prompt. */
export async function deliverNotes(
  result: JobResult,
  event: Event,
  { root, abilities, id }: JobContext,
): Promise<JobResult> {
  const hostShowsNotes = abilities.noteAt.includes('stop');
  // Shared by all hooks, so that a note is passed on once whichever of them gets the prompt.
  const owner = { root, conversation: event.conversation };
  if (result.note && (event.kind === 'stop' || event.kind === 'subagent-stop')) {
    const note = result.note + whyHint(id);
    const mustWait = event.kind === 'stop' && result.urgent && !hostShowsNotes;
    if (mustWait && (await sayOnce(stores.relayedNotes, owner, [result.note])).fresh.length > 0) {
      const memory = openStore(stores.waitingNotes, owner);
      memory.write({ waiting: [...(memory.read()?.waiting ?? []), note].slice(-5) });
    }
    return { ...result, note };
  }
  if (hostShowsNotes || event.kind !== 'prompt' || blocks(result.decision)) return result;
  const memory = openStore(stores.waitingNotes, owner);
  const waiting = memory.read()?.waiting ?? [];
  if (waiting.length === 0) return result;
  memory.write({ waiting: [] });
  return mergeResults(result, { context: throughAgent(waiting.join('\n').slice(0, 2000)) });
}
