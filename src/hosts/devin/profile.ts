import { claudeCode } from '../claude-code/profile.ts';
import type { HostProfile } from '../host.ts';

const projectVariable = 'DEVIN_PROJECT_DIR';

export const devin = {
  id: 'devin',
  title: 'Devin',
  programs: ['devin'],
  projectVariable,
  credentialPaths: [],
  borrowsFrom: [claudeCode],
  recognisedBy: [{ has: [], lacks: ['transcript_path', 'timestamp'], variable: projectVariable }],
} satisfies HostProfile;
