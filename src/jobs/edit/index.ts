/** What happens right after a file changes: it is formatted, and then checked. */
import { type EventOf, writtenPaths } from '../../protocol/event.ts';
import type { JobContext, JobResult } from '../../protocol/job.ts';
import { commandsFor, projectFiles } from './edited-files.ts';

/** At a stop, formatting takes at most this long, and half of the time that is left: the checks matter more. */
const stopMs = 60_000;
const maxLoggedFiles = 50;

export async function handleEdit(
  event: EventOf<'after-tool' | 'file-edited'>,
  context: JobContext,
): Promise<JobResult> {
  const { root, config, trusted, abilities } = context;
  if (!trusted) return {};
  const paths = event.kind === 'file-edited' ? [event.path] : writtenPaths(event.tool);
  const files = projectFiles(root, event.cwd ?? root, paths);
  if (files.length === 0) return {};
  const facts = { files: files.slice(0, maxLoggedFiles) };
  const formats = commandsFor(config.edit, 'format', files);
  const checks = abilities.contextAt.includes(event.kind) ? commandsFor(config.edit, 'check', files) : [];
  if (formats.length + checks.length === 0) return { facts };
  const result = await (await import('./run-commands.ts')).afterEdit(event, formats, checks, context);
  return { ...result, facts: { ...facts, ...result.facts } };
}

/** Formats files (relative to the root) that changed in the turn. Reports whether any command ran. */
export async function formatFiles(files: string[], context: JobContext): Promise<boolean> {
  const { root, config, trusted } = context;
  if (!trusted || config.edit.length === 0) return false;
  // A new link does not make the file that it points to a changed one.
  const changed = new Set(files);
  const formats = commandsFor(
    config.edit,
    'format',
    projectFiles(root, root, files).filter((file) => changed.has(file)),
  );
  if (formats.length === 0) return false;
  const deadline = Date.now() + Math.min(stopMs, (context.deadline - Date.now()) / 2);
  return (await import('./run-commands.ts')).atStop(formats, { ...context, deadline });
}
