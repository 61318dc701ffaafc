import { placeInRepository } from '../../platform/repository.ts';
import { claudeProjectVariable } from '../claude-code/profile.ts';
import { hookFiles } from '../entries.ts';
import { hooksSwitchedOff, type Installer, launcherFromAnyFolder } from '../installers/installer.ts';
import { type JsonHooksSetup, jsonHooksInstaller } from '../installers/json-hooks/installer.ts';
import type { JsonHookEntry } from '../installers/json-hooks/layout.ts';
import { host as droid } from './index.ts';
import { inHooksFile, inSettingsFile, isHidden, isHooksFile } from './settings.ts';

const setup: JsonHooksSetup = {
  eventNames: droid.eventNames,
  projectFiles: ['.factory'],
  // Droid starts a hook wherever it was started itself, and its variable for the project names that same folder.
  launcherWord: launcherFromAnyFolder,
  entry: ({ command, timeout }) => ({ type: 'command', command, timeout }),
  start({ root }, workingIn) {
    const cwd = placeInRepository(root) ? workingIn : root;
    return { cwd, env: { FACTORY_PROJECT_DIR: cwd, [claudeProjectVariable]: cwd } };
  },
  nextSteps: () => ['Restart any open session: it reads hooks only at its start.'],
  obstacles: ({ root }) =>
    hooksSwitchedOff([...hookFiles(droid, 'user', root), ...hookFiles(droid, 'project', root)], 'hooksDisabled'),
};

const installerFor = (file: string) => jsonHooksInstaller(isHooksFile(file) ? inHooksFile : inSettingsFile, setup);

export default {
  ...setup,
  read(file) {
    const found = installerFor(file).read(file);
    return isHidden(file) ? { ...found, rejections: [`${file}:1: the hooks.json beside it takes its place`] } : found;
  },
  plan: (found, edit) => installerFor(found.file).plan(found, edit),
} satisfies Installer<JsonHookEntry>;
