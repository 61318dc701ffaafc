/** The user's own folders, as each platform places them. */
import { isAbsolute, join } from 'node:path';

export function homeFolder(env: NodeJS.ProcessEnv = process.env): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || require('node:os').homedir();
}

function ownFolder(xdgBase: string | undefined, windowsBase: string | undefined, ...inHome: string[]): string {
  if (xdgBase && isAbsolute(xdgBase)) return join(xdgBase, 'turngate');
  if (process.platform === 'win32' && windowsBase) return join(windowsBase, 'turngate');
  return join(homeFolder(), ...inHome, 'turngate');
}

/** The folder of the personal defaults. */
export const personalFolder = (): string => ownFolder(process.env.XDG_CONFIG_HOME, process.env.APPDATA, '.config');

/** Where all state lives. Everything in it is private to the user. */
export const stateFolder = (): string =>
  ownFolder(process.env.XDG_STATE_HOME, process.env.LOCALAPPDATA, '.local', 'state');

/** In the state folder. It is named here because the entry opens it before state/layout.ts is loaded. */
export const codeCacheFolderName = 'code-cache';
