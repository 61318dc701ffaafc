import type { HostProfile } from '../host.ts';
import { pathIn, userFolder } from '../user-folders.ts';

export const piHome = (): string => userFolder(pathIn('.pi', 'agent'), process.env.PI_CODING_AGENT_DIR);

export const pi = {
  id: 'pi',
  title: 'Pi',
  programs: ['pi', 'pi-coding-agent'],
  folderVariables: ['PI_CODING_AGENT_DIR'],
  credentialPaths: ['.pi/agent/auth.json'],
  offSwitches: {
    inSettings: [/"[-!][^"]{0,200}turngate[^"]{0,20}"/g],
    inArguments: [/(^| )(--no-extensions|-ne|--no-approve|-na)( |$)/],
  },
  files: {
    file: (scope, root) => pathIn(scope === 'user' ? piHome() : pathIn(root, '.pi'), 'extensions', 'turngate.js'),
    folder: (scope, root) =>
      scope === 'user' ? userFolder('.pi', process.env.PI_CODING_AGENT_DIR) : pathIn(root, '.pi'),
    switchFiles: (root) => [pathIn(piHome(), 'settings.json'), pathIn(root, '.pi', 'settings.json')],
  },
} satisfies HostProfile;
