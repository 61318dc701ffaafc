/** The packages of a project, in any ecosystem, and how they depend on one another. */
import { posix } from 'node:path';
import { ecosystems } from './registry.ts';

export interface Package {
  name: string;
  /** Relative to the root, with forward slashes. */
  dir: string;
  /** The `dir` of each package that it depends on directly. */
  dependsOn: string[];
  /** Unknown when its manifest does not parse. */
  scripts?: Record<string, string>;
}

export interface PackageSupport {
  /** Without the root itself; none when the project is no workspace. */
  findPackages(root: string): Package[];
  /** The name of the package script that a command line runs, if that is all it does. */
  scriptRunBy?(command: string): string | undefined;
  /** The script that a command certainly needs, if none of these absolute folders defines it. */
  missingScript?(words: string[], folders: string[]): MissingScript | undefined;
}

export interface MissingScript {
  name: string;
  /** The name of the file that should define it. */
  file: string;
}

/** No method takes longer than one pass over the packages and their dependencies. */
export class Workspace {
  /** Each comes after those that it depends on, unless they depend on one another in a circle. */
  readonly packages: readonly Package[];
  private readonly supports: readonly PackageSupport[];
  private readonly byDir: Map<string, Package>;
  private readonly byName: Map<string, Package>;
  private readonly dependents = new Map<string, Package[]>();

  constructor(packages: readonly Package[], supports: readonly PackageSupport[] = []) {
    this.supports = supports;
    this.byDir = new Map(packages.map((each) => [each.dir, each]));
    this.byName = new Map(packages.toReversed().map((each) => [each.name, each]));
    for (const { dir } of packages) this.dependents.set(dir, []);
    for (const each of packages) for (const dir of each.dependsOn) this.dependents.get(dir)?.push(each);
    this.packages = this.withDependencies(packages);
  }

  /** The packages that this one depends on directly. */
  dependenciesOf({ dependsOn }: Package): Package[] {
    return dependsOn.flatMap((dir) => this.byDir.get(dir) ?? []);
  }

  /** These packages and all that they depend on, each after its own dependencies. */
  withDependencies(packages: Iterable<Package>): Package[] {
    const [seen, ordered]: [Set<Package>, Package[]] = [new Set(), []];
    const visit = (each: Package): void => {
      if (seen.has(each)) return;
      seen.add(each);
      for (const dependency of this.dependenciesOf(each)) visit(dependency);
      ordered.push(each);
    };
    for (const each of packages) visit(each);
    return ordered;
  }

  /** These packages and all that depend on them, directly or not: those that a change in them affects. */
  withDependents(packages: Iterable<Package>): Set<Package> {
    const reached = new Set(packages);
    for (const { dir } of reached) for (const dependent of this.dependents.get(dir) ?? []) reached.add(dependent);
    return reached;
  }

  /** The packages in whose folders a file lies, innermost first. None for a file of the root. */
  containing(path: string): Package[] {
    const dir = posix.dirname(path);
    if (dir === path) return [];
    const own = this.byDir.get(dir);
    return own ? [own, ...this.containing(dir)] : this.containing(dir);
  }

  /** A runner's output names a package by its name, by its folder, or by "..." and the end of a long folder. */
  named(label: string): Package | undefined {
    const exact = this.byName.get(label) ?? this.byDir.get(label);
    if (exact || !label.startsWith('...')) return exact;
    return this.packages.find(({ dir }) => dir.endsWith(label.slice(3)));
  }

  /** The packages in which a command can run. One such as `pnpm test` needs that script, if any package has it. */
  ableToRun(command: string): readonly Package[] {
    const script = this.supports.map((support) => support.scriptRunBy?.(command)).find(Boolean);
    const has = ({ scripts = {} }: Package): boolean => script !== undefined && Object.hasOwn(scripts, script);
    return this.packages.some(has) ? this.packages.filter((each) => !each.scripts || has(each)) : this.packages;
  }

  /** The script that a simple command certainly needs, if none of these absolute folders defines it. */
  missingScript(words: string[], folders: string[]): MissingScript | undefined {
    return this.supports.map((support) => support.missingScript?.(words, folders)).find(Boolean);
  }
}

/** Loads a globbing library, a YAML parser and the shell parser, so ask only when the packages are needed. */
export async function readWorkspace(root: string): Promise<Workspace> {
  const supports = await Promise.all(ecosystems.flatMap(({ packages }) => packages?.() ?? []));
  return new Workspace(
    supports.flatMap((support) => support.findPackages(root)),
    supports,
  );
}
