import { spawnSync } from 'node:child_process';
import { dirname, join, relative, sep } from 'node:path';
import { findRepository } from './find-repository.ts';

function askGit(top: string, paths: string[], env: NodeJS.ProcessEnv): Set<string> {
  // "./" keeps git from reading a leading colon as pathspec magic.
  const names = paths.map((path) => `./${relative(top, path).split(sep).join('/')}`);
  const { stdout } = spawnSync('git', ['-c', 'core.fsmonitor=false', 'check-ignore', '-z', '--stdin'], {
    cwd: top,
    env,
    input: names.join('\0'),
    encoding: 'utf8',
    timeout: 5000,
    maxBuffer: 1 << 26,
    windowsHide: true,
  });
  const ignored = new Set(stdout?.split('\0'));
  return new Set(paths.filter((_, index) => ignored.has(names[index] ?? '')));
}

/** Those of the files (relative to `root`) that git ignores. A submodule's files go by the submodule's own rules. */
export function ignoredFiles(root: string, files: readonly string[], env: NodeJS.ProcessEnv): Set<string> {
  const byRepository = new Map<string, string[]>();
  const ignored = new Set<string>();
  for (const file of files) {
    const top = findRepository(dirname(join(root, file)))?.top;
    if (top) byRepository.get(top)?.push(file) ?? byRepository.set(top, [file]);
    else if (/(^|\/)(node_modules|\.venv)\//.test(file)) ignored.add(file);
  }
  for (const [top, inside] of byRepository) {
    const nested = top.startsWith(root + sep);
    const outer = nested ? findRepository(dirname(top))?.top : undefined;
    const whole = outer !== undefined && askGit(outer, [top], env).size > 0;
    const found = askGit(
      top,
      inside.map((file) => join(root, file)),
      env,
    );
    for (const file of inside) if (whole || found.has(join(root, file))) ignored.add(file);
  }
  return ignored;
}
