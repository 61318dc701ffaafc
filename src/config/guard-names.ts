/** The names that `guard.off` and `guard.ask` take. */
export const guardNames = [
  'wipe-home',
  'wipe-system',
  'wipe-project',
  'recursive-permissions',
  'raw-device',
  'format-storage',
  'fork-bomb',
  'git-hard-reset',
  'git-clean',
  'git-discard',
  'git-force-push',
  'git-rewrite',
  'git-directory',
  'git-recovery',
  'secret-upload',
  'secret-env',
  'secret-keys',
  'socket-shell',
  'run-download',
  'run-obfuscated',
  'self-protection',
] as const;

export type GuardName = (typeof guardNames)[number];
