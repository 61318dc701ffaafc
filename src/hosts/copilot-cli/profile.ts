import { placeInRepository } from '../../platform/repository.ts';
import { claudeCode } from '../claude-code/profile.ts';
import type { HostProfile } from '../host.ts';
import { pathIn, userFolder } from '../user-folders.ts';

export const copilotHome = (): string => userFolder('.copilot', process.env.COPILOT_HOME);

/** Hooks are read only at the top of the repository, so each project below it gets a file of its own there. */
function projectFile(root: string): string {
  const { top, below } = placeInRepository(root) ?? { top: root, below: '' };
  return pathIn(top, '.github', 'hooks', below ? `turngate.${below.replaceAll('/', '.')}.json` : 'turngate.json');
}

export const copilotCli = {
  id: 'copilot-cli',
  title: 'Copilot CLI',
  programs: ['copilot'],
  projectVariable: 'COPILOT_PROJECT_DIR',
  credentialPaths: ['.config/github-copilot'],
  offSwitches: { inSettings: [/disableAllHooks\W{1,8}true/gi], inArguments: [] },
  borrowsFrom: [claudeCode],
  // Through Claude Code's entries it sends Claude Code's payload, with a time added and two fields left out.
  recognisedBy: [{ has: ['timestamp'], lacks: ['permission_mode', 'prompt_id'] }],
  alwaysSends: ['timestamp', 'cwd'],
  files: {
    file: (scope, root) => (scope === 'user' ? pathIn(copilotHome(), 'hooks', 'turngate.json') : projectFile(root)),
    folder: (scope, root) =>
      scope === 'user' ? copilotHome() : pathIn(placeInRepository(root)?.top ?? root, '.github'),
    switchFiles(root) {
      const shared = pathIn(placeInRepository(root)?.top ?? root, '.github', 'copilot');
      const home = copilotHome();
      return [
        pathIn(home, 'config.json'),
        pathIn(home, 'settings.json'),
        pathIn(shared, 'settings.json'),
        pathIn(shared, 'settings.local.json'),
      ];
    },
  },
} satisfies HostProfile;
