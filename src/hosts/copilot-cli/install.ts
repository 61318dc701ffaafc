import { join, resolve } from 'node:path';
import { isInside } from '../../platform/paths.ts';
import { placeInRepository } from '../../platform/repository.ts';
import { claudeProjectVariable } from '../claude-code/index.ts';
import { text, texts } from '../fields.ts';
import {
  effectiveSetting,
  type InstallTarget,
  launcherPath,
  type Obstacle,
  readSettingsOrEmpty,
  untrustedFolder,
} from '../installers/installer.ts';
import { jsonHooksInstaller } from '../installers/json-hooks/installer.ts';
import { copilotCli } from './index.ts';
import { copilotHome, settings } from './settings.ts';

function obstacles({ scope, root }: InstallTarget): Obstacle[] {
  const found: Obstacle[] = [];
  const switched = (files: string[]) => effectiveSetting(files, (file) => readSettingsOrEmpty(file).disableAllHooks);
  for (const off of [switched(settings.switchFiles?.(root) ?? []), switched([settings.file(scope, root)])])
    if (off?.value === true)
      found.push({ problem: `Hooks are switched off in ${off.file}.`, fix: 'Remove "disableAllHooks" there.' });
  const config = readSettingsOrEmpty(join(copilotHome(), 'config.json'));
  const trusted = texts(config.trustedFolders ?? config.trusted_folders).some((folder) => isInside(folder, root));
  if (scope === 'project' && !trusted) found.push(untrustedFolder('copilot', root));
  return found;
}

export default jsonHooksInstaller(settings, {
  eventNames: copilotCli.eventNames,
  failureEventName: copilotCli.failureEventName,
  projectFiles: ['.github/copilot-instructions.md', '.github/copilot', '.github/hooks', '.github/instructions'],
  launcherWord: () => launcherPath,
  entry: ({ command, timeout }, { scope, root }) => ({
    type: 'command',
    bash: command,
    powershell: command,
    cwd: (scope === 'project' && placeInRepository(root)?.below) || undefined,
    timeoutSec: timeout,
  }),
  start({ root }, _, entry) {
    const top = placeInRepository(root)?.top ?? root;
    return {
      cwd: resolve(top, text(entry.fields.cwd) ?? '.'),
      env: { COPILOT_PROJECT_DIR: top, [claudeProjectVariable]: top },
    };
  },
  nextSteps: (scope) => [
    scope === 'project' ? 'Restart any open session, and trust the folder.' : 'Restart any open session.',
  ],
  obstacles,
});
