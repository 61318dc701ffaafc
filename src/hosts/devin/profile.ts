import { claudeCode } from '../claude-code/profile.ts';
import type { HostProfile } from '../host.ts';
import { pathIn, userFolder } from '../user-folders.ts';

const projectVariable = 'DEVIN_PROJECT_DIR';

export const devin = {
  id: 'devin',
  title: 'Devin',
  programs: ['devin'],
  projectVariable,
  credentialPaths: [],
  offSwitches: {
    inSettings: [new RegExp(`read_config_from[^}]{0,400}?${claudeCode.programs[0]}\\W{1,8}false`, 'g')],
    inArguments: [],
  },
  switchFiles: (root) => [
    pathIn(root, '.devin', 'config.json'),
    pathIn(root, '.devin', 'config.local.json'),
    pathIn(userFolder('.config', process.env.XDG_CONFIG_HOME), 'devin', 'config.json'),
  ],
  borrowsFrom: [claudeCode],
  recognisedBy: [{ has: [], lacks: ['transcript_path', 'timestamp'], variable: projectVariable }],
} satisfies HostProfile;
