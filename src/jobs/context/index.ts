/** Gets the context pack to a conversation once, by the first route that the host offers, and again after compaction. */

import { shortHash } from '../../platform/hash.ts';
import type { Event } from '../../protocol/event.ts';
import type { JobContext, JobResult } from '../../protocol/job.ts';
import { type StoredValue, stores } from '../../state/layout.ts';
import { openStore } from '../../state/store.ts';
import { tellPerson } from '../tell-person.ts';

/** `at` is the event that last carried the pack, absent while it is due; `pack` is a digest of its text. */
function isDue(event: Event, last: StoredValue<'contextSent'> | undefined): boolean {
  if (last?.at === undefined) return true;
  // A new chat's prompt can overtake its session start.
  return event.kind === 'session-start' && (event.source !== 'new' || last.at === 'session-start');
}

export async function deliverContext(
  event: Event,
  context: JobContext,
  mayRead: (path: string) => Promise<boolean>,
): Promise<JobResult> {
  if (event.within) return {};
  const memory = openStore(stores.contextSent, context);
  const starting = event.kind === 'session-start';
  if (event.kind === 'compaction' || !context.abilities.contextAt.includes(event.kind)) {
    if (event.kind === 'compaction' || (starting && event.source === 'compact')) memory.write({});
    return {};
  }
  const last = memory.read();
  if ((event.kind === 'after-tool' && event.failed) || !isDue(event, last)) return {};
  // Without a memory of it, any route but the session's start would repeat the pack at every event.
  const claimed = await memory.locked(
    () => isDue(event, memory.read()) && (memory.write({ at: event.kind }) || starting),
  );
  if (!claimed) return {};

  const { buildPack } = await import('./pack.ts');
  const { text, problems } = await buildPack(context, event.kind, mayRead);
  const pack = shortHash(text);
  memory.write({ at: event.kind, pack });
  // A resumed chat still has the pack in its history.
  if (starting && event.source === 'resume' && last?.pack === pack) return {};
  // Where the host shows no note, the pack itself still says what was left out.
  const { note } = tellPerson(problems, event.kind, context.abilities);
  return {
    context: text || undefined,
    note,
    facts: { reason: { kind: 'context-sent', chars: text.length, problems } },
  };
}
