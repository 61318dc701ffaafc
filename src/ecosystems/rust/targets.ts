/** Which of a workspace's test targets a call of Cargo builds. A crate's root stands for its unit tests. */
import { posix } from 'node:path';
import { foldersAbove } from '../../platform/paths.ts';
import { valuesOfFlag } from '../scripts.ts';
import { type Table, tableAt, tablesIn, textsIn, tomlTable } from '../tables.ts';

/** Takes a path from the command's folder. */
type Read = (name: string) => string;

export const targetSelector = / --(?:lib|bins?|tests?|examples?|bench(?:es)?|all-targets|doc)(?![\w-])/;

export const isRoot = (path: string): boolean => /(?:^|\/)src\/(?:lib|main)\.rs$/.test(path);
export const manifestOf = (test: string): string => test.replace(/^(.*\/)?(?:src|tests)\/.*/, '$1Cargo.toml');

export class Targets {
  private readonly read: Read;
  private readonly manifests = new Map<string, Table>();

  constructor(read: Read) {
    this.read = read;
  }

  private manifest(path: string): Table {
    if (!this.manifests.has(path)) this.manifests.set(path, tomlTable(this.read(path)));
    return this.manifests.get(path) as Table;
  }

  /** A folder named `tests` among a crate's sources holds unit tests, and has no manifest beside it. */
  private ownerOf(test: string): string {
    const above = foldersAbove(posix.dirname(test)).map((folder) => posix.join(folder, 'Cargo.toml'));
    return above.sort((a, b) => b.length - a.length).find((path) => this.read(path)) ?? manifestOf(test);
  }

  private packageOf(test: string): Table {
    return tableAt(this.manifest(this.ownerOf(test)), 'package');
  }

  /** The integration test that starts in a file, as its manifest declares it or as Cargo finds it. */
  testIn(path: string): Table | undefined {
    if (isRoot(path) || !/(?:^|\/)tests\//.test(path)) return undefined;
    const manifest = manifestOf(path);
    const name = /(?:^|\/)tests\/([^/]+?)(?:\/main)?\.rs$/.exec(path)?.[1];
    const declared = tablesIn(this.manifest(manifest).test).find((each) =>
      each.path ? posix.join(manifest, '..', String(each.path)) === path : name && each.name === name,
    );
    return declared ?? (name ? { name, isFound: true } : undefined);
  }

  /** Nothing where Cargo could fail on the name: the test is not found, is switched off, or lacks a feature. */
  nameForFlag(path: string, words: string[]): string | undefined {
    const test = this.testIn(path);
    const { name, autotests } = this.packageOf(path);
    if (
      !test ||
      this.ownerOf(path) !== manifestOf(path) ||
      test.test === false ||
      (test.isFound && autotests === false)
    )
      return undefined;
    if (test['required-features'] && !words.includes('--all-features')) return undefined;
    const isInPackage = name !== undefined || manifestOf(path) === 'Cargo.toml';
    return isInPackage && /^[\w-]+$/.test(String(test.name)) ? String(test.name) : undefined;
  }

  isBuiltBy(words: string[], path: string): boolean {
    const own = words.includes('--') ? words.slice(0, words.indexOf('--')) : words;
    return (isRoot(path) || this.testIn(path) !== undefined) && this.hasTarget(own, path) && this.hasPackage(own, path);
  }

  private hasTarget(words: string[], path: string): boolean {
    const has = (flag: RegExp): boolean => words.some((word) => flag.test(word));
    if (!targetSelector.test(words.join(' ')) || has(/^--(?:tests|all-targets)$/)) return true;
    if (!isRoot(path) && path.startsWith(posix.join(this.ownerOf(path), '../src/')))
      return has(/^--(?:lib|bins?)(?:=|$)/);
    if (!isRoot(path)) return isNamed(this.testIn(path)?.name, valuesOfFlag(words, /^--test$/));
    // Either root stands for all of `src`. The examples in its documentation may need what its unit tests do.
    return has(/^--(?:bins?(?:=|$)|benches$)/) || (path.endsWith('lib.rs') && has(/^--(?:lib|doc)$/));
  }

  private hasPackage(words: string[], path: string): boolean {
    const { name } = this.packageOf(path);
    if (words.includes('--workspace') || words.includes('--all'))
      return !valuesOfFlag(words, /^--exclude$/).includes(String(name));
    const named = valuesOfFlag(words, /^(?:-p|--package)$/);
    if (named.length > 0) return isNamed(name, named);
    const start = posix.normalize(valuesOfFlag(words, /^--manifest-path$/)[0] ?? 'Cargo.toml');
    const { package: own, workspace } = this.manifest(start);
    const usual = textsIn(tableAt(workspace)['default-members']);
    if (usual.length > 0)
      return usual.some(
        (each) => each.includes('*') || posix.join(start, '..', each, 'Cargo.toml') === this.ownerOf(path),
      );
    return !own || this.ownerOf(path) === start;
  }
}

/** A glob or a variable may stand for any name. */
const isNamed = (name: unknown, names: string[]): boolean => names.some((each) => each === name || /[^\w-]/.test(each));
