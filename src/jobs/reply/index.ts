/** The shape of a finished turn: what the last message must say, and which files must or must not have changed. */
import { globMatcher } from '../../config/globs.ts';
import { listed } from '../../platform/wording.ts';
import type { EventOf } from '../../protocol/event.ts';
import type { JobContext, RuleBreach } from '../../protocol/job.ts';
import { slowPattern } from '../match-pattern.ts';
import { lastMessageMatches } from './last-message.ts';

export { rememberReply } from './last-message.ts';

async function missingFromReply(event: EventOf<'stop'>, context: JobContext): Promise<RuleBreach[]> {
  const rules = context.config.reply.require;
  if (rules.length === 0) return [];
  const matches = await lastMessageMatches(event, context);
  if (!matches) context.trace('reply.require is skipped: the host did not give the last message');
  const rule = 'reply.require';
  return rules.flatMap(({ match, message, action = 'warn' }): RuleBreach[] => {
    if (matches?.[match] === 'slow') return [{ rule, action: 'warn', message: slowPattern(rule, match) }];
    if (matches?.[match] !== 'missed') return [];
    const fault = `The last message does not match /${match}/.`;
    return [{ rule, action, message: message ? `${fault} ${message}` : fault }];
  });
}

function forbiddenWrites(changed: string[], { config }: JobContext): RuleBreach[] {
  return config.reply.forbidWrites.flatMap(({ match, message, action = 'warn' }) => {
    const files = changed.filter(globMatcher(match));
    if (files.length === 0) return [];
    const fault = `This turn changed ${listed(files, 10)}, though ${listed(match)} must be left alone.`;
    // Checking a file out would also undo what the person had changed in it before the turn.
    const advice = message ?? (action === 'repair' ? 'Undo your own changes there, and keep any earlier ones.' : '');
    return { rule: 'reply.forbidWrites', action, message: `${fault} ${advice}`.trimEnd() };
  });
}

/** `changed` lists the files (relative to the root) that differ from the turn's start; unknown without a snapshot. */
export async function judgeTurn(
  event: EventOf<'stop' | 'subagent-stop'>,
  changed: string[] | undefined,
  context: JobContext,
): Promise<RuleBreach[]> {
  if (event.kind !== 'stop') return [];
  const breaches = await missingFromReply(event, context);
  if (!changed?.length) return breaches;
  breaches.push(...forbiddenWrites(changed, context));
  if (context.config.reply.remind.length > 0)
    breaches.push(...(await (await import('./reminders.ts')).reminders(changed, context)));
  return breaches;
}
