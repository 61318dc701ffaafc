import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bindFiles, takesFiles } from '../../exec/file-arguments.ts';
import { shortHash } from '../../platform/hash.ts';
import type { JobContext } from '../../protocol/job.ts';
import { stores } from '../../state/layout.ts';
import { openStore } from '../../state/store.ts';
import { backUp, isDestroyed, restore } from './backup.ts';
import { rewroteOldLines } from './earlier-state.ts';
import type { EditCommand } from './edited-files.ts';
import { type CommandStatus, faultOf, type Runner } from './runner.ts';

const lockWaitMs = 5000;
const maxRememberedFiles = 2000;

/** What the formatters last left in a file, so that one write is formatted once. */
interface Formatted {
  /** A digest of the file's content and of the commands for it. */
  digest: string;
  /** A formatter did not get through, and may do so once the turn has installed or repaired something. */
  retry?: boolean;
  /** For the person. Kept because the event that formats may be one that takes no answer. */
  faults?: string[];
}

function digestOf(root: string, file: string, commands: readonly EditCommand[]): string {
  const own = commands.filter(({ files }) => files.includes(file)).map(({ command }) => command);
  try {
    return shortHash(`${own.join('\0')}\0${readFileSync(join(root, file), 'latin1')}`);
  } catch {
    return '';
  }
}

/** A formatter would take the markers of an unresolved merge for text, and leave them unrecognisable. */
function hasConflictMarkers(file: string): boolean {
  try {
    return /^(?:<{7,}|>{7,})(?: |\r?$)/m.test(readFileSync(file, 'latin1'));
  } catch {
    return false;
  }
}

/** Gives each file's status. Where that is not `passed`, the file is as it was. */
async function runFormatter(step: EditCommand, root: string, runner: Runner): Promise<[file: string, CommandStatus][]> {
  const statuses: [string, CommandStatus][] = [];
  let givenUp: CommandStatus | undefined;
  const attempt = async (files: string[]): Promise<void> => {
    for (const bound of bindFiles(step.command, files)) {
      const backups = givenUp ? [] : bound.files.flatMap((file) => backUp(join(root, file)) ?? []);
      const status = givenUp ?? (await runner.run(bound, step.seconds, step.cwd)).status;
      for (const backup of backups) if (status !== 'passed' || isDestroyed(backup)) restore(backup);
      if (status === 'missing' || status === 'late') givenUp = status;
      if (status === 'failed' && bound.files.length > 1 && takesFiles(step.command)) {
        // One file with a syntax error must not keep the others of its batch from being formatted.
        const half = bound.files.length >> 1;
        await attempt(bound.files.slice(0, half));
        await attempt(bound.files.slice(half));
      } else for (const file of bound.files) statuses.push([file, status]);
    }
  };
  await attempt(step.files);
  return statuses;
}

/** `retry` gives formatters that failed on this very content another go. */
export function format(
  commands: EditCommand[],
  retry: boolean,
  context: JobContext,
  runnerOf: () => Runner,
): Promise<{ ran: boolean; faults: string[] }> {
  const { root, deadline } = context;
  const memory = openStore(stores.formattedFiles, { root });
  // Side by side, one hook could back up a file that another's formatter has half written.
  return memory.locked(
    async () => {
      const record = new Map(memory.read());
      const faults: string[] = [];
      const due = new Map<string, Formatted>();
      for (const file of new Set(commands.flatMap(({ files }) => files))) {
        const last = record.get(file);
        if (last && !(retry && last.retry) && last.digest === digestOf(root, file, commands))
          faults.push(...(last.faults ?? []));
        else if (!hasConflictMarkers(join(root, file)) && !runnerOf().skipped.has(file)) due.set(file, { digest: '' });
      }
      if (due.size === 0) return { ran: false, faults };

      const edited = [...due.keys()].map((file) => ({ file, backup: backUp(join(root, file)) }));
      for (const step of commands) {
        const files = step.files.filter((file) => due.has(file));
        for (const [file, status] of files.length > 0 ? await runFormatter({ ...step, files }, root, runnerOf()) : []) {
          const entry = due.get(file);
          if (!entry || status === 'passed') continue;
          const fault = faultOf(step.command, status);
          if (fault) entry.faults = [...(entry.faults ?? []), fault];
          if (status !== 'timeout') entry.retry = true;
        }
      }
      for (const { file, backup } of edited) {
        const own = commands.filter((step) => step.files.includes(file) && takesFiles(step.command));
        const formatTrial = async (trial: string): Promise<boolean> => {
          const statuses: CommandStatus[] = [];
          for (const step of own)
            statuses.push(
              ...(await runFormatter({ ...step, files: [trial] }, root, runnerOf())).map(([, status]) => status),
            );
          return statuses.every((status) => status === 'passed');
        };
        // Formatting only some lines can change what code means, so such a file stays as the agent wrote it.
        if (backup && (await rewroteOldLines(file, backup, context, formatTrial))) restore(backup);
      }
      for (const [file, entry] of due) {
        entry.digest = digestOf(root, file, commands);
        faults.push(...(entry.faults ?? []));
      }
      const others = (memory.read() ?? []).filter(([file]) => !due.has(file));
      memory.write([...others, ...due].slice(-maxRememberedFiles));
      return { ran: true, faults };
    },
    Math.min(deadline, Date.now() + lockWaitMs),
  );
}
