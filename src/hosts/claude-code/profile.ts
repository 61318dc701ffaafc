import type { HostProfile } from '../host.ts';
import { pathIn, userFolder } from '../user-folders.ts';

/** Other hosts set it too, so that hooks written for Claude Code work there. */
export const claudeProjectVariable = 'CLAUDE_PROJECT_DIR';

const claudeHome = (): string => userFolder('.claude', process.env.CLAUDE_CONFIG_DIR);

export const claudeCode = {
  id: 'claude-code',
  title: 'Claude Code',
  programs: ['claude', 'claude-code'],
  projectVariable: claudeProjectVariable,
  folderVariables: ['CLAUDE_CONFIG_DIR'],
  credentialPaths: ['.claude/.credentials.json'],
  offSwitches: {
    inSettings: [/(disableAllHooks|allowManagedHooksOnly)\W{1,8}true/gi],
    inArguments: [/disableAllHooks\W{1,4}true/],
  },
  alwaysSends: ['session_id', 'transcript_path', 'hook_event_name'],
  files: {
    file: (scope, root) => pathIn(scope === 'user' ? claudeHome() : pathIn(root, '.claude'), 'settings.json'),
    otherFiles: (scope, root) => (scope === 'user' ? [] : [pathIn(root, '.claude', 'settings.local.json')]),
  },
} satisfies HostProfile;
