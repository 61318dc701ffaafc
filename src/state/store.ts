/** Finds, reads and writes the stores of layout.ts. Files are written atomically and are private to the user. */
import { existsSync, lstatSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { makePrivateFolder, writeAtomically } from '../platform/files.ts';
import { stateFolder } from '../platform/folders.ts';
import { fileNameFor } from '../platform/hash.ts';
import { type JsonStore, type Store, stores } from './layout.ts';

/** Whose entry of a store is meant. A `JobContext` is one. A store of the user's needs none of it. */
export interface Owner {
  /** The project's real path. A worktree is a project of its own. */
  root?: string;
  conversation?: string;
  trusted?: boolean;
  /** An untrusted hook that runs beside the project's own. */
  restricted?: boolean;
}

/** One entry of a JSON store. */
export interface Memory<Value> {
  /** Nothing if the file is missing, damaged, or of a shape or version that no migration leads from. */
  read(): Value | undefined;
  /** Reports whether it worked. A full disk or a read-only home must not change a verdict, so this never throws. */
  write(value: Value): boolean;
  remove(): void;
  /** Pruning goes by age, so this marks an entry as still in use. */
  touch(): void;
  /** Runs `work` while no other process is inside `locked` for this entry; waits 5 seconds, or until `until`. */
  locked<Result>(work: () => Result | Promise<Result>, until?: number): Promise<Result>;
}

function scopeFolder({ scope, path }: Store, { root, conversation }: Owner): string {
  if (scope === 'user') return stateFolder();
  if (root === undefined) throw new Error(`the store ${path} needs a project`);
  if (scope === 'project') return pathOf(stores.projects, {}, fileNameFor(basename(root), root));
  if (conversation === undefined) throw new Error(`the store ${path} needs a conversation`);
  return pathOf(stores.conversations, { root }, fileNameFor(conversation));
}

/** The file or folder of one entry. `key` must be safe in a file name. */
export function pathOf(store: Store, owner: Owner = {}, key = ''): string {
  return join(scopeFolder(store, owner), store.path.split('*').join(key));
}

/** The folder that holds a store's entries. */
export const folderOf = (store: Store, owner: Owner = {}): string =>
  join(scopeFolder(store, owner), dirname(store.path));

/** Marks a file as still in use, and reports whether it is there. */
export function keepFresh(file: string): boolean {
  try {
    const now = Date.now() / 1000;
    utimesSync(file, now, now);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ENOENT';
  }
}

export function readStoreFile<Value>(store: JsonStore<Value>, file: string): Value | undefined {
  try {
    // Many reads find no file, and asking is cheaper than a failed read.
    if (!existsSync(file)) return undefined;
    let { v: version, data } = JSON.parse(readFileSync(file, 'utf8'));
    for (; version < store.version; version++) {
      const migrate = store.migrations?.[version];
      if (!migrate) break;
      data = migrate(data);
    }
    if (version === store.version && store.shape()(data)) return data;
    if (store.cache) rmSync(file, { force: true });
  } catch {
    // A file that cannot be read or parsed is replaced by the next write.
  }
  return undefined;
}

function memoryAt<Value>(store: JsonStore<Value>, file: string): Memory<Value> {
  return {
    read: () => readStoreFile(store, file),
    write(data) {
      try {
        writeAtomically(file, JSON.stringify({ v: store.version, data }));
        return true;
      } catch {
        return false;
      }
    },
    remove: () => rmSync(file, { force: true }),
    touch: () => void keepFresh(file),
    locked: async (work, until = Date.now() + 5000) =>
      (await import('../platform/lock.ts')).withLock(`${file}.lock`, until, work),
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

/** A spare file exists only while it is newer than the usual one. */
function durableMemoryAt<Value>(store: JsonStore<Value>, file: string): Memory<Value> {
  const usual = memoryAt(store, file);
  const spare = (create: boolean): Memory<Value> | undefined => {
    const folder = spareFolder(create);
    return folder === undefined ? undefined : memoryAt(store, join(folder, fileNameFor(basename(file), file)));
  };
  return {
    ...usual,
    read: () => spare(false)?.read() ?? usual.read(),
    write(value) {
      if (!usual.write(value)) return spare(true)?.write(value) ?? false;
      spare(false)?.remove();
      return true;
    },
    remove() {
      spare(false)?.remove();
      usual.remove();
    },
  };
}

/** `key` must be safe in a file name. Without a conversation id, a conversation's store remembers nothing. */
export function openStore<Value>(store: JsonStore<Value>, owner: Owner = {}, key = ''): Memory<Value> {
  if (store.scope === 'conversation' && owner.conversation === undefined)
    return { read: () => undefined, write: () => false, remove() {}, touch() {}, locked: async (work) => work() };
  // An untrusted hook does less than the project's own, and must neither use nor disturb what that one remembers.
  const apart = store.scope === 'conversation' && (owner.restricted || (store.perTrust && owner.trusted === false));
  const name = `${key}${store.perBuild ? `-${TURNGATE_BUILD}` : ''}${apart ? '-untrusted' : ''}`;
  return (store.durable ? durableMemoryAt : memoryAt)(store, pathOf(store, owner, name));
}
