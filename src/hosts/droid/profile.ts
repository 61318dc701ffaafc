import type { HostProfile, Scope } from '../host.ts';
import { pathIn, userFolder } from '../user-folders.ts';

const droidFile = (name: string, scope: Scope, root: string): string =>
  pathIn(scope === 'user' ? userFolder('.factory') : pathIn(root, '.factory'), name);

export const droid = {
  id: 'droid',
  title: 'Factory Droid',
  programs: ['droid'],
  credentialPaths: ['.factory/auth.json', '.factory/auth.encrypted', '.factory/auth.v2.file', '.factory/auth.v2.key'],
  offSwitches: { inSettings: [/hooksDisabled\W{1,8}true/g], inArguments: [] },
  hides(file) {
    const [, folder, older] = /^(.*\/\.factory\/)(hooks\/)?hooks\.json$/.exec(file) ?? [];
    if (!folder) return [];
    const shared = { file: `${folder}settings.json`, byEvent: true };
    return older ? [shared] : [shared, { file: `${folder}hooks/hooks.json`, byEvent: false }];
  },
  files: {
    file: (scope, root) => droidFile('hooks.json', scope, root),
    otherFiles: (scope, root) => ['hooks/hooks.json', 'settings.json'].map((name) => droidFile(name, scope, root)),
  },
} satisfies HostProfile;
