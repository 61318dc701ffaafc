/** Which of the `require` patterns the agent's last message meets, wherever the host puts that message. */

import type { EventOf } from '../../protocol/event.ts';
import type { JobContext, JobResult } from '../../protocol/job.ts';
import { stores } from '../../state/layout.ts';
import { openStore } from '../../state/store.ts';
import { matchPattern } from '../match-pattern.ts';

/** By pattern. This is all that is stored of a reply. */
type Matches = Record<string, 'met' | 'missed' | 'slow'>;

const waitMs = 1500;
/** After a message that misses a pattern, how long to wait for a later message of the same turn. */
const settleMs = 300;
const pollMs = 30;
const recentReplyMs = 5000;

function matchesOf(text: string, { config, deadline }: JobContext): Matches {
  return Object.fromEntries(
    config.reply.require.map(({ match }) => {
      const met = matchPattern(match, text, deadline);
      return [match, met === undefined ? 'slow' : met ? 'met' : 'missed'];
    }),
  );
}

/** Whether a message ends with a question, which a list of choices or one short sentence may follow. */
export function isQuestion(message: string): boolean {
  const lines = message.slice(-2000).trimEnd().split('\n');
  const last =
    lines.findLast((line) => /[?？؟]/.test(line) || !/^\s*(?:$|[-*•] |\(?\w[.)] |\*\*\w[.)])/.test(line)) ?? '';
  return /[?？؟][*_`"')]*(?:\s[^?]{0,120})?$/.test(last.replace(/`[^`]*`|\S+:\/\/\S+/g, ''));
}

/** A host that tells of the reply in an event of its own may do so just after the stop. */
export async function endsWithQuestion({ reply, findReply }: EventOf<'stop'>, context: JobContext): Promise<boolean> {
  const look = (): boolean | undefined => {
    const text = reply ?? findReply?.();
    if (text !== undefined) return isQuestion(text);
    const kept = openStore(stores.lastReply, context).read();
    return kept && kept.time > Date.now() - process.uptime() * 1000 - recentReplyMs ? kept.asks : undefined;
  };
  const mayCome = findReply !== undefined || context.abilities.events.includes('reply');
  if (look() === undefined && mayCome) await new Promise((resolve) => setTimeout(resolve, settleMs));
  return look() === true;
}

export async function rememberReply(event: EventOf<'reply'>, context: JobContext): Promise<JobResult> {
  if (event.within) return {};
  if (context.config.checks.length > 0)
    openStore(stores.lastReply, context).write({ asks: isQuestion(event.text), time: Date.now() });
  if (context.config.reply.require.length > 0)
    openStore(stores.replyMatches, context).write({ key: event.replyKey, matches: matchesOf(event.text, context) });
  return {};
}

/** The stop can arrive before the last message is stored, so this waits for one, and a little longer if it misses a pattern. */
async function awaitMatches(look: () => Matches | undefined, deadline: number): Promise<Matches | undefined> {
  let until = Math.min(deadline, Date.now() + waitMs);
  for (;;) {
    const matches = look();
    if (matches && !Object.values(matches).includes('missed')) return matches;
    if (matches) until = Math.min(until, Date.now() + settleMs);
    if (Date.now() >= until) return matches;
    await new Promise((resolve) => setTimeout(resolve, pollMs));
  }
}

/** Undefined when the message is not to be had. */
export async function lastMessageMatches(event: EventOf<'stop'>, context: JobContext): Promise<Matches | undefined> {
  const { reply, findReply, replyKey } = event;
  if (reply !== undefined) return matchesOf(reply, context);
  if (findReply) {
    return awaitMatches(() => {
      const text = findReply();
      return text === undefined ? undefined : matchesOf(text, context);
    }, context.deadline);
  }
  if (event.conversation === undefined || !context.abilities.events.includes('reply')) return undefined;
  const memory = openStore(stores.replyMatches, context);
  const matches = await awaitMatches(() => {
    const kept = memory.read();
    return kept?.key === replyKey ? kept?.matches : undefined;
  }, context.deadline);
  // Some hosts use one key for a whole conversation, and this reply must not be taken for the next.
  if (matches) memory.write({});
  return matches;
}
