import type { EventOf } from '../protocol/event.ts';
import type { JobContext } from '../protocol/job.ts';
import { stores } from '../state/layout.ts';
import { openStore } from '../state/store.ts';

/** For a host that fires its prompt event many times in a turn. The person's prompt is the first with its `turnKey`. */
export function withOrigin(event: EventOf<'prompt'>, context: JobContext): EventOf<'prompt'> {
  if (event.turnKey === undefined) return event;
  const memory = openStore(stores.turnKey, context);
  const isRepeated = memory.read()?.key === event.turnKey;
  if (!isRepeated) memory.write({ key: event.turnKey });
  return { ...event, fromHost: event.fromHost ?? isRepeated };
}
