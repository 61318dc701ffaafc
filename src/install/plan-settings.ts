/** The change to one settings file, with what must be remembered to undo it. */

import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Host } from '../hosts/host.ts';
import type { Site } from '../hosts/setup.ts';
import { fileNameFor } from '../platform/hash.ts';
import { stores } from '../state/layout.ts';
import { openStore } from '../state/store.ts';
import { editSettings, type Receipt, type WantedEntry } from './edit-settings.ts';
import { bytesOf, type FileChange } from './file-changes.ts';
import { type Style, styleOf } from './json-text.ts';
import type { SettingsFile } from './settings-file.ts';

export interface SettingsChange extends FileChange {
  receipt: Receipt;
}

const receiptOf = (file: string) => openStore(stores.installReceipts, {}, fileNameFor(basename(file), file));

export function saveReceipt({ file, receipt }: SettingsChange): void {
  if (Object.keys(receipt).length > 0) receiptOf(file).write(receipt);
  else if (receiptOf(file).read()) receiptOf(file).remove();
}

/** A new file is laid out like the project's other JSON, so that the project's formatter has nothing to say. */
function usualStyle({ scope, root }: Site): Style {
  const names =
    scope === 'user'
      ? []
      : ['turngate.jsonc', 'tsconfig.json', 'deno.json', 'package.json', 'biome.json', 'biome.jsonc'];
  return names.reduce((style, name) => styleOf(bytesOf(join(root, name))?.toString() ?? '', style), {
    indent: '  ',
    eol: '\n',
  });
}

/** The folders that an install may have made for a file: the host's own, and `hooks` in it. */
function foldersOf(file: string, root: string): string[] {
  const folder = dirname(file);
  if (basename(folder) === 'hooks') return [folder, ...foldersOf(folder, root)];
  return basename(folder).startsWith('.') && folder !== root ? [folder] : [];
}

export function planSettings(host: Host, site: Site, found: SettingsFile, wanted: WantedEntry[]): SettingsChange {
  const { file, text, mark, entries } = found;
  const folders = foldersOf(file, site.root);
  const known: Receipt = (entries.length > 0 && receiptOf(file).read()) || {};
  const nearest = folders.find((folder) => existsSync(folder));
  if (nearest && readdirSync(nearest).length === 0) known.keepFolder = nearest;
  // Removing the file would cut the link, or leave it dangling.
  if (text?.trim() && known.blank === undefined && lstatSync(file).isSymbolicLink()) known.keepFile = true;

  const edited = editSettings(host.settings, { text, receipt: known }, wanted, styleOf(text ?? '', usualStyle(site)));
  const bytes = (content?: string): Buffer | undefined =>
    content === undefined ? undefined : Buffer.from(mark + content);
  return {
    file,
    before: bytes(text),
    after: bytes(edited.text),
    isSettings: true,
    folders: known.keepFolder ? folders.slice(0, folders.indexOf(known.keepFolder)) : folders,
    receipt: edited.receipt,
  };
}
