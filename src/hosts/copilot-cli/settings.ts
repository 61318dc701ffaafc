import { eventLists } from '../installers/json-hooks/faults.ts';
import { type JsonHooksSettings, jsonHooksSettings } from '../installers/json-hooks/settings.ts';
import { copilotCli } from './profile.ts';

export const settings: JsonHooksSettings = jsonHooksSettings({
  ...copilotCli.files,
  grouped: false,
  versioned: true,
  allowsComments: false,
  rejectsBom: true,
  commandKeys: ['bash', 'command', 'powershell'],
  timeout: { key: 'timeoutSec', perSecond: 1, fallback: 30 },
  anchoredMatchers: true,
  // A faulty entry costs only itself.
  faults: (file) => [
    ...((file.version ?? 1) === 1 ? [] : [{ path: ['version'], message: '"version" must be 1' }]),
    ...eventLists(file, 'entries', () => true),
  ],
});
