import type { HostProfile, Scope } from '../host.ts';
import { pathIn, userFolder } from '../user-folders.ts';

const folder = (scope: Scope, root: string): string =>
  scope === 'user' ? pathIn(userFolder('.config', process.env.XDG_CONFIG_HOME), 'opencode') : pathIn(root, '.opencode');

export const opencode = {
  id: 'opencode',
  title: 'OpenCode',
  programs: ['opencode', 'opencode-ai'],
  credentialPaths: ['.local/share/opencode/auth.json'],
  offSwitches: {
    inSettings: [/"plugins"\s*:\s*\[[^\]]{0,2000}?"-(\*|turngate[^"]{0,20})"/g],
    inArguments: [/(^| )--pure( |$)/],
  },
  files: {
    // Of two plugins with one name, only one may load.
    file: (scope, root) =>
      pathIn(folder(scope, root), 'plugins', scope === 'user' ? 'turngate-user.js' : 'turngate.js'),
    folder,
    switchFiles: (root) =>
      [folder('user', root), root, folder('project', root)].flatMap((place) =>
        ['opencode.json', 'opencode.jsonc'].map((name) => pathIn(place, name)),
      ),
  },
} satisfies HostProfile;
