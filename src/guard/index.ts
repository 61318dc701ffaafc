import { readable } from '../effects/value.ts';
import { deny } from '../protocol/decision.ts';
import type { EventOf } from '../protocol/event.ts';
import { type JobContext, type JobFacts, type JobResult, LimitError } from '../protocol/job.ts';
import { assess, denialText } from './assess.ts';
import { placeOf } from './place.ts';
import { structureOf } from './structure.ts';

export interface Protection {
  /** The hosts' settings files, which may hold turngate's lines. Most calls never need them. */
  settingsFiles: () => string[];
  /** A nap has paused self-protection. */
  napping: boolean;
}

export async function guardToolCall(
  { tool, cwd, roots }: EventOf<'before-tool'>,
  { root, config, id }: JobContext,
  { settingsFiles, napping }: Protection,
): Promise<JobResult> {
  const place = placeOf(root, roots, cwd, settingsFiles);
  const { effects, denial, limit } = await assess(tool, cwd, place, { config: config.guard, napping });
  if (limit && !denial) throw new LimitError(limit);
  const facts: JobFacts = { tool: tool.name };
  if (tool.kind === 'shell') facts.commands = structureOf(effects.filter((effect) => effect.kind === 'run'));
  if (!denial) return { facts };
  const { rule, loss, subject } = denial;
  return {
    decision: deny(denialText(denial, id)),
    facts: {
      ...facts,
      rules: [rule],
      reason: { kind: 'guard', loss },
      ...(subject && { paths: [readable(subject)] }),
    },
  };
}
