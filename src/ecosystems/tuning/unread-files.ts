/** The documents and images that a check's tools do not read, as globs that take them out of its `inputs`. */
import { posix } from 'node:path';
import { isCode, namesDocuments, type ToolFootprint } from '../footprints.ts';
import type { TunedCheck } from './index.ts';
import type { Site } from './site.ts';

const pictures = 'png,jpg,jpeg,gif,webp,ico';
const allDocuments = '!**/*.{md,rst}';
const allImages = `!**/*.{${pictures},svg}`;
const maxSearchedFiles = 20_000;

/** Whether `init` has written this glob, and so may revise it. */
export const isUnreadGlob = (glob: string): boolean =>
  glob === allDocuments || (glob.startsWith('!') && (glob.includes(pictures) || /^!(?!\*\*)\S*\*\.md$/.test(glob)));

function codeMatches(pattern: RegExp, { cwd = '.', inputs }: TunedCheck, { files }: Site): boolean {
  // A project below the root that names nothing outside itself has only its own folder among its inputs.
  const staysInside = cwd !== '.' && inputs?.every((glob) => glob === `${cwd}/**` || !glob.includes('*'));
  const paths = files.paths().filter((path) => isCode(path) && (!staysInside || path.startsWith(`${cwd}/`)));
  return paths.length > maxSearchedFiles || paths.some((path) => pattern.test(files.read(path)));
}

/**
 * For a build or tests, only the places where a project keeps what it writes about itself. Markdown anywhere else may be
 * content or a fixture, today or later.
 */
function ownDocuments(check: TunedCheck, site: Site): string[] {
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
    ...folders.map((folder) => `!${posix.join(folder, '*.md')}`),
    ...(docsAreRead ? [] : [`!${docs}/**/*.{md,${pictures},svg}`]),
  ];
}

/** In doubt a file counts. `settings` is the text of the project's manifests and tool settings. */
export function unreadFiles(check: TunedCheck, tools: ToolFootprint[], settings: string, site: Site): string[] {
  const kinds = new Set(tools.map(({ reads }) => reads));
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
