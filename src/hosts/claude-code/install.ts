import { join } from 'node:path';
import { homeFolder } from '../../platform/folders.ts';
import { isInside } from '../../platform/paths.ts';
import { isRecord } from '../fields.ts';
import {
  effectiveSetting,
  launcherPath,
  type Obstacle,
  readSettingsOrEmpty,
  untrustedFolder,
  valueAt,
} from '../installers/installer.ts';
import { jsonHooksInstaller } from '../installers/json-hooks/installer.ts';
import { claudeCode } from './index.ts';
import { settings } from './settings.ts';

function managedFile(): string {
  if (process.platform === 'win32') return 'C:\\Program Files\\ClaudeCode\\managed-settings.json';
  return `${process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code'}/managed-settings.json`;
}

function switchedOff(root: string): Obstacle[] {
  const managed = managedFile();
  if (readSettingsOrEmpty(managed).allowManagedHooksOnly === true)
    return [
      {
        problem: `${managed} allows only managed hooks.`,
        fix: "Ask your administrator to add turngate's hooks there.",
      },
    ];
  const files = [
    settings.file('user', root),
    settings.file('project', root),
    ...(settings.otherFiles?.('project', root) ?? []),
    managed,
  ];
  const off = effectiveSetting(files, (file) => readSettingsOrEmpty(file).disableAllHooks);
  return off?.value === true
    ? [{ problem: `Hooks are switched off in ${off.file}.`, fix: 'Remove "disableAllHooks" there.' }]
    : [];
}

/** Headless runs ask for no trust, so only a folder that is on record as untrusted counts. */
function untrusted(root: string): Obstacle[] {
  const { projects } = readSettingsOrEmpty(join(process.env.CLAUDE_CONFIG_DIR || homeFolder(), '.claude.json'));
  const answers = Object.entries(isRecord(projects) ? projects : {})
    .filter(([folder]) => isInside(folder, root))
    .map(([, project]) => valueAt(project, 'hasTrustDialogAccepted'));
  if (!answers.includes(false) || answers.includes(true)) return [];
  return [untrustedFolder('claude', root)];
}

export default jsonHooksInstaller(settings, {
  eventNames: claudeCode.eventNames,
  failureEventName: claudeCode.failureEventName,
  projectFiles: ['.claude', 'CLAUDE.md'],
  // Only with the braces does Claude Code rewrite the variable for PowerShell.
  launcherWord: () => `"\${CLAUDE_PROJECT_DIR}/${launcherPath}"`,
  entry: ({ command, timeout }) => ({ type: 'command', command, timeout }),
  start: ({ root }, cwd) => ({ cwd, env: { CLAUDE_PROJECT_DIR: root } }),
  nextSteps: (scope) => [
    scope === 'project'
      ? "Start it in the project's root, not in a subfolder, and trust the folder."
      : 'Restart any open session.',
  ],
  obstacles: ({ root }) => [...switchedOff(root), ...untrusted(root)],
});
