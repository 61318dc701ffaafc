/** Which parts of a project's code a set of features compiles. */
import { posix } from 'node:path';
import type { ProjectFiles } from '../project-files.ts';
import { tableAt, textsIn, tomlTable } from '../tables.ts';
import type { CargoRun } from './cargo-run.ts';

/** `not(feature = "a")` or `not(any(feature = "a", …))`, up to the first closing bracket. */
const negation = /\bnot\([^)]*/g;
const featureName = /(?<=feature *= *")[^"]+/g;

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
