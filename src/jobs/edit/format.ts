import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bindFiles, takesFiles } from '../../exec/file-arguments.ts';
import { shortHash } from '../../platform/hash.ts';
import type { JobContext } from '../../protocol/job.ts';
import { stores } from '../../state/layout.ts';
import { openStore } from '../../state/store.ts';
import { backUp, isDestroyed, restore } from './backup.ts';
import type { Task } from './edited-files.ts';
import { type Ending, type Runner, troubleWith } from './runner.ts';

const lockWaitMs = 5000;
const maxRememberedFiles = 2000;

/** What the formatters last left in a file, so that one write is formatted once. */
interface Formatted {
  /** A digest of the file's content and of the commands for it. */
  digest: string;
  /** A formatter did not get through, and may do so once the turn has installed or repaired something. */
  retry?: boolean;
  /** For the person. Kept because the event that formats may be one that takes no answer. */
  troubles?: string[];
}

function digestOf(root: string, file: string, tasks: readonly Task[]): string {
  const commands = tasks.filter(({ files }) => files.includes(file)).map(({ command }) => command);
  try {
    return shortHash(`${commands.join('\0')}\0${readFileSync(join(root, file), 'latin1')}`);
  } catch {
    return '';
  }
}

/** Gives each file's ending. Where that is not `passed`, the file is as it was. */
async function runFormatter(task: Task, root: string, runner: Runner): Promise<[file: string, Ending][]> {
  const endings: [string, Ending][] = [];
  let hopeless: Ending | undefined;
  const attempt = async (files: string[]): Promise<void> => {
    for (const bound of bindFiles(task.command, files)) {
      const backups = hopeless ? [] : bound.files.flatMap((file) => backUp(join(root, file)) ?? []);
      const ending = hopeless ?? (await runner.run(bound, task.seconds)).ending;
      for (const backup of backups) if (ending !== 'passed' || isDestroyed(backup)) restore(backup);
      if (ending === 'missing' || ending === 'late') hopeless = ending;
      if (ending === 'failed' && bound.files.length > 1 && takesFiles(task.command)) {
        // One file with a syntax error must not keep the others of its batch from being formatted.
        const half = bound.files.length >> 1;
        await attempt(bound.files.slice(0, half));
        await attempt(bound.files.slice(half));
      } else for (const file of bound.files) endings.push([file, ending]);
    }
  };
  await attempt(task.files);
  return endings;
}

/** `retry` gives formatters that failed on this very content another go. */
export function format(
  tasks: Task[],
  retry: boolean,
  { root, deadline }: JobContext,
  runnerOf: () => Runner,
): Promise<{ ran: boolean; troubles: string[] }> {
  const memory = openStore(stores.formattedFiles, { root });
  // Side by side, one hook could back up a file that another's formatter has half written.
  return memory.locked(
    async () => {
      const record = new Map(memory.read());
      const troubles: string[] = [];
      const due = new Map<string, Formatted>();
      for (const file of new Set(tasks.flatMap(({ files }) => files))) {
        const last = record.get(file);
        if (last && !(retry && last.retry) && last.digest === digestOf(root, file, tasks))
          troubles.push(...(last.troubles ?? []));
        else if (!runnerOf().skipped.has(file)) due.set(file, { digest: '' });
      }
      if (due.size === 0) return { ran: false, troubles };

      for (const task of tasks) {
        const files = task.files.filter((file) => due.has(file));
        for (const [file, ending] of files.length > 0 ? await runFormatter({ ...task, files }, root, runnerOf()) : []) {
          const entry = due.get(file);
          if (!entry || ending === 'passed') continue;
          const trouble = troubleWith(task.command, ending);
          if (trouble) entry.troubles = [...(entry.troubles ?? []), trouble];
          if (ending !== 'timeout') entry.retry = true;
        }
      }
      for (const [file, entry] of due) {
        entry.digest = digestOf(root, file, tasks);
        troubles.push(...(entry.troubles ?? []));
      }
      const others = (memory.read() ?? []).filter(([file]) => !due.has(file));
      memory.write([...others, ...due].slice(-maxRememberedFiles));
      return { ran: true, troubles };
    },
    Math.min(deadline, Date.now() + lockWaitMs),
  );
}
