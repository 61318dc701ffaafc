/** What shows that one of a crate's integration tests needs more than the code. */
import { posix } from 'node:path';
import { type SourceFiles, supportsTests } from '../choosing/source-files.ts';
import { maxExclusions } from '../choosing/suites/exclusions.ts';
import type { SuiteParts, SuiteSettings, SuiteSigns } from '../choosing/suites/signs.ts';
import { valuesOfFlag } from '../scripts.ts';
import { tableAt, textsIn, tomlTable } from '../tables.ts';
import { filtersOf } from './cargo-run.ts';
import { isRoot, manifestOf, Targets, targetSelector } from './targets.ts';
import { hidesTests, marksTest, unfitFunctionsIn } from './unfit-functions.ts';

type CargoSettings = SuiteSettings & { targets: Targets };
const targetsOf = (settings: SuiteSettings): Targets => (settings as CargoSettings).targets;

const testName = /(?<=#\[(?:\w+::)*\w*test\w*[\](][^{]*?\bfn )\w+/g;

const crateOf = (test: string, { sources }: SourceFiles): string[] =>
  sources.filter((path) => path.startsWith(manifestOf(test).replace(/Cargo\.toml$/, 'src/')));

/** A test's own file comes first. Its modules may lie in any folder below it. */
function modulesOf(test: string, files: SourceFiles): string[] {
  const folder = test.replace(isRoot(test) ? /\/\w+\.rs$/ : /(?:\/main)?\.rs$/, '/');
  return [...new Set([...files.reachedFrom([test]), ...files.sources.filter((path) => path.startsWith(folder))])];
}

/** Any file of a test target counts, since a macro may make its tests. */
const hasTests = (test: string, files: SourceFiles): boolean =>
  !isRoot(test) || crateOf(test, files).some((path) => files.has(marksTest, path));

/** A program without Cargo's harness need not know the flag. */
function knowsSkip(words: string[], files: SourceFiles): boolean {
  const kinds = words.includes('--all-targets') ? 'test|bench' : 'test';
  const lacksHarness = new RegExp(`^\\[\\[(?:${kinds})\\]\\](?:\\n(?!\\[).*)*?\\nharness *= *false`, 'm');
  return !files.all.some((path) => path.endsWith('Cargo.toml') && lacksHarness.test(files.code(path)));
}

const skipping = (text: string, names: string[]): string =>
  `${text}${text.includes(' -- ') ? '' : ' --'}${[...new Set(names)].map((name) => ` --skip ${name}`).join('')}`;

/** The names by which the tests of these files can be skipped, unless that would miss one or hit another. */
function namesToSkip(unfit: string[], { files }: SuiteParts, words: string[]): string[] | undefined {
  const own = unfit.flatMap((test) => files.reachedFrom([test]));
  const namesIn = (paths: string[]): string[] => paths.flatMap((path) => files.code(path).match(testName) ?? []);
  const names = [...new Set(namesIn(own))];
  const others = files.sources.filter((path) => !own.includes(path));
  // A name is looked for anywhere in the path of a test.
  const otherPaths = [...others, ...namesIn(others)].join('\n');
  const canSkip =
    names.length <= maxExclusions &&
    unfit.every((test) => !isRoot(test) && namesIn(files.reachedFrom([test])).length > 0) &&
    !own.some((path) => files.has(hidesTests, path)) &&
    !names.some((name) => otherPaths.includes(name)) &&
    knowsSkip(words, files);
  return canSkip ? names : undefined;
}

/**
 * Cargo has no flag against one test target. So its tests are skipped by name, or else the other targets are named.
 * A member with unfit unit tests is excluded.
 */
function withoutTests(text: string, words: string[], parts: SuiteParts): string | undefined {
  const { unfit, fit, settings } = parts;
  const targets = targetsOf(settings);
  const withFlags = (flags: string[], start = text): string =>
    start.replace(/ -- |$/, `${flags.map((flag) => ` ${flag}`).join('')}$&`);
  const isWorkspace = words.includes('--workspace') || words.includes('--all');
  const isLost = (manifest: string): boolean =>
    unfit.some((test) => isRoot(test) && manifestOf(test) === manifest) ||
    !fit.some((test) => manifestOf(test) === manifest);
  const touched = isWorkspace ? [...new Set(unfit.map(manifestOf))] : [];
  const inOthers = unfit.filter((test) => !isLost(manifestOf(test)));
  const integration = fit.filter((test) => !isRoot(test));
  const canBeListed = integration.length <= maxExclusions;
  // Without the list, naming targets would cost the integration tests of every member, which may be more than these members have.
  const isCheaper =
    !canBeListed && fit.filter((test) => touched.includes(manifestOf(test))).length < integration.length;
  const lost = isCheaper && !namesToSkip(inOthers, parts, words) ? touched : touched.filter(isLost);
  const members = lost.map((manifest) => tableAt(tomlTable(parts.files.code(manifest)), 'package').name);
  if (!members.every(Boolean)) return undefined;
  const excluded = members.map((name) => `--exclude ${name}`);
  const isKept = (test: string): boolean => !lost.includes(manifestOf(test));
  // A run of no test would pass whatever is broken.
  if (!fit.some((test) => isKept(test) && hasTests(test, parts.files))) return undefined;
  const rest = unfit.filter(isKept);
  if (rest.length === 0) return withFlags(excluded);
  const skips = namesToSkip(rest, parts, words);
  if (skips) return skipping(withFlags(excluded), skips);

  // The flag may be in a script that the text only starts.
  const plain = text.replace(/ --(?:tests|all-targets)(?= |$)/g, '');
  const keepsSelector = targetSelector.test(plain) || (plain === text && targetSelector.test(words.join(' ')));
  if (rest.some(isRoot) || keepsSelector) return undefined;
  // A name picks the tests of every member that has one like it.
  const shunned = rest.map((test) => targets.testIn(test)?.name);
  const names = integration
    .filter(isKept)
    .flatMap((test) => targets.nameForFlag(test, words) ?? [])
    .filter((name) => !shunned.includes(name) && (canBeListed || !isWorkspace));
  const roots = fit.filter(isKept).some((path) => path.endsWith('src/lib.rs')) ? '--lib --bins' : '--bins';
  return withFlags([...excluded, roots, ...new Set(names.map((name) => `--test ${name}`))], plain);
}

/** Nobody can read or keep up a long list of names, so that their files go instead. */
function withoutFunctions(text: string, words: string[], parts: SuiteParts): string | undefined {
  const names = parts.unfitFunctions.flatMap((each) => each.names);
  const { files } = parts;
  const keepsTest = (path: string): boolean =>
    !!files
      .code(path)
      .match(testName)
      ?.some((name) => !names.includes(name));
  if (names.length > 0 && !files.sources.some(keepsTest)) return undefined;
  const holders = names.length > 2 * maxExclusions ? parts.unfitFunctions.map(({ test }) => test) : [];
  const [unfit, fit] = [[...parts.unfit, ...holders], parts.fit.filter((test) => !holders.includes(test))];
  const rest = unfit.length > 0 ? withoutTests(text, words, { ...parts, unfit, fit }) : text;
  return rest && names.length > 0 && holders.length === 0 ? skipping(rest, names) : rest;
}

/** Whether a file is in a crate that lies in the workspace's folder but is no member, and that the command does not name. */
function isInOtherWorkspace(path: string, words: string[], read: (name: string) => string): boolean {
  const { exclude, members } = tableAt(tomlTable(read('Cargo.toml')), 'workspace');
  const folders = path.split('/').flatMap((_, at, parts) => parts.slice(0, at).join('/') || []);
  const isIn = (list: unknown): boolean => textsIn(list).some((each) => folders.includes(posix.join(each, '.')));
  const manifests = folders.map((folder) => read(`${folder}/Cargo.toml`)).filter(Boolean);
  const isApart = (isIn(exclude) && !isIn(members)) || manifests.some((text) => /^\[workspace[\].]/m.test(text));
  if (!isApart) return false;
  const names = manifests.map((text) => tableAt(tomlTable(text), 'package').name);
  const roots = valuesOfFlag(words, /^--manifest-path$/).map((each) => posix.dirname(posix.normalize(each)));
  return !isIn(roots) && !valuesOfFlag(words, /^(?:-p|--package)$/).some((name) => names.includes(name));
}

const lacksFeature = (code: string, options: string): boolean =>
  /#!\[cfg\(.*feature/.test(code) && !/^.*--(?:all-)?features/.test(options);

export const suite: SuiteSigns = {
  source: /\.rs$/,
  takesTasks: true,
  runsOffline: true,
  // In a file of the program, only its unit tests count.
  waitsForAnswer:
    /(?:^(?![\s\S]*#\[cfg\(test\)\])|#\[cfg\(test\)\])[\s\S]*(?:\.await\b|\bblock_on\(|\.(?:send|call)\(\)|connect\w*\(|\bblocking::)/,
  startsApplication: /\bCARGO_BIN_EXE_|\bcargo_bin\w*!?\(/,
  isTest: (path, { words }, settings) => targetsOf(settings).isBuiltBy(words, path),
  isOff: (code, options) => code.includes('#[ignore') || lacksFeature(code, options),
  imports: (code, path) =>
    [...code.matchAll(/^(?:pub )?mod (\w+);/gm)].map(([, name = '']) => posix.join('/', path, '..', name)),
  // A crate's root stands for its unit tests, which lie among the code. Any other test may use all of the crate.
  reach(test, files) {
    const crate = crateOf(test, files);
    if (!crate.includes(test)) return [...files.reachedFrom([test]), ...crate];
    return crate.filter((path) => supportsTests.test(path) || /#\[(?:cfg\(|\w+::)?test\b/.test(files.code(path)));
  },
  browser: /^ *(?:pub )?use (?:fantoccini|thirtyfour|headless_chrome|chromiumoxide)\b/m,
  unfitFunctionsOf(test, { command: { words }, files }, isRunBare) {
    if (words.includes('--doc') || words.includes('--no-run') || lacksFeature(files.code(test), words.join(' ')))
      return undefined;
    const need = unfitFunctionsIn(modulesOf(test, files), files, isRunBare);
    const names = need?.names?.filter((name) => !valuesOfFlag(words, /^--skip$/).some((each) => name.includes(each)));
    if (!need || names?.length === 0) return undefined;
    // A short name is a part of many others. To lose a test that only reads from a public address is not worth its file.
    const areTelling = isRoot(test) || names?.every((name) => name.includes('_'));
    const canSkip = need.kind === 'service' || (areTelling && knowsSkip(words, files));
    return { ...need, names: canSkip ? names : undefined };
  },
  database: { manifests: ['Cargo.toml'], driver: /postgres|mysql|mongodb|redis/ },
  settings(command, read): CargoSettings {
    const excludes = (path: string): boolean => isInOtherWorkspace(path, command.words, read);
    // The path of a declared test is no helper that the others load.
    const text = read('Cargo.toml').replace(/^path *=.*/gm, '');
    // A filter that is a file's name is mostly meant for its tests.
    return { text, included: filtersOf(command), excludes, targets: new Targets(read) };
  },
  without: (text, { words }, parts) => withoutFunctions(text, words, parts),
};
