/** The arguments by which the test runners leave out some test files, and keep what their settings leave out. */
import { posix } from 'node:path';
import picomatch from 'picomatch/posix';
import { foldersAbove } from '../../platform/paths.ts';
import { coverOf, exclusionsOf, isFolderForMore, maxExclusions } from '../choosing/suites/exclusions.ts';
import type { SuiteParts, SuiteSigns } from '../choosing/suites/signs.ts';
import { japa, oneOf } from './programs.ts';

/** The strings that a settings file gives these keys. Such a file is a program, which is never run here. */
export const valuesOf = (text: string, keys: string): string[] =>
  [...text.matchAll(new RegExp(`\\b(?:${keys})["']?: *(\\[(?:"[^"]*"|'[^']*'|[^\\]"'])*\\]|.*)`, 'g'))].flatMap(
    ([, list = '']) =>
      [...list.matchAll(/["']([^"'\n]+)["']|`([^`$\n]+)`/g)].map(([, value, plain = '']) => value ?? plain),
  );

export const hasProjects = (settings: string): boolean => /\b(?:projects|workspace)(?:"?:|\s*[,}])/.test(settings);

const listsProjects = /\b(?:projects|workspace)"?: *\[/;

/** The commands that hand their arguments to a runner. */
const fronts = Object.entries({
  vitest: 'vp test',
  jest: '(?:react-scripts|react-app-rewired|craco) test',
  mocha: '_mocha|ts-mocha',
  japa,
}).map(([runner, front]) => ({ runner, front: oneOf([front]) }));

export function asRunner(words: string[]): string[] {
  const line = words.join(' ');
  const { runner, front } = fronts.find(({ front }) => front.test(line)) ?? {};
  return runner ? [runner, ...words.slice(front?.exec(line)?.[0].split(' ').length)] : words;
}

type Runner = (text: string, args: string[], parts: SuiteParts) => string | undefined;

/** A shell, a glob or a regular expression may take these for something else. */
const oddCharacter = /[^\w@+./-]/g;
const asGlob = (path: string): string => path.replace(oddCharacter, '?');
const inQuotes = (glob: string): string => (/[*?]/.test(glob) ? `"${glob}"` : glob);

const globsOf = ({ unfit, fit, settings }: SuiteParts): string[] =>
  exclusionsOf(unfit, fit, settings.endToEnd).map((path) =>
    inQuotes(asGlob(path) + (unfit.includes(path) ? '' : '/**')),
  );
const withFlags = (text: string, flag: string, values: string[]): string =>
  [text, ...values.map((value) => `${flag} ${value}`)].join(' ');

const takesValue = /^--(?:project|config|testPathIgnorePatterns|timeout|preload|path-ignore-patterns)$/;

/** Two filters add up, so one can be given only to a command that has none. */
const withFilters = (text: string, args: string[], filters: string[]): string | undefined =>
  args.every((word, at) => /^(?:run|test)$/.test(word) || word.startsWith('-') || takesValue.test(args[at - 1] ?? ''))
    ? text.replace(
        /\b(?:(?:vitest|vp test)(?: run)?|jest|(?:bun|react-scripts|react-app-rewired|craco) test|ace(?:\.js)? test)(?= |$)/,
        (start) => [start, ...filters].join(' '),
      )
    : undefined;

/** Vitest looks for a filter in a file's path from the folder of its project, and shortens the filter likewise. */
function isFoundBy(filter: string, path: string, isProject: (folder: string) => boolean): boolean {
  const folders = foldersAbove(path).filter((folder) => isProject(folder) && filter.startsWith(`${folder}/`));
  const starts = [0, ...folders.map(({ length }) => length + 1)];
  return starts.some((at) => path.slice(at).toLowerCase().includes(filter.slice(at).toLowerCase()));
}

/**
 * For a runner that can only be told which files to run. Git lists them anew each time, so that later tests run too.
 * One is named in any case, since no filter at all would stand for every file. The shell would split a name
 * at a space, but it finds the whole name again for a `?` in that place.
 */
function filtersFor({ unfit, fit }: SuiteParts, projects: string[] = []): string[] | undefined {
  const isProject = picomatch(projects);
  const isExact = (filter: string): boolean => !unfit.some((path) => isFoundBy(filter, path, isProject));
  const isPlain = (filter: string): boolean => /^[\w@+./-]+$/.test(filter);
  const endings = fit.map((path) => /[._](?:test|spec)\./.exec(path)?.[0]);
  const first = fit.find(isPlain);
  if (process.platform !== 'win32' && first && !endings.includes(undefined) && fit.every(isExact)) {
    const wanted = ['"*[._]test.*"', '"*[._]spec.*"'];
    const unwanted = exclusionsOf(unfit, fit).map((path) => `":!${asGlob(path)}"`);
    const list = `git -c core.quotePath=false ls-files -co --exclude-standard ${[...wanted, ...unwanted].join(' ')}`;
    return [first, `$(${list} | tr " " "?")`];
  }
  // With a slash, a project's own folder would find only the files in its subfolders. A folder above it finds nothing.
  const filters = coverOf(fit, [...unfit, ...projects]).map((path) =>
    fit.includes(path) || isProject(path) ? path : `${path}/`,
  );
  return filters.every((filter) => isPlain(filter) && isExact(filter)) ? filters : undefined;
}

const vitestProjects: Runner = (text, args, parts) => {
  if (!listsProjects.test(parts.settings.text)) return undefined;
  const projects = valuesOf(parts.settings.text, 'projects|workspace|root|dir')
    .map((path) => posix.normalize(path).replace(/\/(?:vite[^/]*)?$/, ''))
    // A project that is written out in the list has the globs of its files there too.
    .filter((path) => path && !/\.[\w{][^/]*$/.test(path));
  const filters = filtersFor(parts, projects);
  return filters && withFilters(text, args, filters);
};

export const withoutSideBlocks = (settings: string): string =>
  settings.replace(/\b(?:coverage|optimizeDeps|typecheck|benchmark): *\{(?:[^{}]|\{[^{}]*\})*\}/g, '');

/** An `exclude`, or settings from elsewhere that may have one. */
const mayExclude = /\bexclude\b|from ['"](?:\.|(?!vite(?:st|-plus)?[/-])[^'"]*(?:config|preset))|\bextends: *['"]/;

/** Vitest does not hand `--exclude` on to projects. It adds to the default list, which they share unless one is set. */
function sharesExclusions({ unfit, files, settings }: SuiteParts): boolean {
  const folders = new Set(unfit.flatMap(foldersAbove));
  const own = files.sources.filter((path) => folders.has(posix.dirname(path)) && /(?:^|\/)vite[^/]*$/.test(path));
  return (
    listsProjects.test(settings.text) &&
    ![settings.text, ...own.map((path) => withoutSideBlocks(files.code(path)))].some((text) => mayExclude.test(text))
  );
}

/** Globs start at the folder of a project, or at one that the settings may compute, so these go by the end of a path. */
function globsFromAnywhere({ unfit, fit }: SuiteParts): string[] | undefined {
  const names = new Set(unfit.map((path) => posix.basename(path)));
  if (fit.some((path) => names.has(posix.basename(path)))) return undefined;
  const folders = exclusionsOf(unfit, fit)
    .filter((path) => !unfit.includes(path))
    .map((path) => posix.basename(path))
    .filter((name) => isFolderForMore(name) && !fit.some((path) => `/${path}`.includes(`/${name}/`)));
  return [...new Set([...[...names].map(asGlob), ...folders.map((name) => `${asGlob(name)}/**`)])].map(
    (end) => `"**/${end}"`,
  );
}

const vitest: Runner = (text, args, parts) => {
  const { text: settings } = parts.settings;
  const isMoved = /\b(?:root|dir)"?:|(?:^| )(?:--root|--dir|-r)\b/.test(`${settings} ${args.join(' ')}`);
  if (!hasProjects(settings) && !isMoved) return withFlags(text, '--exclude', globsOf(parts));
  const globs = globsFromAnywhere(parts);
  const isHandedOn = globs && globs.length <= maxExclusions && sharesExclusions(parts);
  if (hasProjects(settings) && !isHandedOn) return vitestProjects(text, args, parts);
  return globs && withFlags(text, '--exclude', globs);
};

/** Jest's patterns are regular expressions, which it tries on whole paths. */
const jest: Runner = (text, args, { unfit, fit, settings: { text: settings, ignored = [], endToEnd } }) => {
  const paths = exclusionsOf(unfit, fit, endToEnd);
  const pattern = (path: string, root = '.'): string =>
    posix.relative(`/${root}`, `/${path}`).replace(oddCharacter, '.').replaceAll('+', '[+]') +
    (unfit.includes(path) ? '' : '/');
  // The flag takes the place of the setting, so it will do only where that can be read and repeated.
  const isComputed = /\.\.\.|\bnext\/jest\b|\b(?:testPathIgnorePatterns|rootDir)"?: *[^\s["']/.test(settings);
  // A filter is also tried on the path from a project's folder, which need not show the unfit part.
  if (isComputed || hasProjects(settings)) {
    // The repository itself may lie in a folder with a name such as `app`, so that alone is no pattern.
    const entriesOf = (folder: string): string[] =>
      unfit.flatMap((test) => (test.startsWith(`${folder}/`) ? test.split('/', 2).join('/') : []));
    const longer = paths.flatMap((path) =>
      path.includes('/') || unfit.includes(path) || isFolderForMore(path) ? path : entriesOf(path),
    );
    return withFilters(text, args, [
      `"^(?=/|.:)(?!.*/(${[...new Set(longer)].map((path) => pattern(path)).join('|')}))"`,
    ]);
  }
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

const oldNode = /^v?(?:1\d|20)\b|"node": *"\D*(?:1\d|20)\b/m;

/** Node's runner has no flag for this. From version 21 on it reads globs itself, and one of those can leave out names. */
const nodeRunner: Runner = (text, _, { unfit, fit, named, files }) => {
  const isOld = ['.nvmrc', '.node-version', 'package.json'].some((name) => oldNode.test(files.code(name)));
  const without = (word: string, isQuoted: boolean): string | undefined => {
    // A shell takes two stars for one.
    const inShell = word.replaceAll('**', '*');
    const glob =
      !isQuoted && [...unfit, ...fit].some((path) => picomatch(posix.normalize(inShell))(path)) ? inShell : word;
    const [out, kept] = [unfit, fit].map((paths) => paths.filter((path) => picomatch(posix.normalize(glob))(path))) as [
      string[],
      string[],
    ];
    if (!word.includes('*') && out.length + kept.length === 0) return undefined;
    if (out.length === 0) return isQuoted ? `"${word}"` : word;
    if (kept.length === 0) return '';
    const [, folder, end] = /^(.*\/|)\*([\w.-]+)$/.exec(glob) ?? [];
    if (!end || out.some((path) => path !== asGlob(path))) return undefined;
    if (isOld && !isQuoted) return `$(ls ${glob} | grep -vF ${out.map((path) => `-e ${path}`).join(' ')})`;
    const names = [...new Set(out.map((path) => posix.basename(path, end)))];
    return kept.some((path) => names.includes(posix.basename(path, end)))
      ? undefined
      : `"${folder}!(${names.join('|')})${end}"`;
  };
  if (named.length === 0) {
    const [end, ...otherEnds] = new Set([...unfit, ...fit].map((path) => /\.test\.\w+$/.exec(path)?.[0]));
    const glob = end && otherEnds.length === 0 && !isOld && without(`**/*${end}`, true);
    return glob ? `${text} ${glob}` : undefined;
  }
  const words = text.split(' ').map((word) => {
    const plain = word.replace(/^(["'])(.*)\1$/, '$2');
    return named.includes(plain) ? without(plain, plain !== word) : word;
  });
  const isSpelledOut = named.every((word) => text.split(/[ "']/).includes(word));
  const hasTests = words.some((word, at) => word && named.includes(text.split(' ')[at]?.replace(/["']/g, '') ?? ''));
  return isSpelledOut && hasTests && !words.includes(undefined) ? words.filter(Boolean).join(' ') : undefined;
};

/** Bun's flag for this is recent, and an older Bun passes over it without a word. */
const bun: Runner = (text, args, parts) => {
  const filters = filtersFor(parts);
  return filters && withFilters(text, args, filters);
};

/** Japa's suites are named for their folders. */
const japaSuites: Runner = (text, args, { unfit, fit }) => {
  const suiteOf = (path: string): string[] => /^tests\/(\w+)\//.exec(path)?.slice(1) ?? [];
  const kept = [...new Set(fit.flatMap(suiteOf))].filter((name) => !unfit.flatMap(suiteOf).includes(name));
  return kept.length > 0 && unfit.every((path) => suiteOf(path)[0]) ? withFilters(text, args, kept) : undefined;
};

const runners: Record<string, Runner> = {
  vitest,
  jest,
  mocha,
  bun,
  japa: japaSuites,
  node: nodeRunner,
  tsx: nodeRunner,
};

export const withoutUnfit: SuiteSigns['without'] = (text, { words }, parts) => {
  const [runner = '', ...args] = asRunner(words);
  return runners[runner]?.(text, args, parts);
};
