import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { findProgram } from '../exec/find-program.ts';
import { pathFolders } from '../platform/environment.ts';
import { findRepository } from '../platform/repository.ts';
import { readText } from '../platform/text.ts';
import { programFolders } from './index.ts';
import { collect } from './registry.ts';

export interface ProjectFiles {
  root: string;
  /** The root's path from the top of the repository: empty, or with a slash at its end. */
  prefix: string;
  /** The first of these files or folders that exists. */
  find(...names: string[]): string | undefined;
  /** The text of those that exist. */
  read(...names: string[]): string;
  list(folder: string): string[];
  hasProgram(name: string): boolean;
  /** The project's CI and task files, which show what tools it runs. */
  automation(): string;
}

/** Its message says which file, where in it, and what to do. */
export class UnreadableProject extends Error {}

const ciFiles = ['.pre-commit-config.yaml', '.gitlab-ci.yml'];

export function projectFiles(root: string, env: NodeJS.ProcessEnv): ProjectFiles {
  const stats = (name: string) => statSync(join(root, name), { throwIfNoEntry: false });
  const list = (folder: string) => (stats(folder)?.isDirectory() ? readdirSync(join(root, folder)).sort() : []);
  const read = (...names: string[]) =>
    names
      .filter((name) => existsSync(join(root, name)) && stats(name)?.isFile())
      .map((name) => readText(join(root, name)))
      .join('\n');
  const inRepository = relative(findRepository(root)?.top ?? root, root).replaceAll('\\', '/');
  return {
    root,
    prefix: inRepository && `${inRepository}/`,
    find: (...names) => names.find((name) => existsSync(join(root, name))),
    read,
    list,
    hasProgram: (name) => Boolean(findProgram(name, [...programFolders(root), ...pathFolders(env)])),
    automation: () =>
      read(
        ...ciFiles,
        ...collect(({ automationFiles }) => automationFiles),
        ...list('.github/workflows').map((name) => `.github/workflows/${name}`),
      ),
  };
}
