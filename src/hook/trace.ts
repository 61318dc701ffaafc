import { appendFileSync, renameSync, statSync } from 'node:fs';
import { makePrivateFolder } from '../platform/files.ts';
import { stateFolder } from '../platform/folders.ts';
import { stores } from '../state/layout.ts';
import { pathOf } from '../state/store.ts';
import { writeFully } from './write-fully.ts';

const maxBytes = 1024 * 1024;
const enabled = !['', '0', 'false'].includes(process.env.TURNGATE_DEBUG ?? '');

/** Under TURNGATE_DEBUG, writes a line to stderr and to debug.log in the state folder. */
export function trace(text: string): void {
  if (!enabled) return;
  const line = `turngate ${new Date().toISOString()} [${process.pid}] ${text}\n`;
  writeFully(2, line);
  try {
    const file = pathOf(stores.debugLog);
    makePrivateFolder(stateFolder());
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > maxBytes)
      renameSync(file, pathOf(stores.debugLog, {}, '.1'));
    appendFileSync(file, line, { mode: 0o600 });
  } catch {
    // The line is on stderr.
  }
}
