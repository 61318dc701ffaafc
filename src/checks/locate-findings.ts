/** Ties diagnostics to the project's files, so that they read and compare alike wherever the tool ran. */
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import type { Workspace } from '../ecosystems/workspace.ts';
import { ignoresCase, native, standardPath } from '../effects/paths.ts';
import { pathInside, withoutFolder, withSlashes } from '../platform/paths.ts';
import type { Task } from './plan.ts';
import type { Finding } from './report.ts';

const maxSourceBytes = 2 * 1024 * 1024;
/** Their lines may be secrets of a kind that no mask knows. */
const secretFile = /(^|\/)(\.env(\..*)?|\.npmrc|\.netrc|id_[a-z0-9]+|.*\.(pem|key))$/;

function sizeOf(file: string): number | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}

/** Where case is ignored, a tool prints a file's name as an import or an argument spelled it. */
function inStoredCase(file: string): string {
  const real = ignoresCase(file) ? realpathSync.native(file) : file;
  return real.toLowerCase() === file.toLowerCase() ? real : file;
}

/** How many of their last parts two paths have in common. */
function sharedEnd(a: string, b: string): number {
  const [own, other] = [a.split('/').reverse(), b.split('/').reverse()];
  const at = own.findIndex((part, index) => part !== other[index]);
  return at < 0 ? own.length : at;
}

export function locateFindings(
  diagnostics: Diagnostic[],
  root: string,
  { folder, expansion }: Pick<Task, 'folder' | 'expansion'>,
  packages: Workspace,
  allFiles: () => Iterable<string>,
): Finding[] {
  const sources = new Map<string, string[]>();
  const linesOf = (path: string): string[] => {
    const file = join(root, path);
    const readable = (): boolean =>
      !path.startsWith('../') && !secretFile.test(path) && (sizeOf(file) ?? Number.POSITIVE_INFINITY) <= maxSourceBytes;
    if (!sources.has(path)) sources.set(path, readable() ? readFileSync(file, 'utf8').split('\n') : []);
    return sources.get(path) ?? [];
  };

  // A script or a target may start its tools in other folders, as with `cd back && pytest`.
  const inner = [...new Set(expansion.commands.map((command) => command.folder))];
  const bases = inner.length === 1 ? [...inner, folder, '.'] : [folder, '.'];
  let inFolder: string[] | undefined;
  // Some tools print only the end of a path, and perhaps a package's name. Of two files that fit as well, either is a guess.
  const bestFileEndingIn = (end: string, name: string, leastFit = 0): string | undefined => {
    const ending = `/${withSlashes(end).replace(/^\.\//, '')}`;
    const fitOf = (dir: string): number => (inner.includes(dir) ? 0.5 : 0) + sharedEnd(dir, name);
    inFolder ??= [...allFiles()].filter((path) => folder === '.' || path.startsWith(`${folder}/`));
    const [best, next] = inFolder
      .filter((path) => path.endsWith(ending))
      .map((path) => ({ path, fit: fitOf(path.slice(0, -ending.length)) }))
      .sort((a, b) => b.fit - a.fit);
    return best && best.fit >= leastFit && best.fit !== next?.fit ? join(root, best.path) : undefined;
  };

  // A tool that runs several projects prints each one's files from that project's folder.
  const inProject = (file: string, project: string): string | undefined => {
    const dir = packages.named(project)?.dir;
    const inPackage = dir && resolve(root, dir, file);
    return inPackage && sizeOf(inPackage) !== undefined ? inPackage : bestFileEndingIn(file, project, 1);
  };

  // A runner names a package by its name, by its folder, or by the end of a long folder.
  const located = new Map<string, string>();
  const locate = (printed: string, name = '', dir = '', project = ''): string => {
    const question = `${name}\0${project}\0${printed}`;
    if (!located.has(question)) {
      const file = native(standardPath(printed.replace(/^file:\/\//, '')));
      const candidates = (dir ? [dir, folder, '.'] : bases).map((base) => resolve(root, base, file));
      const own = project ? inProject(file, project) : undefined;
      const isInPackage = !dir || dir === '.' || (own && pathInside(join(root, dir), own) !== undefined);
      const existing = (isInPackage && own) || candidates.find((candidate) => sizeOf(candidate) !== undefined);
      const found = existing
        ? inStoredCase(existing)
        : (bestFileEndingIn(file, project || name) ?? candidates[0] ?? file);
      located.set(question, pathInside(root, found) ?? withSlashes(isAbsolute(file) ? found : relative(root, found)));
    }
    return located.get(question) ?? printed;
  };

  const rootless = (text: string): string => withoutFolder(text, root);
  return diagnostics.map(({ workspace, project, ...diagnostic }) => {
    const dir = workspace ? packages.named(workspace)?.dir : undefined;
    const file = diagnostic.file && locate(diagnostic.file, workspace, dir, project);
    return {
      ...diagnostic,
      file,
      rule: diagnostic.rule && rootless(diagnostic.rule),
      // Without a file, only the package tells two packages' equal messages apart.
      message: (!file && dir ? `${dir}: ` : '') + rootless(diagnostic.message),
      detail: diagnostic.detail && rootless(diagnostic.detail),
      source: file && diagnostic.line ? linesOf(file)[diagnostic.line - 1]?.trim().slice(0, 300) : undefined,
    };
  });
}
