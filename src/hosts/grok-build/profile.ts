import { claudeCode } from '../claude-code/profile.ts';
import { cursor } from '../cursor/profile.ts';
import type { HostProfile } from '../host.ts';
import { pathIn, userFolder } from '../user-folders.ts';

export const grokBuild = {
  id: 'grok-build',
  title: 'Grok Build',
  programs: ['grok'],
  projectVariable: 'GROK_WORKSPACE_ROOT',
  credentialPaths: ['.grok/auth.json'],
  offSwitches: { inSettings: [/compat\.\w+[^[]{0,400}?hooks\s*=\s*false/g], inArguments: [] },
  switchFiles: () => [pathIn(userFolder('.grok', process.env.GROK_HOME), 'config.toml')],
  borrowsFrom: [claudeCode, cursor],
  recognisedBy: [{ has: ['hookEventName', 'workspaceRoot'] }, { has: ['sessionId'], variable: 'GROK_HOOK_EVENT' }],
} satisfies HostProfile;
