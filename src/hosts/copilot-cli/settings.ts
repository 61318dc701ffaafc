import { join } from 'node:path';
import { placeInRepository } from '../../platform/repository.ts';
import type { SettingsLayout } from '../host.ts';
import { eventLists } from '../settings-rules.ts';
import { userFolder } from '../user-folders.ts';

export const copilotHome = (): string => userFolder('.copilot', process.env.COPILOT_HOME);

/** Hooks are read only at the top of the repository, so each project below it gets a file of its own there. */
function projectFile(root: string): string {
  const { top, below } = placeInRepository(root) ?? { top: root, below: '' };
  return join(top, '.github', 'hooks', below ? `turngate.${below.replaceAll('/', '.')}.json` : 'turngate.json');
}

export const settings: SettingsLayout = {
  file: (scope, root) => (scope === 'user' ? join(copilotHome(), 'hooks', 'turngate.json') : projectFile(root)),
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
  breaksOnMark: true,
  commandKeys: ['bash', 'command', 'powershell'],
  timeout: { key: 'timeoutSec', perSecond: 1, fallback: 30 },
  anchoredMatchers: true,
  watchedTools: ['create', 'edit', 'str_replace_editor', 'apply_patch', 'task'],
  // A faulty entry costs only itself.
  faults: (file) => [
    ...((file.version ?? 1) === 1 ? [] : [{ path: ['version'], message: '"version" must be 1' }]),
    ...eventLists(file, 'entries', () => true),
  ],
};
