import type { HostProfile } from '../host.ts';
import { pathIn, userFolder } from '../user-folders.ts';

export const qwenHome = (): string => userFolder('.qwen', process.env.QWEN_HOME);

export const qwenCode = {
  id: 'qwen-code',
  title: 'Qwen Code',
  programs: ['qwen', 'qwen-code'],
  projectVariable: 'QWEN_PROJECT_DIR',
  folderVariables: ['QWEN_HOME'],
  credentialPaths: ['.qwen/oauth_creds.json'],
  offSwitches: {
    inSettings: [/disableAllHooks\W{1,8}true/gi, /DO_NOT_TRUST/g],
    inArguments: [/(^| )--(safe-mode|bare)( |$)/],
  },
  files: {
    file: (scope, root) => pathIn(scope === 'user' ? qwenHome() : pathIn(root, '.qwen'), 'settings.json'),
    switchFiles: () => [pathIn(qwenHome(), 'trustedFolders.json')],
  },
} satisfies HostProfile;
