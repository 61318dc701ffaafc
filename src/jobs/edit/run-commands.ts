/** The part of the job that runs commands; an edit that meets no rule never loads it. */

import type { EventOf } from '../../protocol/event.ts';
import type { JobContext, JobResult } from '../../protocol/job.ts';
import type { Reason } from '../../protocol/reason.ts';
import { maskSecrets } from '../../secrets/index.ts';
import { ignoredFiles } from '../../snapshots/ignored-files.ts';
import { stores } from '../../state/layout.ts';
import { sayOnce } from '../../state/once.ts';
import { tellPerson } from '../tell-person.ts';
import { unmergedFiles } from './earlier-state.ts';
import type { EditCommand } from './edited-files.ts';
import { format } from './format.ts';
import { createRunner, type Runner } from './runner.ts';

/** Finding the toolchain and asking git are put off: a file that is already formatted needs neither. */
function lazyRunner(commands: EditCommand[], context: JobContext): () => Runner {
  let runner: Runner | undefined;
  return () => {
    if (runner) return runner;
    const { root } = context;
    const files = [...new Set(commands.flatMap((step) => step.files))];
    runner = createRunner(new Set([...ignoredFiles(root, files), ...unmergedFiles(context)]), context);
    return runner;
  };
}

export async function afterEdit(
  event: EventOf<'after-tool' | 'file-edited'>,
  formats: EditCommand[],
  checks: EditCommand[],
  context: JobContext,
): Promise<JobResult> {
  const runner = lazyRunner([...formats, ...checks], context);
  const formatted = formats.length > 0 ? await format(formats, false, context, runner) : undefined;
  if (event.kind === 'file-edited') return {};
  const checked =
    checks.length > 0 ? await (await import('./check.ts')).check(checks, event, context, runner()) : undefined;
  const faults = [...new Set([formatted, checked].flatMap((step) => step?.faults ?? []))].map((text) =>
    maskSecrets(text),
  );
  const notes = (await sayOnce(stores.editCommandFaults, context, faults)).fresh.slice(0, 3);
  const told = tellPerson(notes, event.kind, context.abilities);
  const [detail] = faults;
  const reason: Reason | undefined = detail
    ? { kind: 'edit-command-fault', detail }
    : checked?.text
      ? { kind: 'edit-findings' }
      : undefined;
  return {
    note: told.note,
    context: [checked?.text, told.context].filter(Boolean).join('\n\n') || undefined,
    facts: { reason, verdict: notes.length > 0 ? 'warned' : undefined },
  };
}

export async function atStop(formats: EditCommand[], context: JobContext): Promise<boolean> {
  return (await format(formats, true, context, lazyRunner(formats, context))).ran;
}
