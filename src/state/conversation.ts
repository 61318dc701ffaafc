import { existsSync, lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder } from '../platform/files.ts';
import { fileNameFor } from '../platform/hash.ts';
import { withLock } from '../platform/lock.ts';
import { readState, writeState } from './files.ts';
import { projectFolder } from './folders.ts';

/** What one job remembers of one conversation. */
export interface Memory<Value> {
  read(): Value | undefined;
  write(value: Value): boolean;
  /** Runs `work` while no other hook is inside `locked` for this memory; waits 5 seconds, or until `until`. */
  locked<Result>(work: () => Result | Promise<Result>, until?: number): Promise<Result>;
}

/** Each job has a file of its own, so that jobs never wait for each other. Without an id nothing is remembered. */
export function conversationMemory<Value>(root: string, conversation: string | undefined, part: string): Memory<Value> {
  if (conversation === undefined) return { read: () => undefined, write: () => false, locked: async (work) => work() };
  const file = join(projectFolder(root), 'conversations', fileNameFor(conversation), `${part}.json`);
  return {
    read: () => readState(file),
    write: (value) => writeState(file, value),
    locked: (work, until = Date.now() + 5000) => withLock(`${file}.lock`, until, work),
  };
}

/** A folder in the system's temporary one that is this user's alone, if it can be had. */
function spareFolder(create: boolean): string | undefined {
  const user = process.getuid?.();
  const folder = join(require('node:os').tmpdir(), `turngate-${user ?? 'spare'}`);
  try {
    if (create) makePrivateFolder(folder);
    const stats = lstatSync(folder);
    return stats.isDirectory() && (user === undefined || stats.uid === user) ? folder : undefined;
  } catch {
    return undefined;
  }
}

/** For what an answer depends on, such as the count of repairs: it is kept even when the home is read-only or full. */
export function durableMemory<Value>(root: string, conversation: string | undefined, part: string): Memory<Value> {
  const usual = conversationMemory<Value>(root, conversation, part);
  if (conversation === undefined) return usual;
  const spareFile = (folder: string): string =>
    join(folder, fileNameFor(part, [projectFolder(root), conversation, part].join()));
  const existingSpare = (): string | undefined => {
    const folder = spareFolder(false);
    return folder && existsSync(spareFile(folder)) ? spareFile(folder) : undefined;
  };
  return {
    ...usual,
    read() {
      const spare = existingSpare();
      return spare ? readState(spare) : usual.read();
    },
    write(value) {
      if (!usual.write(value)) {
        const folder = spareFolder(true);
        return folder !== undefined && writeState(spareFile(folder), value);
      }
      const spare = existingSpare();
      if (spare) rmSync(spare, { force: true });
      return true;
    },
  };
}
