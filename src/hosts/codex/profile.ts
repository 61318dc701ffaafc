import type { HostProfile } from '../host.ts';
import { pathIn, userFolder } from '../user-folders.ts';

export const codexHome = (): string => userFolder('.codex', process.env.CODEX_HOME);

export const codex = {
  id: 'codex',
  title: 'Codex',
  programs: ['codex'],
  folderVariables: ['CODEX_HOME'],
  credentialPaths: ['.codex/auth.json'],
  offSwitches: {
    inSettings: [
      /\b(codex_)?hooks"?\s*[:=]\s*false/g,
      /trust_level\s*=\s*"untrusted"/g,
      /\[hooks\.state[^[]{0,2000}?enabled\s*=\s*false/g,
    ],
    inArguments: [/(--disable[= ]|features disable )(codex_)?hooks\b|features\.(codex_)?hooks ?= ?false/],
  },
  files: {
    file: (scope, root) => pathIn(scope === 'user' ? codexHome() : pathIn(root, '.codex'), 'hooks.json'),
    switchFiles: (root) => [pathIn(codexHome(), 'config.toml'), pathIn(root, '.codex', 'config.toml')],
  },
} satisfies HostProfile;
