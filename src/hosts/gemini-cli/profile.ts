import { homeFolder } from '../../platform/folders.ts';
import type { HostProfile } from '../host.ts';
import { pathIn } from '../user-folders.ts';

/** The variable stands in for the home, not for the folder in it. */
const geminiHome = (): string => pathIn(process.env.GEMINI_CLI_HOME || homeFolder(), '.gemini');

export const trustedFoldersFile = (): string =>
  process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || pathIn(geminiHome(), 'trustedFolders.json');

export const geminiCli = {
  id: 'gemini-cli',
  title: 'Gemini CLI',
  programs: ['gemini', 'gemini-cli'],
  projectVariable: 'GEMINI_PROJECT_DIR',
  credentialPaths: ['.gemini/oauth_creds.json'],
  offSwitches: {
    inSettings: [
      /enableHooks"?\s*[:=]\s*false/g,
      /hooks(Config)?"\s*:\s*\{[^{}]{0,2000}?"enabled"\s*:\s*false|hooksConfig\.enabled\W{1,8}false/g,
      /DO_NOT_TRUST/g,
      /"disabled"\s*:\s*\[[^\]]{0,2000}?turngate/g,
    ],
    inArguments: [/^hooks disable/],
  },
  files: {
    file: (scope, root) => pathIn(scope === 'user' ? geminiHome() : pathIn(root, '.gemini'), 'settings.json'),
    switchFiles: () => [trustedFoldersFile()],
  },
} satisfies HostProfile;
