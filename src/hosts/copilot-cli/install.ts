import { join, resolve } from 'node:path';
import { isInside } from '../../platform/paths.ts';
import { placeInRepository } from '../../platform/repository.ts';
import { claudeProjectVariable } from '../claude-code/profile.ts';
import { text, texts } from '../fields.ts';
import {
  hooksSwitchedOff,
  type InstallTarget,
  launcherPath,
  type Obstacle,
  readSettingsOrEmpty,
  untrustedFolder,
} from '../installers/installer.ts';
import { jsonHooksInstaller } from '../installers/json-hooks/installer.ts';
import { host as copilotCli } from './index.ts';
import { copilotHome } from './profile.ts';
import { settings } from './settings.ts';

function obstacles({ scope, root }: InstallTarget): Obstacle[] {
  const found = [settings.switchFiles?.(root) ?? [], [settings.file(scope, root)]].flatMap((files) =>
    hooksSwitchedOff(files, 'disableAllHooks'),
  );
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
