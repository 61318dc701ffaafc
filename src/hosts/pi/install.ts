import { join } from 'node:path';
import { foldersAbove } from '../../platform/paths.ts';
import { readSettingsOrEmpty, untrustedFolder } from '../installers/installer.ts';
import { moduleInstaller } from '../installers/module-hooks/installer.ts';
import { host as pi } from './index.ts';
import template from './module.mjs' with { type: 'text' };
import { piHome } from './profile.ts';

/** The nearest folder with a stored answer decides. */
function isTrusted(root: string): boolean {
  const answers = readSettingsOrEmpty(join(piHome(), 'trust.json'));
  const nearest = foldersAbove(root)
    .map((folder) => answers[folder])
    .find((answer) => typeof answer === 'boolean');
  return nearest ?? readSettingsOrEmpty(join(piHome(), 'settings.json')).defaultProjectTrust === 'always';
}

export default moduleInstaller(pi, template, {
  projectFiles: ['.pi'],
  nextSteps: (scope) => [
    scope === 'project'
      ? "Start it in the project's root and trust the folder. Headless, it needs --approve."
      : 'Run /reload in any open session.',
  ],
  obstacles: ({ scope, root }) => (scope === 'project' && !isTrusted(root) ? [untrustedFolder('pi', root)] : []),
});
