/** A host's settings file as it is on disk, and what is wrong with it. */
import { isUtf8 } from 'node:buffer';
import { lstatSync, readFileSync, statSync } from 'node:fs';
import { type ParseError, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { decodeText } from '../../../platform/text.ts';
import { isOwnCommand } from '../../entries.ts';
import { isRecord } from '../../fields.ts';
import type { EventNames } from '../../host.ts';
import type { HookFile } from '../installer.ts';
import { eventsIn, eventsPath, hookEntriesIn } from './entries.ts';
import { settingsFaults } from './faults.ts';
import { nodeAt } from './json-text.ts';
import type { JsonHookEntry, JsonHooksLayout, JsonPath } from './layout.ts';

export interface JsonHooksHost {
  settings: JsonHooksLayout;
  eventNames: EventNames;
  failureEventName?: string;
}

export const ownEntriesIn = (layout: JsonHooksLayout, settings: unknown): JsonHookEntry[] =>
  hookEntriesIn(layout, settings, isOwnCommand);

/** The byte order mark that a file starts with, if any. An edit keeps it, and some hosts reject it. */
export const bomOf = (bytes: Buffer | undefined): string =>
  bytes?.toString('utf8', 0, 3) === '\uFEFF' ? '\uFEFF' : '';

const maxBytes = 4 * 1024 * 1024;

function readBytes(file: string): Buffer | undefined {
  if (!lstatSync(file, { throwIfNoEntry: false })) return undefined;
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new Error('is a link to nothing');
  if (!stats.isFile()) throw new Error('is not a regular file');
  if (stats.size > maxBytes) throw new Error('is larger than 4 MB');
  const bytes = readFileSync(file);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error('is not UTF-8 text');
  return bytes;
}

/** Where the value at a path starts, or else the nearest value that holds it. */
function offsetOf(text: string, path: JsonPath): number {
  return nodeAt(text, path)?.offset ?? (path.length > 0 ? offsetOf(text, path.slice(0, -1)) : 0);
}

/** What keeps turngate from adding its entries. */
function shapeFault(
  { settings: layout, eventNames, failureEventName }: JsonHooksHost,
  settings: unknown,
): [JsonPath, string] | undefined {
  if (!isRecord(settings)) return [[], 'the file must hold an object'];
  const hooks = eventsIn(layout, settings);
  if (hooks === undefined) return undefined;
  if (!isRecord(hooks)) return [['hooks'], '"hooks" must be an object'];
  const name = [...Object.values(eventNames), failureEventName].find(
    (each) => each && each in hooks && !Array.isArray(hooks[each]),
  );
  return name ? [[...eventsPath(layout), name], `"${name}" must be a list`] : undefined;
}

function inspect(host: JsonHooksHost, file: string, bytes: Buffer): HookFile<JsonHookEntry> {
  const layout = host.settings;
  const text = decodeText(bytes);
  const at = (offset: number, message: string): string =>
    `${file}:${text.slice(0, offset).split('\n').length}: ${message}`;
  const errors: ParseError[] = [];
  const settings = text.trim() === '' ? {} : parse(text, errors);
  const found = { file, bytes, entries: ownEntriesIn(layout, settings), rejections: [] as string[] };
  if (errors[0]) {
    const what = printParseErrorCode(errors[0].error)
      .replace(/(?<=.)[A-Z]/g, ' $&')
      .toLowerCase();
    return { ...found, unreadable: at(errors[0].offset, `not valid JSON (${what})`) };
  }
  const misshapen = shapeFault(host, settings);
  if (misshapen) return { ...found, unreadable: at(offsetOf(text, misshapen[0]), misshapen[1]) };

  if (bomOf(bytes) && layout.rejectsBom) found.rejections.push(at(0, 'the file must not start with a byte order mark'));
  const comments: number[] = [];
  if (!layout.allowsComments) visit(text, { onComment: (offset) => void comments.push(offset) });
  if (comments[0] !== undefined) found.rejections.push(at(comments[0], 'comments are not allowed'));
  found.rejections.push(
    ...settingsFaults(layout, settings).map(({ path, message }) => at(offsetOf(text, path), message)),
  );
  return found;
}

export function readSettings(host: JsonHooksHost, file: string): HookFile<JsonHookEntry> {
  const absent = { file, entries: [], rejections: [] };
  try {
    const bytes = readBytes(file);
    return bytes ? inspect(host, file, bytes) : absent;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const why = error instanceof RangeError ? 'is nested too deeply' : code ? `cannot be read (${code})` : message;
    return { ...absent, unreadable: `${file}: ${why}` };
  }
}
