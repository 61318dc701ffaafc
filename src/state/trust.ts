/** Which folders the person has trusted, and with which config. */

import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isTrustedText } from '../config/legacy-encodings.ts';
import type { SourceText } from '../config/read-source.ts';
import { fileNameFor } from '../platform/hash.ts';
import { inOtherWorktrees } from '../platform/repository.ts';
import { type StoredValue, stores } from './layout.ts';
import { folderOf, type Memory, openStore, readStoreFile } from './store.ts';

export type TrustRecord = StoredValue<'trust'>;

const memoryOf = (root: string): Memory<TrustRecord> => openStore(stores.trust, {}, fileNameFor(basename(root), root));

/** What the person last trusted in this folder, whatever its config says now. */
export function trustRecord(root: string): TrustRecord | undefined {
  const record = memoryOf(root).read();
  // The file's name is a weak digest, for which another path could be made to fit.
  return record?.root === root ? record : undefined;
}

export function trustRecords(): TrustRecord[] {
  const folder = folderOf(stores.trust);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const roots = names.flatMap((name) => readStoreFile(stores.trust, join(folder, name))?.root ?? []);
  return [...new Set(roots)].sort().flatMap((root) => trustRecord(root) ?? []);
}

/** Whether the person has trusted this project with exactly this config text (empty without a config), in any of its worktrees. */
export function isTrusted(root: string, source: SourceText): boolean {
  if (isTrustedText(trustRecord(root)?.config, source)) return true;
  // Any folder can claim to be a worktree, so the trusted repository must list it as one.
  return inOtherWorktrees(root).some(
    (other) => isTrustedText(trustRecord(other)?.config, source) && inOtherWorktrees(other).includes(root),
  );
}

/** Reports whether it could be stored. */
export function grantTrust(root: string, configText: string): boolean {
  if (!memoryOf(root).write({ root, config: configText, time: new Date().toISOString() })) return false;
  // Any later change is news, even one back to a text that the person was once told about.
  openStore(stores.distrustNotes, { root }).remove();
  return true;
}

export function revokeTrust(root: string): void {
  memoryOf(root).remove();
}
