import { claudeCode } from '../claude-code/profile.ts';
import { cursor } from '../cursor/profile.ts';
import type { HostProfile } from '../host.ts';

export const grokBuild = {
  id: 'grok-build',
  title: 'Grok Build',
  programs: ['grok'],
  projectVariable: 'GROK_WORKSPACE_ROOT',
  credentialPaths: ['.grok/auth.json'],
  borrowsFrom: [claudeCode, cursor],
  recognisedBy: [{ has: ['hookEventName', 'workspaceRoot'] }, { has: ['sessionId'], variable: 'GROK_HOOK_EVENT' }],
} satisfies HostProfile;
