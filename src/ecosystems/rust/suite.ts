/** What shows that one of a crate's integration tests needs more than the code. */
import { posix } from 'node:path';
import { supportsTests } from '../choosing/source-files.ts';
import { maxExclusions } from '../choosing/suites/exclusions.ts';
import type { SuiteParts, SuiteSigns } from '../choosing/suites/signs.ts';
import { valuesOfFlag } from '../scripts.ts';
import { tableAt, textsIn, tomlTable } from '../tables.ts';
import { withoutLiveTests } from './live-tests.ts';

const isRoot = (path: string): boolean => /(?:^|\/)src\/(?:lib|main)\.rs$/.test(path);
const manifestOf = (test: string): string => test.replace(/(?:src|tests)\/[^/]+(?:\/main\.rs)?$/, 'Cargo.toml');
const testName = /(?<=#\[(?:\w+::)*\w*test\w*[\](][^{]*?\bfn )\w+/g;

/** The names by which the tests of these files can be skipped, unless that would miss one or hit another. */
function namesToSkip(unfit: string[], { files }: SuiteParts, words: string[]): string[] | undefined {
  const own = unfit.flatMap((test) => files.reachedFrom([test]));
  const namesIn = (paths: string[]): string[] => paths.flatMap((path) => files.code(path).match(testName) ?? []);
  const names = [...new Set(namesIn(own))];
  const others = files.sources.filter((path) => !own.includes(path));
  // A name is looked for anywhere in the path of a test.
  const otherPaths = [...others, ...namesIn(others)].join('\n');
  // A macro may make tests, and a program without Cargo's harness need not know the flag.
  const hidesTests = (path: string): boolean => /^[\w:]+! ?[({]|#\[(?:ctor|path)\b/m.test(files.code(path));
  const kinds = words.includes('--all-targets') ? 'test|bench' : 'test';
  const lacksHarness = new RegExp(`^\\[\\[(?:${kinds})\\]\\](?:\\n(?!\\[).*)*?\\nharness *= *false`, 'm');
  const canSkip =
    names.length <= maxExclusions &&
    unfit.every((test) => !isRoot(test) && namesIn(files.reachedFrom([test])).length > 0) &&
    !own.some(hidesTests) &&
    !names.some((name) => otherPaths.includes(name)) &&
    !files.all.some((path) => path.endsWith('Cargo.toml') && lacksHarness.test(files.code(path)));
  return canSkip ? names : undefined;
}

/** Cargo has no flag against one test target. So its tests are skipped by name, and a member with unfit unit tests is excluded. */
function withoutTests(text: string, words: string[], parts: SuiteParts): string | undefined {
  const { unfit, fit, settings, files } = parts;
  const withFlags = (flags: string[]): string =>
    text.replace(/ -- |$/, `${flags.map((flag) => ` ${flag}`).join('')}$&`);
  const isWorkspace = words.includes('--workspace') || words.includes('--all');
  const isLost = (manifest: string): boolean =>
    unfit.some((test) => isRoot(test) && manifestOf(test) === manifest) ||
    !fit.some((test) => manifestOf(test) === manifest);
  const touched = isWorkspace ? [...new Set(unfit.map(manifestOf))] : [];
  const inOthers = unfit.filter((test) => !isLost(manifestOf(test)));
  // Naming targets would cost the integration tests of every member, which may be more than these members have.
  const inTouched = fit.filter((test) => touched.includes(manifestOf(test)));
  const isCheaper = inTouched.length < fit.filter((test) => !isRoot(test)).length;
  const lost = isCheaper && !namesToSkip(inOthers, parts, words) ? touched : touched.filter(isLost);
  const members = lost.map((manifest) => tableAt(tomlTable(files.code(manifest)), 'package').name);
  if (!members.every(Boolean)) return undefined;
  const excluded = members.map((name) => `--exclude ${name}`);
  const rest = unfit.filter((test) => !lost.includes(manifestOf(test)));
  if (rest.length === 0) return withFlags(excluded);
  const skips = namesToSkip(rest, parts, words)?.map((name) => `--skip ${name}`);
  if (skips) return `${withFlags(excluded)}${text.includes(' -- ') ? '' : ' --'} ${skips.join(' ')}`;

  if (rest.some(isRoot) || words.some((word) => /^--(?:all-targets|tests?)$/.test(word))) return undefined;
  const targets = fit.some((path) => path.endsWith('src/lib.rs')) ? '--lib --bins' : '--bins';
  // Cargo fails on a named test that is declared under another name, or whose features are off.
  const own = /\[\[test\]\]|autotests|\[workspace/.test(settings.text)
    ? []
    : fit.flatMap((path) => /^tests\/([\w-]+)(?:\/main)?\.rs$/.exec(path)?.[1] ?? []);
  return withFlags([...excluded, targets, ...own.map((name) => `--test ${name}`)]);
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

export const suite: SuiteSigns = {
  sparing: withoutLiveTests,
  source: /\.rs$/,
  isTest: (path) => /(?:^|\/)(?:tests\/[^/]+(?:\/main)?|src\/(?:lib|main))\.rs$/.test(path),
  isOff: (code, options) =>
    code.includes('#[ignore') || (/#!\[cfg\(.*feature/.test(code) && !/^.*--(?:all-)?features/.test(options)),
  imports: (code, path) =>
    [...code.matchAll(/^(?:pub )?mod (\w+);/gm)].map(([, name = '']) => posix.join('/', path, '..', name)),
  // A crate's root stands for its unit tests, which lie among the code. Any other test may use all of the crate.
  reach(test, files) {
    const crate = files.sources.filter((path) =>
      path.startsWith(test.replace(/(?:src|tests)\/[^/]+(?:\/main\.rs)?$/, 'src/')),
    );
    if (!crate.includes(test)) return [...files.reachedFrom([test]), ...crate];
    return crate.filter((path) => supportsTests.test(path) || /#\[(?:cfg\(|\w+::)?test\b/.test(files.code(path)));
  },
  browser: /^ *(?:pub )?use (?:fantoccini|thirtyfour|headless_chrome|chromiumoxide)\b/m,
  containers: /^ *(?:pub )?use testcontainers|\btestcontainers\w*::/m,
  database: { manifests: ['Cargo.toml'], driver: /postgres|mysql|mongodb|redis/ },
  settings({ words }, read) {
    const text = read('Cargo.toml');
    const namesMembers = words.some((word) => /^(?:-p|--(?:package|workspace|all|manifest-path))(?:=|$)/.test(word));
    const isRootAlone = text.includes('[package]') && !text.includes('default-members') && !namesMembers;
    const excludes = (path: string): boolean => isInOtherWorkspace(path, words, read);
    return { text, included: isRootAlone ? ['src/**', 'tests/**'] : undefined, excludes };
  },
  without: (text, { words }, parts) => withoutTests(text, words, parts),
};
