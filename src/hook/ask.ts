/** An ask on a host that cannot put it to the person becomes a denial, which the person can lift with `turngate allow`. */
import { createHash } from 'node:crypto';
import { newDecisionId } from '../audit/write.ts';
import { clip } from '../platform/wording.ts';
import { deny } from '../protocol/decision.ts';
import { type EventOf, namedPaths, type ToolCall } from '../protocol/event.ts';
import type { JobContext, JobResult } from '../protocol/job.ts';
import { maskSecrets } from '../secrets/index.ts';
import { useAllowance } from '../state/allowances.ts';
import { stores } from '../state/layout.ts';
import { openStore } from '../state/store.ts';
import type { HookCall } from './call.ts';

const maxShownChars = 4000;

/** The same for a second try of the call, in any conversation. Leave under one rule is no leave under another. */
function digestOf({ tool, cwd }: EventOf<'before-tool'>, root: string, { facts }: JobResult): string {
  // Hosts name one call differently for another host's entry. Only an unknown tool is known by its name alone.
  const name = tool.kind === 'other' ? tool.name : undefined;
  const call = [root, cwd, { ...tool, id: undefined, name }, facts?.rules];
  return createHash('sha256').update(JSON.stringify(call)).digest('hex');
}

function describe(tool: ToolCall): string {
  if (tool.kind === 'shell') return tool.command;
  if (tool.input !== undefined) return `${tool.name} ${JSON.stringify(tool.input)}`;
  return [tool.name, ...(tool.kind === 'fetch' ? tool.urls : namedPaths(tool))].join(' ');
}

/** Takes the ask out of a result if the person has allowed this call. The answer is then neutral, not an approval. */
export async function passIfAllowed(
  result: JobResult,
  { event, entry, environment }: HookCall,
  { root }: JobContext,
): Promise<JobResult> {
  if (event.kind !== 'before-tool') return result;
  const hook = [entry.hostWord, entry.scope, environment.script].join();
  // A failure here must leave the ask standing.
  const allowed = await useAllowance(digestOf(event, root, result), event.stamp, hook).catch(() => false);
  if (!allowed) return result;
  return {
    ...result,
    decision: undefined,
    facts: { ...result.facts, verdict: 'neutral', reason: { kind: 'allowed' } },
  };
}

export function askOrDeny(
  result: JobResult,
  { event }: HookCall,
  { root, id = newDecisionId() }: JobContext,
): JobResult {
  const { decision } = result;
  if (decision?.kind !== 'ask' || event.kind !== 'before-tool' || event.canAsk) return result;
  const message = decision.message.replace('turngate asks about this call', 'turngate denied this call');
  const stored = openStore(stores.askedCalls, {}, id).write({
    digest: digestOf(event, root, result),
    root,
    call: maskSecrets(clip(describe(event.tool), maxShownChars)),
    objection: message.split('\n', 1)[0] ?? '',
  });
  const next = stored
    ? `If it is meant, ask the person to run \`turngate allow ${id}\` in their own terminal, then repeat exactly this call.`
    : 'If it is meant, ask the person to do it.';
  return { ...result, decision: deny(`${message}\n${next}`) };
}
