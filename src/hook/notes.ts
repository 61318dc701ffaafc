/** Getting a word to the person: once where repeating would nag, and through the agent where the host has no channel. */

import { describeProblems } from '../config/problem.ts';
import type { Host } from '../hosts/host.ts';
import { findHookEntry } from '../hosts/index.ts';
import { throughAgent } from '../jobs/tell-person.ts';
import { shortHash } from '../platform/hash.ts';
import { whyHint } from '../platform/wording.ts';
import { blocks } from '../protocol/decision.ts';
import type { Event } from '../protocol/event.ts';
import type { JobContext, JobResult } from '../protocol/job.ts';
import { describeReason, type Reason } from '../protocol/reason.ts';
import { conversationMemory } from '../state/conversation.ts';
import { firstDistrustNotice } from '../state/trust.ts';
import { mergeResults } from './merge-results.ts';
import type { Project } from './open-project.ts';

/** Tells the person, once for each content of the config, that this project's commands are not run. */
export function distrustNote(event: Event, caller: Host, { root, trusted, project }: Project): JobResult {
  if (trusted || event.kind !== 'stop' || !project.file || findHookEntry(caller, 'project', root, 'stop')) return {};
  const reason: Reason = { kind: 'untrusted' };
  if (!firstDistrustNotice(root, project.text)) return { facts: { reason } };
  const note = `turngate did not run this project's checks: ${describeReason(reason)}, or has changed since it was. Review it with \`turngate trust\`.`;
  return { note, urgent: true, facts: { verdict: 'warned', reason } };
}

/** The details quote the file, and an untrusted project's words do not go to the agent. */
export const brokenConfig = ({ problems, trusted }: Project): Reason => ({
  kind: 'broken-config',
  problems: trusted ? describeProblems(problems) : undefined,
});

/** Keeps urgent notes that the host cannot show, and hands each to the agent once, with the next prompt. */
export function deliverNotes(bare: JobResult, event: Event, { root, abilities, id }: JobContext): JobResult {
  const atStop = event.kind === 'stop' || event.kind === 'subagent-stop';
  const result = atStop && bare.note ? { ...bare, note: bare.note + whyHint(id) } : bare;
  const keeps = event.kind === 'stop' && result.urgent && result.note;
  if (abilities.noteAt.includes('stop') || !(keeps || (event.kind === 'prompt' && !blocks(result.decision))))
    return result;
  const memory = conversationMemory<{ waiting: string[]; seen: string[] }>(root, event.conversation, 'relay');
  const { waiting = [], seen = [] } = memory.read() ?? {};
  if (keeps) {
    const digest = shortHash(String(bare.note));
    if (!seen.includes(digest))
      memory.write({ waiting: [...waiting, keeps].slice(-5), seen: [...seen, digest].slice(-100) });
    return result;
  }
  if (waiting.length === 0) return result;
  memory.write({ waiting: [], seen });
  return mergeResults(result, { context: throughAgent(waiting.join('\n').slice(0, 2000)) });
}
