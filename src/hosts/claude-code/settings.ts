import { join } from 'node:path';
import { isRecord } from '../fields.ts';
import type { SettingsLayout } from '../host.ts';
import { entryField, eventLists, hasCommand, isPositive } from '../settings-rules.ts';
import { userFolder } from '../user-folders.ts';

export const claudeHome = (): string => userFolder('.claude', process.env.CLAUDE_CONFIG_DIR);

const isGroup = (item: unknown): boolean => isRecord(item) && Array.isArray(item.hooks) && item.hooks.every(isRecord);

export const settings: SettingsLayout = {
  file: (scope, root) => join(scope === 'user' ? claudeHome() : join(root, '.claude'), 'settings.json'),
  otherFiles: (scope, root) => (scope === 'user' ? [] : [join(root, '.claude', 'settings.local.json')]),
  grouped: true,
  versioned: false,
  allowsComments: false,
  breaksOnMark: false,
  commandKeys: ['command'],
  timeout: { key: 'timeout', perSecond: 1, fallback: 600, fallbackAt: { prompt: 30, 'session-end': 1.5 } },
  anchoredMatchers: false,
  watchedTools: ['Write', 'Edit', 'MultiEdit', 'NotebookEdit', 'Agent'],
  // A faulty entry is skipped, unless it might have been a guard: then the whole file is.
  faults: (file, entries) =>
    [
      ...eventLists(file, 'objects with a "hooks" list', isGroup),
      ...entryField(entries, 'type', 'given, as in "type": "command"', (value) => typeof value === 'string'),
      ...hasCommand(entries),
      ...entryField(entries, 'timeout', 'a number above 0', (value) => value === undefined || isPositive(value)),
      ...entryField(entries, 'matcher', 'text', (_, { matcher = '' }) => typeof matcher === 'string'),
    ].filter(({ path }) => path[1] === 'PreToolUse' || path[1] === 'PermissionRequest'),
};
