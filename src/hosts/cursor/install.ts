import { dirname } from 'node:path';
import { claudeProjectVariable } from '../claude-code/profile.ts';
import { launcherPath } from '../installers/installer.ts';
import { jsonHooksInstaller } from '../installers/json-hooks/installer.ts';
import { host as cursor } from './index.ts';
import { settings } from './settings.ts';

export default jsonHooksInstaller(settings, {
  eventNames: cursor.eventNames,
  failureEventName: cursor.failureEventName,
  projectFiles: ['.cursor', '.cursorrules', '.cursorignore'],
  editorPrograms: ['cursor'],
  launcherWord: () => launcherPath,
  entry: ({ kind, command, timeout, failClosed, maxRepairs }) => ({
    command,
    timeout,
    // One more than turngate's own cap, so that the stop after the last repair is still checked.
    loop_limit:
      kind === 'stop' || kind === 'subagent-stop' ? (maxRepairs === undefined ? null : maxRepairs + 1) : undefined,
    // Anywhere else it would block a prompt.
    failClosed: (failClosed && kind === 'before-tool') || undefined,
  }),
  start: ({ scope, root }) => ({
    cwd: scope === 'user' ? dirname(settings.file(scope, root)) : root,
    env: { CURSOR_PROJECT_DIR: root, [claudeProjectVariable]: root },
  }),
  nextSteps: (scope) => (scope === 'project' ? ["Open the project's root folder and trust the workspace."] : []),
  // Workspace trust is kept in the editor's own database.
  obstacles: () => [],
});
