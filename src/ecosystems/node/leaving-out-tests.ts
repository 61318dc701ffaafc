/** The arguments by which Vitest, Jest and Mocha leave out some test files, and keep what their settings leave out. */
import { posix } from 'node:path';
import picomatch from 'picomatch/posix';
import { foldersAbove } from '../../platform/paths.ts';
import { coverOf } from '../choosing/suites/exclusions.ts';
import type { SuiteParts, SuiteSigns } from '../choosing/suites/signs.ts';

/** The strings that a settings file gives these keys. Such a file is a program, which is never run here. */
export const valuesOf = (text: string, keys: string): string[] =>
  [...text.matchAll(new RegExp(`\\b(?:${keys})["']?: *(\\[(?:"[^"]*"|'[^']*'|[^\\]"'])*\\]|.*)`, 'g'))].flatMap(
    ([, list = '']) => [...list.matchAll(/["']([^"'\n]+)["']/g)].map(([, value = '']) => value),
  );

export const hasProjects = (settings: string): boolean => /\b(?:projects|workspace)(?:"?:|\s*[,}])/.test(settings);

/** Vite+ has Vitest as one of its commands. */
export const asRunner = (words: string[]): string[] =>
  words[0] === 'vp' && words[1] === 'test' ? ['vitest', ...words.slice(2)] : words;

type Runner = (text: string, args: string[], parts: SuiteParts) => string | undefined;

const globsOf = ({ unfit, fit }: SuiteParts): string[] =>
  coverOf(unfit, fit).map((path) => (unfit.includes(path) ? path : `"${path}/**"`));
const withFlags = (text: string, flag: string, values: string[]): string =>
  [text, ...values.map((value) => `${flag} ${value}`)].join(' ');

const takesValue = /^--(?:project|config|testPathIgnorePatterns)$/;

/** Two filters add up, so one can be given only to a command that has none. */
const withFilters = (text: string, args: string[], filters: string[]): string | undefined =>
  args.every((word, at) => word === 'run' || word.startsWith('-') || takesValue.test(args[at - 1] ?? ''))
    ? text.replace(/\b(?:(?:vitest|vp test)(?: run)?|jest)(?= |$)/, (start) => [start, ...filters].join(' '))
    : undefined;

/** Vitest looks for a filter in a file's path from the folder of its project, and shortens the filter likewise. */
function isFoundBy(filter: string, path: string, isProject: (folder: string) => boolean): boolean {
  const folders = foldersAbove(path).filter((folder) => isProject(folder) && filter.startsWith(`${folder}/`));
  const starts = [0, ...folders.map(({ length }) => length + 1)];
  return starts.some((at) => path.slice(at).toLowerCase().includes(filter.slice(at).toLowerCase()));
}

/** Projects do not inherit `--exclude`, so the other files are named. A folder above a project finds nothing in it. */
const vitestProjects: Runner = (text, args, { unfit, fit, settings }) => {
  if (!/\b(?:projects|workspace)"?: *\[/.test(settings.text)) return undefined;
  const projects = valuesOf(settings.text, 'projects|workspace|root|dir')
    .map((path) => posix.normalize(path).replace(/\/(?:vite[^/]*)?$/, ''))
    // A project that is written out in the list has the globs of its files there too.
    .filter((path) => !/\.[\w{][^/]*$/.test(path));
  const isProject = picomatch(projects.filter(Boolean));
  // With a slash, a project's own folder would find only the files in its subfolders.
  const filters = coverOf(fit, [...unfit, ...projects]).map((path) =>
    fit.includes(path) || isProject(path) ? path : `${path}/`,
  );
  const isExact = filters.every(
    (filter) => /^[\w@+./-]+$/.test(filter) && !unfit.some((path) => isFoundBy(filter, path, isProject)),
  );
  return isExact ? withFilters(text, args, filters) : undefined;
};

const vitest: Runner = (text, args, parts) => {
  const { unfit, fit, settings } = parts;
  if (hasProjects(settings.text)) return vitestProjects(text, args, parts);
  if (!/\b(?:root|dir)"?:|(?:^| )(?:--root|--dir|-r)\b/.test(`${settings.text} ${args.join(' ')}`))
    return withFlags(text, '--exclude', globsOf(parts));
  // Globs start at that folder, which the settings may compute.
  const names = new Set(unfit.map((path) => posix.basename(path)));
  const globs = [...names].map((name) => `"**/${name}"`);
  return fit.some((path) => names.has(posix.basename(path))) ? undefined : withFlags(text, '--exclude', globs);
};

/** Jest's patterns are regular expressions, which it tries on whole paths. */
const jest: Runner = (text, args, { unfit, fit, settings: { text: settings, ignored = [] } }) => {
  const paths = coverOf(unfit, fit);
  const pattern = (path: string, root = '.'): string =>
    posix.relative(`/${root}`, `/${path}`).replaceAll('+', '[+]') + (unfit.includes(path) ? '' : '/');
  // The flag takes the place of the setting, so it will do only where that can be read and repeated.
  const isComputed = /\.\.\.|\bnext\/jest\b|\b(?:testPathIgnorePatterns|rootDir)"?: *[^\s["']/.test(settings);
  // A filter is also tried on the path from a project's folder, which need not show the unfit part.
  if (isComputed || hasProjects(settings))
    return withFilters(text, args, [`"^(?=/|.:)(?!.*/(${paths.map((path) => pattern(path)).join('|')}))"`]);
  const line = args.join(' ');
  const folder = /(?:--config|-c)[= ](\S*\/)/.exec(line)?.[1] ?? '.';
  const root = /--rootDir[= ](\S+)/.exec(line)?.[1] ?? posix.join(folder, valuesOf(settings, 'rootDir')[0] ?? '.');
  const patterns = paths.map((path) => pattern(path, root));
  if (patterns.some((each) => /^(?:\/|\.\.)/.test(each))) return undefined;
  const all = [...(ignored.length > 0 ? ignored : ['/node_modules/']), ...patterns.map((each) => `<rootDir>/${each}`)];
  return [text, ...all.map((pattern) => `"--testPathIgnorePatterns=${pattern.replaceAll('\\\\', '\\')}"`)].join(' ');
};

/** Mocha compares with a file's name as it was given, which may start with `./`. */
const mocha: Runner = (text, args, parts) => {
  const globs = globsOf(parts);
  const isDotted = [...args, ...(parts.settings.included ?? [])].some((word) => word.startsWith('./'));
  return withFlags(text, '--ignore', [...globs, ...(isDotted ? globs.map((glob) => glob.replace(/^"?/, '$&./')) : [])]);
};

const runners: Record<string, Runner> = { vitest, jest, mocha };

export const withoutUnfit: SuiteSigns['without'] = (text, { words }, parts) => {
  const [runner = '', ...args] = asRunner(words);
  return runners[runner]?.(text, args, parts);
};
