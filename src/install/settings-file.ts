/** A host's settings file as it is on disk, and what is wrong with it. */
import { isUtf8 } from 'node:buffer';
import { lstatSync, readFileSync, statSync } from 'node:fs';
import { type ParseError, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { isRecord } from '../hosts/fields.ts';
import type { Host, JsonPath } from '../hosts/host.ts';
import { type OwnEntry, ownEntriesIn } from '../hosts/settings-entries.ts';
import { settingsFaults } from '../hosts/settings-rules.ts';
import { nodeAt } from './json-text.ts';

export interface SettingsFile {
  file: string;
  /** Without its byte order mark; absent when there is no such file. */
  text?: string;
  mark: string;
  entries: OwnEntry[];
  /** Why turngate cannot edit it, as `file:line: what`. */
  unreadable?: string;
  /** Why the host would drop it, in the same form. */
  rejections: string[];
}

const maxBytes = 4 * 1024 * 1024;

function readText(file: string): string | undefined {
  if (!lstatSync(file, { throwIfNoEntry: false })) return undefined;
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new Error('is a link to nothing');
  if (!stats.isFile()) throw new Error('is not a regular file');
  if (stats.size > maxBytes) throw new Error('is larger than 4 MB');
  const bytes = readFileSync(file);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error('is not UTF-8 text');
  return bytes.toString('utf8');
}

/** The path's own place, or that of the nearest thing above it. */
function offsetOf(text: string, path: JsonPath): number {
  return nodeAt(text, path)?.offset ?? (path.length > 0 ? offsetOf(text, path.slice(0, -1)) : 0);
}

function shapeFault(host: Host, settings: unknown): [JsonPath, string] | undefined {
  if (!isRecord(settings)) return [[], 'the file must hold an object'];
  if (!('hooks' in settings)) return undefined;
  const { hooks } = settings;
  if (!isRecord(hooks)) return [['hooks'], '"hooks" must be an object'];
  const name = Object.values(host.eventNames).find((each) => each in hooks && !Array.isArray(hooks[each]));
  return name ? [['hooks', name], `"${name}" must be a list`] : undefined;
}

function inspect(host: Host, file: string, saved: string): SettingsFile {
  const mark = saved.startsWith('\uFEFF') ? '\uFEFF' : '';
  const text = saved.slice(mark.length);
  const at = (offset: number, message: string): string =>
    `${file}:${text.slice(0, offset).split('\n').length}: ${message}`;
  const errors: ParseError[] = [];
  const settings = text.trim() === '' ? {} : parse(text, errors);
  const found = { file, text, mark, entries: ownEntriesIn(host.settings, settings), rejections: [] as string[] };
  if (errors[0]) {
    const what = printParseErrorCode(errors[0].error)
      .replace(/(?<=.)[A-Z]/g, ' $&')
      .toLowerCase();
    return { ...found, unreadable: at(errors[0].offset, `not valid JSON (${what})`) };
  }
  const misshapen = shapeFault(host, settings);
  if (misshapen) return { ...found, unreadable: at(offsetOf(text, misshapen[0]), misshapen[1]) };

  if (mark && host.settings.breaksOnMark)
    found.rejections.push(at(0, 'the file must not start with a byte order mark'));
  const comments: number[] = [];
  if (!host.settings.allowsComments) visit(text, { onComment: (offset) => void comments.push(offset) });
  if (comments[0] !== undefined) found.rejections.push(at(comments[0], 'comments are not allowed'));
  found.rejections.push(
    ...settingsFaults(host, settings).map(({ path, message }) => at(offsetOf(text, path), message)),
  );
  return found;
}

export function readSettings(host: Host, file: string): SettingsFile {
  const absent = { file, mark: '', entries: [], rejections: [] };
  try {
    const saved = readText(file);
    return saved === undefined ? absent : inspect(host, file, saved);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const why = error instanceof RangeError ? 'is nested too deeply' : code ? `cannot be read (${code})` : message;
    return { ...absent, unreadable: `${file}: ${why}` };
  }
}
