/** The Node versions that version managers have installed. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../exec/find-program.ts';
import { homeFolder } from '../../platform/folders.ts';

export interface NodeInstall {
  version: string;
  program: string;
}

export const nvmFolder = (env: NodeJS.ProcessEnv): string => env.NVM_DIR || join(homeFolder(env), '.nvm');

function versionFolders(env: NodeJS.ProcessEnv): string[] {
  const home = homeFolder(env);
  const data = env.XDG_DATA_HOME || join(home, '.local', 'share');
  const under = (bases: (string | undefined)[], ...path: string[]): string[] =>
    bases.flatMap((base) => (base ? [join(base, ...path)] : []));
  return [
    ...under([nvmFolder(env), join(home, '.config', 'nvm')], 'versions', 'node'),
    ...under([env.NVM_HOME]),
    ...under(
      [
        env.FNM_DIR,
        ...under([data, join(home, 'Library', 'Application Support'), env.APPDATA], 'fnm'),
        join(home, '.fnm'),
      ],
      'node-versions',
    ),
    ...under([env.VOLTA_HOME, join(home, '.volta'), ...under([env.LOCALAPPDATA], 'Volta')], 'tools', 'image', 'node'),
    ...under([env.ASDF_DATA_DIR, join(home, '.asdf')], 'installs', 'nodejs'),
    ...under([env.MISE_DATA_DIR, ...under([data, env.LOCALAPPDATA], 'mise')], 'installs', 'node'),
  ];
}

function installsIn(folder: string): NodeInstall[] {
  try {
    return readdirSync(folder).flatMap((name) => {
      const version = /^v?(\d+\.\d+\.\d+)$/.exec(name)?.[1];
      const program = findProgram(
        'node',
        ['bin', 'installation/bin', 'installation', '.'].map((inner) => join(folder, name, inner)),
      );
      return version && program ? [{ version, program }] : [];
    });
  } catch {
    return [];
  }
}

/** Newest first. */
export function nodeInstalls(env: NodeJS.ProcessEnv): NodeInstall[] {
  return versionFolders(env)
    .flatMap(installsIn)
    .sort((a, b) => b.version.localeCompare(a.version, 'en', { numeric: true }));
}
