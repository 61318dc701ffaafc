import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { findProgram } from '../exec/find-program.ts';
import { findRepository } from '../platform/repository.ts';
import { decodeText } from '../platform/text.ts';
import type { ProjectFiles } from './ecosystem.ts';
import { localBins } from './toolchain.ts';

const TASK_FILES = ['.pre-commit-config.yaml', '.gitlab-ci.yml', 'Makefile', 'justfile', 'tox.ini', 'noxfile.py'];

export function projectFiles(root: string): ProjectFiles {
  const stats = (name: string) => statSync(join(root, name), { throwIfNoEntry: false });
  const list = (folder: string) => (stats(folder)?.isDirectory() ? readdirSync(join(root, folder)).sort() : []);
  const read = (...names: string[]) =>
    names
      .filter((name) => existsSync(join(root, name)) && stats(name)?.isFile())
      .map((name) => decodeText(readFileSync(join(root, name))))
      .join('\n');
  const inRepository = relative(findRepository(root)?.top ?? root, root).replaceAll('\\', '/');
  return {
    root,
    prefix: inRepository && `${inRepository}/`,
    find: (...names) => names.find((name) => existsSync(join(root, name))),
    read,
    list,
    hasProgram: (name) =>
      Boolean(findProgram(name, [...localBins(root), ...(process.env.PATH ?? '').split(delimiter)])),
    automation: () => read(...TASK_FILES, ...list('.github/workflows').map((name) => `.github/workflows/${name}`)),
  };
}
