import { join } from 'node:path';
import { homeFolder } from '../../platform/folders.ts';
import { type JsonHooksSettings, jsonHooksSettings } from '../installers/json-hooks/settings.ts';

/** The variable stands in for the home, not for the folder in it. */
const geminiHome = (): string => join(process.env.GEMINI_CLI_HOME || homeFolder(), '.gemini');

export const trustedFoldersFile = (): string =>
  process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiHome(), 'trustedFolders.json');

export const settings: JsonHooksSettings = jsonHooksSettings({
  file: (scope, root) => join(scope === 'user' ? geminiHome() : join(root, '.gemini'), 'settings.json'),
  switchFiles: () => [trustedFoldersFile()],
  grouped: true,
  versioned: false,
  allowsComments: true,
  rejectsBom: true,
  commandKeys: ['command'],
  timeout: { key: 'timeout', perSecond: 1000, fallback: 60 },
  anchoredMatchers: false,
  // A faulty entry costs only itself.
  faults: () => [],
});
