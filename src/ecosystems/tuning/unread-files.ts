/** The documents and images that a check's tools do not read, as globs that take them out of its `inputs`. */
import { posix } from 'node:path';
import { isCode, namesDocuments } from '../footprints.ts';
import { isManifest, isToolSettings } from '../index.ts';
import type { Command } from '../scripts.ts';
import type { TunedCheck } from './index.ts';
import type { Sources } from './site.ts';

const pictures = 'png,jpg,jpeg,gif,webp,ico';
const documents = '*.{md,rst}';
const allDocuments = `!**/${documents}`;
const allImages = `!**/*.{${pictures},svg}`;
/** `markdownlint`, `--markdown-docs`, `README.rst`, `*.{js,md}` or `--doctest-glob`. */
const aboutDocuments = /markdown|[.{,](?:mdx?|rst)\b|doctest-glob/i;
const maxSearchedFiles = 20_000;

/** Whether `init` has written this glob, and so may revise it. */
export const isUnreadGlob = (glob: string): boolean =>
  glob.startsWith('!') && (glob.endsWith(documents) || glob.includes(pictures));

export function withoutUnreadGlobs(inputs: readonly string[] = []): string[] | undefined {
  const others = inputs.filter((glob) => !isUnreadGlob(glob));
  return others.length > 0 ? others : undefined;
}

/** The text of the manifests and tool settings in the check's folder, below it and above it. */
export function settingsOf({ cwd = '.' }: TunedCheck, { files }: Sources): string {
  const isNear = (path: string): boolean =>
    cwd === '.' || path.startsWith(`${cwd}/`) || `${cwd}/`.startsWith(path.slice(0, path.lastIndexOf('/') + 1));
  return files.read(...files.paths().filter((path) => (isManifest(path) || isToolSettings(path)) && isNear(path)));
}

function codeMatches(pattern: RegExp, { cwd = '.', inputs }: TunedCheck, { files }: Sources): boolean {
  // A project below the root that names nothing outside itself has only its own folder among its inputs.
  const staysInside = cwd !== '.' && inputs?.every((glob) => glob === `${cwd}/**` || !glob.includes('*'));
  const paths = files.paths().filter((path) => isCode(path) && (!staysInside || path.startsWith(`${cwd}/`)));
  return paths.length > maxSearchedFiles || paths.some((path) => pattern.test(files.read(path)));
}

/**
 * For a build or tests, only the places where a project keeps what it writes about itself. Markdown anywhere else may be
 * content or a fixture, today or later.
 */
function ownDocuments(check: TunedCheck, site: Sources): string[] {
  const { files, workspace } = site;
  const { cwd = '.' } = check;
  const parents = [...new Set(workspace.packages.map(({ dir }) => posix.dirname(dir)))];
  const holdsOnlyPackages = (parent: string): boolean =>
    files
      .paths()
      .every((path) => posix.dirname(posix.dirname(path)) !== parent || workspace.containing(path).length > 0);
  const packages = parents
    .filter((parent) => parent !== '.' && holdsOnlyPackages(parent))
    .map((parent) => `${parent}/*`);
  const folders = [...new Set([...(check.inputs ? [] : ['.']), cwd, ...(packages.length <= 3 ? packages : [])])];
  const docs = posix.join(cwd, 'docs');
  const docsAreRead =
    files.paths().some((path) => path.startsWith(`${docs}/`) && isCode(path)) ||
    codeMatches(/["'`](?:\.\.?\/)*docs["'`/]/, check, site);
  return [
    ...folders.map((folder) => `!${posix.join(folder, documents)}`),
    ...(docsAreRead ? [] : [`!${docs}/**/*.{md,${pictures},svg}`]),
  ];
}

/** In doubt a file counts. `settings` is the text of the project's manifests and tool settings. */
export function unreadFiles(check: TunedCheck, commands: Command[], settings: string, site: Sources): string[] {
  if (commands.some(({ words }) => aboutDocuments.test(words.join(' ')))) return [];
  const kinds = new Set(commands.flatMap((command) => site.footprints.of(command)?.reads ?? []));
  if (kinds.size === 1 && kinds.has('code')) return [allDocuments, allImages];
  const readsDocuments =
    kinds.has('text') ||
    site.footprints.declares('documentTools', settings) ||
    codeMatches(namesDocuments, check, site);
  if (kinds.has('any')) return readsDocuments ? [] : ownDocuments(check, site);
  const readsImages = kinds.has('sources') && site.footprints.declares('importCheckers', settings);
  const images = kinds.has('text') ? `!**/*.{${pictures}}` : allImages;
  return [...(readsDocuments ? [] : [allDocuments]), ...(readsImages ? [] : [images])];
}
