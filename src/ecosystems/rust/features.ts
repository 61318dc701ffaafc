/** Which parts of a project's code a set of features compiles. */
import { posix } from 'node:path';
import type { ProjectFiles } from '../project-files.ts';
import { tableAt, textsIn, tomlTable } from '../tables.ts';
import type { CargoRun } from './cargo-run.ts';

/** `not(feature = "a")` or `not(any(feature = "a", …))`, up to the first closing bracket. */
const negation = /\bnot\([^)]*/g;
const featureName = /(?<=feature *= *")[^"]+/g;

const publicModule = /^((?:#\[.*\n)*)pub mod \w+/gm;

/** For a library whose modules nearly all wait for a feature that is off by default: those features. */
export function featuresOfModules(files: ProjectFiles): string[] {
  const hasOwnPackage = /^\[package\]/m.test(files.read('Cargo.toml'));
  const libraries = files.paths().filter((path) => /(?:^|\/)src\/lib\.rs$/.test(path));
  const [library, ...others] = hasOwnPackage ? ['src/lib.rs'] : libraries;
  const code = library && others.length === 0 ? files.read(library) : '';
  // Some features exclude each other, or need the nightly toolchain.
  if (!library || /compile_error!\(.*\b(?:both|exclusive|together|only one)|, feature\((?!doc_)/is.test(code))
    return [];
  const declared = tableAt(tomlTable(files.read(library.replace(/src\/lib\.rs$/, 'Cargo.toml'))), 'features');
  const gates = [...code.matchAll(publicModule)].map(([, above = '']) => /\[cfg\(feature = "(.+?)"/.exec(above)?.[1]);
  // One that brings a dependency may need a library of the system.
  const plain = gates.flatMap((name = '') =>
    textsIn(declared[name]).every((each) => each in declared) && name in declared ? name : [],
  );
  return textsIn(declared.default).length === 0 && plain.length > gates.length / 2 ? [...new Set(plain)] : [];
}

/** The features of a workspace's crates are told apart by name alone. */
export class Features {
  /** Each feature with those that it switches on. */
  private readonly table = new Map<string, string[]>();
  /** Those for whose absence there is code. */
  private readonly negated: string[];

  /** `runs` may name features that no manifest here declares. */
  constructor(files: ProjectFiles, runs: CargoRun[]) {
    const add = (name: string, others: string[] = []): unknown =>
      this.table.set(name, [...(this.table.get(name) ?? []), ...others]);
    const textsOf = (isWanted: (path: string) => boolean): string[] =>
      files
        .paths()
        .filter(isWanted)
        .map((path) => files.read(path));
    for (const manifest of textsOf((path) => posix.basename(path) === 'Cargo.toml').map(tomlTable)) {
      const declared = Object.entries(tableAt(manifest, 'features'));
      for (const [name, others] of declared) add(name, textsIn(others));
      // An optional dependency is a feature too, unless one names it with `dep:`.
      for (const [name, entry] of Object.entries(tableAt(manifest, 'dependencies')))
        if (tableAt(entry).optional && !declared.flat(2).includes(`dep:${name}`)) add(name);
    }
    for (const { features } of runs) for (const name of features === 'all' ? [] : features) add(name);
    const code = textsOf((path) => path.endsWith('.rs')).join('\n');
    this.negated = (code.match(negation) ?? []).flatMap((condition) => condition.match(featureName) ?? []);
  }

  /** `a` stands for the code that needs that feature, `!a` for that which needs its absence, and `` for the rest. */
  partsOf(features: CargoRun['features']): string[] {
    const enabled = new Set(features === 'all' ? this.table.keys() : features);
    // `a/b` switches on the dependency `a`.
    for (const name of enabled) for (const other of this.table.get(name) ?? []) enabled.add(other.replace(/\/.*/, ''));
    const present = [...enabled].filter((name) => name !== 'default' && this.table.has(name));
    const absent = this.negated.filter((name) => !enabled.has(name)).map((name) => `!${name}`);
    return [...new Set(['', ...present, ...absent])];
  }
}
