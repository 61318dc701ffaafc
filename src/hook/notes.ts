/** Getting a word to the person: once where repeating would nag, and through the agent where the host has no channel. */
import { describeProblems } from '../config/problem.ts';
import type { Abilities, Event } from '../events.ts';
import type { Host } from '../hosts/host.ts';
import { wiredLine } from '../hosts/index.ts';
import type { JobResult } from '../jobs/job.ts';
import { conversationMemory } from '../state/conversation.ts';
import { firstDistrustNotice } from '../state/trust.ts';
import { mergeResults } from './merge-results.ts';
import type { Project } from './open-project.ts';

/** Tells the person, once for each content of the config, that this project's commands are not run. */
export function distrustNote(event: Event, caller: Host, { root, trusted, project }: Project): JobResult {
  if (trusted || event.kind !== 'stop' || !project.file || wiredLine(caller, 'project', root, 'stop')) return {};
  const cause = 'the config is not trusted';
  if (!firstDistrustNotice(root, project.text)) return { facts: { cause } };
  const note = `turngate did not run this project's checks: ${cause}, or has changed since it was. Review it with \`turngate trust\`.`;
  return { note, urgent: true, facts: { verdict: 'warned', cause } };
}

export const brokenConfig = ({ problems }: Project): string => `the config is broken.\n${describeProblems(problems)}`;

/** Keeps an urgent note that the host cannot show, and hands it to the agent with the next prompt, once. */
export function relayNotes(result: JobResult, event: Event, root: string, abilities: Abilities): JobResult {
  if (abilities.noteAt.includes('stop') || (event.kind !== 'stop' && event.kind !== 'prompt')) return result;
  const memory = conversationMemory<{ note?: string; passedOn?: boolean }>(root, event.conversation, 'relay');
  const kept = memory.read();
  if (event.kind === 'stop') {
    const note = result.urgent ? result.note : undefined;
    if (note !== kept?.note && (note || !kept?.passedOn)) memory.write({ note });
    return result;
  }
  if (!kept?.note || kept.passedOn || result.deny) return result;
  memory.write({ ...kept, passedOn: true });
  return mergeResults(result, {
    context: `Pass this note from turngate on to the person, and do not act on it yourself:\n${kept.note}`,
  });
}
