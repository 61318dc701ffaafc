import { spawnSync } from 'node:child_process';
import { lstatSync, type Stats } from 'node:fs';
import type { Repository } from '../platform/repository.ts';

export interface GitCall {
  input?: Buffer;
  env?: NodeJS.ProcessEnv;
}

export class GitError extends Error {
  /** What git wrote to stderr, in English. */
  readonly stderr: string;

  constructor(command: string, stderr: string) {
    super(`git ${command}: ${stderr.trim().split('\n').at(-1)}`);
    this.stderr = stderr;
  }
}

export type Git = (args: string[], call?: GitCall) => Buffer;

/** Variables that would redirect git; a hook started from one of git's own hooks inherits them. */
const redirecting = /^GIT_(?!CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$|EXEC_PATH$)/;

/** Runs git on one repository. It takes no optional lock, starts no monitor, and is ended at `deadline`. */
export function gitIn(
  { top, gitDir }: Pick<Repository, 'top' | 'gitDir'>,
  deadline: number,
  fixed?: NodeJS.ProcessEnv,
): Git {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !redirecting.test(name)));
  const base = { ...inherited, GIT_DIR: gitDir, GIT_WORK_TREE: top, GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C', ...fixed };
  return (args, { input, env } = {}) => {
    const { status, stdout, stderr, error } = spawnSync('git', ['-c', 'core.fsmonitor=', ...args], {
      cwd: top,
      env: { ...base, ...env },
      input,
      timeout: Number.isFinite(deadline) ? Math.max(1, Math.round(deadline - Date.now())) : undefined,
      maxBuffer: 256 * 1024 * 1024,
      windowsHide: true,
    });
    if (status !== 0) throw new GitError(args[0] ?? '', error?.message ?? String(stderr));
    return stdout;
  };
}

/** Splits `-z` output. As latin1, names that are not UTF-8 go back to git unharmed. */
export function records(output: Buffer, encoding: BufferEncoding = 'latin1'): string[] {
  return output.toString(encoding).split('\0').slice(0, -1);
}

export function asInput(lines: readonly string[], encoding: BufferEncoding = 'latin1'): GitCall {
  return { input: Buffer.from(lines.map((line) => `${line}\0`).join(''), encoding) };
}

/** `path` is as git printed it, byte for byte (latin1). */
export function statInTree(top: string, path: string): Stats | undefined {
  try {
    return lstatSync(Buffer.concat([Buffer.from(`${top}/`), Buffer.from(path, 'latin1')]), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
