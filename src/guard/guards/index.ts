import type { Guard } from '../guard.ts';
import { forkBomb } from './fork-bomb.ts';
import { formatStorage } from './format-storage.ts';
import { gitClean } from './git-clean.ts';
import { gitDirectory } from './git-directory.ts';
import { gitDiscard } from './git-discard.ts';
import { gitForcePush } from './git-force-push.ts';
import { gitHardReset } from './git-hard-reset.ts';
import { gitRecovery } from './git-recovery.ts';
import { gitRewrite } from './git-rewrite.ts';
import { rawDevice } from './raw-device.ts';
import { recursivePermissions } from './recursive-permissions.ts';
import { runDownload } from './run-download.ts';
import { runObfuscated } from './run-obfuscated.ts';
import { secretEnv } from './secret-env.ts';
import { secretKeys } from './secret-keys.ts';
import { secretUpload } from './secret-upload.ts';
import { selfProtection } from './self-protection.ts';
import { socketShell } from './socket-shell.ts';
import { wipeHome } from './wipe-home.ts';
import { wipeProject } from './wipe-project.ts';
import { wipeSystem } from './wipe-system.ts';

/** Of several that object, the first speaks, so the gravest and most exact come first. */
export const guards: readonly Guard[] = [
  wipeSystem,
  wipeHome,
  wipeProject,
  recursivePermissions,
  rawDevice,
  formatStorage,
  forkBomb,
  gitHardReset,
  gitClean,
  gitDiscard,
  gitForcePush,
  gitRewrite,
  gitDirectory,
  gitRecovery,
  secretUpload,
  secretEnv,
  secretKeys,
  socketShell,
  runDownload,
  runObfuscated,
  selfProtection,
];
