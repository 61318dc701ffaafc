import { dirname, join, relative, sep } from 'node:path';
import { isNonSourceFolder } from '../ecosystems/index.ts';
import { findRepository, type Repository } from '../platform/repository.ts';
import { asInput, gitIn, records } from './git.ts';

const limitMs = 5000;

function askGit(repository: Repository, paths: string[]): Set<string> {
  // "./" keeps git from reading a leading colon as pathspec magic.
  const nameOf = (path: string): string => `./${relative(repository.top, path).split(sep).join('/')}`;
  try {
    const git = gitIn(repository, Date.now() + limitMs);
    const names = new Set(records(git(['check-ignore', '-z', '--stdin'], asInput(paths.map(nameOf), 'utf8')), 'utf8'));
    return new Set(paths.filter((path) => names.has(nameOf(path))));
  } catch {
    // git also fails when it ignores none of them.
    return new Set();
  }
}

/** Those of the files (relative to `root`) that git ignores. A submodule's files go by the submodule's own rules. */
export function ignoredFiles(root: string, files: readonly string[]): Set<string> {
  const groups = new Map<string, { repository: Repository; inside: string[] }>();
  const ignored = new Set<string>();
  for (const file of files) {
    const repository = findRepository(dirname(join(root, file)));
    if (repository) {
      const group = groups.get(repository.top) ?? { repository, inside: [] };
      groups.set(repository.top, group);
      group.inside.push(file);
    } else if (file.split('/').slice(0, -1).some(isNonSourceFolder)) ignored.add(file);
  }
  for (const [top, { repository, inside }] of groups) {
    const outer = top.startsWith(root + sep) ? findRepository(dirname(top)) : undefined;
    const whole = outer !== undefined && askGit(outer, [top]).size > 0;
    const found = askGit(
      repository,
      inside.map((file) => join(root, file)),
    );
    for (const file of inside) if (whole || found.has(join(root, file))) ignored.add(file);
  }
  return ignored;
}
