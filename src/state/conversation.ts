import { join } from 'node:path';
import { readState, writeState } from './files.ts';
import { fileNameFor, projectFolder } from './folders.ts';
import { withLock } from './lock.ts';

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
