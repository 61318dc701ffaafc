/** Which folders the person has trusted. The records lie outside the projects' state, so pruning never takes one. */
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isTrustedText } from '../config/legacy-encodings.ts';
import type { SourceText } from '../config/read-source.ts';
import { stateFolder } from '../platform/folders.ts';
import { fileNameFor, shortHash } from '../platform/hash.ts';
import { readState, writeState } from './files.ts';
import { projectFolder } from './folders.ts';

export interface TrustRecord {
  root: string;
  /** The text itself, not a digest: comparing needs no node:crypto, and `trust` can show what has changed. */
  config: string;
  /** ISO 8601, UTC. */
  time: string;
}

const trustFolder = (): string => join(stateFolder(), 'trust');
const recordFile = (root: string): string => join(trustFolder(), `${fileNameFor(basename(root), root)}.json`);
const noticeFile = (root: string): string => join(projectFolder(root), 'distrust-notice.json');

/** What the person last trusted in this folder, whatever its config says now. */
export function trustRecord(root: string): TrustRecord | undefined {
  const record = readState<TrustRecord | null>(recordFile(root));
  // The file's name is a weak digest, for which another path could be made to fit.
  return record?.root === root && typeof record.config === 'string' ? record : undefined;
}

export function trustRecords(): TrustRecord[] {
  const names = existsSync(trustFolder()) ? readdirSync(trustFolder()) : [];
  const roots = names.map((name) => readState<TrustRecord | null>(join(trustFolder(), name))?.root);
  return [...new Set(roots)].sort().flatMap((root) => (typeof root === 'string' && trustRecord(root)) || []);
}

/** Whether the person has trusted this project with exactly this config text (empty without a config). */
export function isTrusted(root: string, source: SourceText): boolean {
  return isTrustedText(trustRecord(root)?.config, source);
}

/** Reports whether it could be stored. */
export function grantTrust(root: string, configText: string): boolean {
  const record: TrustRecord = { root, config: configText, time: new Date().toISOString() };
  if (!writeState(recordFile(root), record)) return false;
  // Any later change is news, even one back to a text that the person was once told about.
  rmSync(noticeFile(root), { force: true });
  return true;
}

export function revokeTrust(root: string): void {
  rmSync(recordFile(root), { force: true });
}

/** True the first time that it is asked about this project with this config text. */
export function firstDistrustNotice(root: string, configText: string): boolean {
  const digest = shortHash(configText);
  const told = readState<string[]>(noticeFile(root));
  const earlier = Array.isArray(told) ? told : [];
  // Several are kept, so that switching branches does not repeat the note. Writing each time wards off pruning.
  writeState(noticeFile(root), [...earlier.filter((other) => other !== digest).slice(-19), digest]);
  return !earlier.includes(digest);
}
