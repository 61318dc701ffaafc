import { claudeProjectVariable } from '../claude-code/profile.ts';
import { texts } from '../fields.ts';
import {
  effectiveSetting,
  type InstallTarget,
  launcherPath,
  type Obstacle,
  readSettingsOrEmpty,
  untrustedFolder,
  valueAt,
} from '../installers/installer.ts';
import { jsonHooksInstaller } from '../installers/json-hooks/installer.ts';
import type { JsonHookEntry } from '../installers/json-hooks/layout.ts';
import { host as geminiCli } from './index.ts';
import { trustedFoldersFile } from './profile.ts';
import { settings } from './settings.ts';
import { isTrustedIn } from './trusted-folders.ts';

function isTrusted(root: string): boolean {
  const forced = process.env.GEMINI_CLI_TRUST_WORKSPACE;
  if (forced === 'true' || forced === 'false') return forced === 'true';
  if (valueAt(readSettingsOrEmpty(settings.file('user', root)), 'security', 'folderTrust', 'enabled') === false)
    return true;
  return isTrustedIn(trustedFoldersFile(), root);
}

/** An administrator's settings, which overrule all others. */
function systemFile(): string {
  const folders: Record<string, string> = {
    darwin: '/Library/Application Support/GeminiCli',
    win32: 'C:/ProgramData/gemini-cli',
  };
  return (
    process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || `${folders[process.platform] ?? '/etc/gemini-cli'}/settings.json`
  );
}

function obstacles({ root }: InstallTarget, entries: JsonHookEntry[]): Obstacle[] {
  const files = [settings.file('user', root), settings.file('project', root), systemFile()];
  const found: Obstacle[] = [];
  const off = effectiveSetting(files, (file) => valueAt(readSettingsOrEmpty(file), 'hooksConfig', 'enabled'));
  if (off?.value === false)
    found.push({
      problem: `Hooks are switched off in ${off.file}.`,
      fix: 'Remove "enabled" from "hooksConfig" there.',
    });
  for (const file of files) {
    const disabled = texts(valueAt(readSettingsOrEmpty(file), 'hooksConfig', 'disabled'));
    const events = entries.filter(({ fields, command }) => disabled.includes(String(fields.name ?? command)));
    if (events.length > 0)
      found.push({
        problem: `${file} switches these hooks off: ${events.map(({ eventName }) => eventName).join(', ')}.`,
        fix: 'Take them out of "disabled" in "hooksConfig" there.',
      });
  }
  // In a folder that it does not trust, Gemini CLI runs not even the user's hooks.
  if (!isTrusted(root)) found.push(untrustedFolder('gemini', root));
  return found;
}

export default jsonHooksInstaller(settings, {
  eventNames: geminiCli.eventNames,
  projectFiles: ['.gemini', 'GEMINI.md'],
  // Project hooks load only in the root, and start there. $GEMINI_PROJECT_DIR would come quoted, which PowerShell
  // takes for a word of its own.
  launcherWord: () => launcherPath,
  entry: ({ command, timeout }) => ({ type: 'command', command, timeout }),
  start({ scope, root }, workingIn) {
    const cwd = scope === 'user' ? workingIn : root;
    return { cwd, env: { GEMINI_PROJECT_DIR: cwd, GEMINI_CWD: cwd, [claudeProjectVariable]: cwd } };
  },
  nextSteps: (scope) => [
    scope === 'project'
      ? "Start it in the project's root, not in a subfolder, and trust the folder."
      : 'Restart any open session. Hooks run only in folders that you have trusted there.',
  ],
  obstacles,
});
