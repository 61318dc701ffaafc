/** What git and the turn's start say about a file, so that a formatter leaves alone what is not the agent's to change. */
import { rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { treesOf } from '../../checks/snapshot.ts';
import { findRepository, placeInRepository } from '../../platform/repository.ts';
import { decodeText, readText } from '../../platform/text.ts';
import type { JobContext } from '../../protocol/job.ts';
import { gitIn, records } from '../../snapshots/git.ts';
import { stores } from '../../state/layout.ts';
import { openStore } from '../../state/store.ts';
import type { Backup } from './backup.ts';

/** The files with a conflict that git has not been told is resolved. */
export function unmergedFiles({ root, deadline }: JobContext): string[] {
  const repository = findRepository(root);
  const below = placeInRepository(root)?.below ?? '';
  try {
    const rows = repository ? records(gitIn(repository, deadline)(['ls-files', '--unmerged', '-z']), 'utf8') : [];
    return rows.map((row) => posix.relative(`/${below}`, `/${row.slice(row.indexOf('\t') + 1)}`));
  } catch {
    return [];
  }
}

/** The file at the start of the turn, or else as it is committed. Nothing for a new file. */
function textBefore(file: string, context: JobContext): string | undefined {
  const trees = treesOf(context.root, context.deadline);
  return trees?.read(openStore(stores.turn, context).read()?.start?.tree ?? 'HEAD', file);
}

/** The lines of one text that the other has not. Each line of the other accounts for one. */
function linesOnlyIn(text: string, other: string): string[] {
  const stock = new Map<string, number>();
  for (const line of other.split('\n')) stock.set(line, (stock.get(line) ?? 0) + 1);
  return text.split('\n').filter((line) => {
    stock.set(line, (stock.get(line) ?? 0) - 1);
    return (stock.get(line) ?? 0) < 0;
  });
}

/**
 * Whether the formatter has rewritten lines that the agent did not write, in a file that was not formatted before.
 * Only the formatter can tell the latter. It gets the earlier text beside the file, where the same settings apply.
 */
export async function rewroteOldLines(
  file: string,
  edited: Backup,
  context: JobContext,
  format: (file: string) => Promise<boolean>,
): Promise<boolean> {
  const [written, formatted] = [decodeText(edited.content), readText(edited.path)];
  const before =
    written === formatted ? undefined : ((await context.othersVersion?.(edited.path)) ?? textBefore(file, context));
  if (before === undefined) return false;
  // The agent has only put the committed version back.
  if (written === treesOf(context.root, context.deadline)?.read('HEAD', file)) return true;
  const agents = linesOnlyIn(written, before).join('\n');
  const rewritten = linesOnlyIn(written, formatted).filter((line) => line.trim() !== '');
  if (linesOnlyIn(rewritten.join('\n'), agents).every((line) => line === '')) return false;

  const { dir, base } = posix.parse(file);
  const trial = posix.join(dir, `turngate_${process.pid}_${base}`);
  try {
    writeFileSync(join(context.root, trial), before, { flag: 'wx' });
    return !(await format(trial)) || readText(join(context.root, trial)) !== before;
  } catch {
    return true;
  } finally {
    rmSync(join(context.root, trial), { force: true });
  }
}
