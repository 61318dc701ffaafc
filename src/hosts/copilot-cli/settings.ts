import { join } from 'node:path';
import { placeInRepository } from '../../platform/repository.ts';
import { eventLists } from '../installers/json-hooks/faults.ts';
import { type JsonHooksSettings, jsonHooksSettings } from '../installers/json-hooks/settings.ts';
import { userFolder } from '../user-folders.ts';

export const copilotHome = (): string => userFolder('.copilot', process.env.COPILOT_HOME);

/** Hooks are read only at the top of the repository, so each project below it gets a file of its own there. */
function projectFile(root: string): string {
  const { top, below } = placeInRepository(root) ?? { top: root, below: '' };
  return join(top, '.github', 'hooks', below ? `turngate.${below.replaceAll('/', '.')}.json` : 'turngate.json');
}

export const settings: JsonHooksSettings = jsonHooksSettings({
  file: (scope, root) => (scope === 'user' ? join(copilotHome(), 'hooks', 'turngate.json') : projectFile(root)),
  folder: (scope, root) => (scope === 'user' ? copilotHome() : join(placeInRepository(root)?.top ?? root, '.github')),
  switchFiles(root) {
    const shared = join(placeInRepository(root)?.top ?? root, '.github', 'copilot');
    const home = copilotHome();
    return [
      join(home, 'config.json'),
      join(home, 'settings.json'),
      join(shared, 'settings.json'),
      join(shared, 'settings.local.json'),
    ];
  },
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
