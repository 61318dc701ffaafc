/** What makes a host drop a settings file, whoever's entry is at fault. */
import { isRecord } from './fields.ts';
import type { Payload, SettingsLayout } from './host.ts';
import { entriesIn, type JsonPath } from './settings-entries.ts';

export interface SettingsFault {
  path: JsonPath;
  message: string;
}

const isPositive = (value: unknown): boolean => typeof value === 'number' && value > 0;
const isWhole = (value: unknown): boolean => isPositive(value) && Number.isInteger(value);

function isPattern(matcher: unknown): boolean {
  try {
    return typeof matcher === 'string' && (matcher === '*' || Boolean(new RegExp(matcher)));
  } catch {
    return false;
  }
}

function* slashFaults(value: unknown, path: JsonPath): Generator<SettingsFault> {
  if (typeof value === 'string' && value.includes('//'))
    yield { path, message: 'the host takes the "//" in this text for a comment; move it into a script' };
  if (typeof value !== 'object' || value === null) return;
  for (const [key, inner] of Object.entries(value))
    yield* slashFaults(inner, [...path, Array.isArray(value) ? Number(key) : key]);
}

function* listFaults(layout: SettingsLayout, hooks: Payload): Generator<SettingsFault> {
  for (const [name, list] of Object.entries(hooks)) {
    const path = ['hooks', name];
    if (layout.knownEvents?.includes(name) === false)
      yield { path, message: `"${name}" is not one of the host's events` };
    else if (!Array.isArray(list)) yield { path, message: `"${name}" must be a list` };
    else
      for (const [index, item] of list.entries()) {
        if (!isRecord(item)) yield { path: [...path, index], message: 'an entry must be an object' };
        else if (layout.grouped && !(Array.isArray(item.hooks) && item.hooks.every(isRecord)))
          yield { path: [...path, index], message: 'an entry must have a "hooks" list of objects' };
      }
  }
}

function* entryFaults(layout: SettingsLayout, settings: Payload): Generator<SettingsFault> {
  for (const { path, fields, matcher } of entriesIn(layout, settings)) {
    const wrong = (key: string, wanted: string) => ({ path: [...path, key], message: `"${key}" must be ${wanted}` });
    const { key } = layout.timeout;
    if (layout.grouped && typeof fields.type !== 'string') yield wrong('type', 'given, as in "type": "command"');
    if (
      (fields.type ?? 'command') === 'command' &&
      !layout.commandKeys.some((each) => typeof fields[each] === 'string')
    )
      yield wrong(layout.commandKeys[0] as string, 'the text of a command');
    if (key in fields && !isPositive(fields[key])) yield wrong(key, 'a number above 0');
    if (matcher !== undefined && (layout.knownEvents ? !isPattern(matcher) : typeof matcher !== 'string'))
      yield wrong('matcher', 'a regular expression');
    if (!layout.knownEvents) continue;
    if ((fields.loop_limit ?? null) !== null && !isWhole(fields.loop_limit))
      yield wrong('loop_limit', 'null or a whole number above 0');
    if ('failClosed' in fields && typeof fields.failClosed !== 'boolean') yield wrong('failClosed', 'true or false');
  }
}

export function* settingsFaults(layout: SettingsLayout, settings: unknown): Generator<SettingsFault> {
  if (!isRecord(settings)) return yield { path: [], message: 'the file must hold an object' };
  if (layout.versioned && !isWhole(settings.version))
    yield { path: ['version'], message: 'the file needs "version": 1' };
  for (const key of Object.keys(settings))
    if (layout.knownKeys?.includes(key) === false) yield { path: [key], message: `the host allows no "${key}" here` };
  if (isRecord(settings.hooks)) yield* listFaults(layout, settings.hooks);
  else if ('hooks' in settings) yield { path: ['hooks'], message: '"hooks" must be an object' };
  yield* entryFaults(layout, settings);
  if (layout.breaksOnSlashes) yield* slashFaults(settings, []);
}
