import { isRecord } from '../fields.ts';
import { matchesAll } from '../installers/json-hooks/entries.ts';
import { entryField, eventLists, hasCommand, isPositive, onlyEvents } from '../installers/json-hooks/faults.ts';
import type { JsonPath, SettingsFault } from '../installers/json-hooks/layout.ts';
import { type JsonHooksSettings, jsonHooksSettings } from '../installers/json-hooks/settings.ts';
import { cursor } from './profile.ts';
import { eventNames } from './protocol.ts';

const otherEvents = [
  'postToolUseFailure',
  'beforeShellExecution',
  'afterShellExecution',
  'beforeMCPExecution',
  'afterMCPExecution',
  'beforeReadFile',
  'beforeTabFileRead',
  'afterTabFileEdit',
  'workspaceOpen',
];

const isCount = (value: unknown): boolean => isPositive(value) && Number.isInteger(value);

function slashes(value: unknown, path: JsonPath): SettingsFault[] {
  if (typeof value === 'string' && value.includes('//'))
    return [{ path, message: 'the "//" in this text is taken for a comment; move it into a script' }];
  if (Array.isArray(value)) return value.flatMap((item, index) => slashes(item, [...path, index]));
  return isRecord(value) ? Object.entries(value).flatMap(([key, item]) => slashes(item, [...path, key])) : [];
}

export const settings: JsonHooksSettings = jsonHooksSettings({
  ...cursor.files,
  grouped: false,
  versioned: true,
  allowsComments: true,
  rejectsBom: false,
  commandKeys: ['command'],
  timeout: { key: 'timeout', perSecond: 1, fallback: 60 },
  loopLimit: { key: 'loop_limit', fallback: 5 },
  anchoredMatchers: false,
  faults: (file, entries) => [
    ...(isCount(file.version) ? [] : [{ path: ['version'], message: 'the file needs "version": 1' }]),
    ...onlyEvents(file, [...Object.values(eventNames), ...otherEvents]),
    ...eventLists(file, 'objects', isRecord),
    ...hasCommand(entries),
    ...entryField(entries, 'timeout', 'a number above 0', (value) => value === undefined || isPositive(value)),
    ...entryField(entries, 'loop_limit', 'null or a whole number above 0', (value) => isCount(value ?? 1)),
    ...entryField(entries, 'failClosed', 'true or false', (value = false) => typeof value === 'boolean'),
    ...entryField(entries, 'matcher', 'a regular expression', (value) => matchesAll(settings, value, [])),
    ...slashes(file, []),
  ],
});
