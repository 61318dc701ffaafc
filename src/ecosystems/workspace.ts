/** The packages of a project, in any ecosystem, and how they depend on one another. */
import { join, posix } from 'node:path';
import { ecosystems } from './registry.ts';

export interface Package {
  name: string;
  /** Relative to the root, with forward slashes. */
  dir: string;
  /** The `dir` of each package that it depends on directly. */
  dependsOn: string[];
  /** The names of the dependencies in its manifest. */
  declares?: string[];
  /** Unknown when its manifest does not parse. */
  scripts?: Record<string, string>;
}

/** The project's files, for finding the links between packages that their manifests do not show. */
export interface Sources {
  paths: readonly string[];
  read(path: string): string | undefined;
  /** The manifests that have been edited, as they were before. A renamed package is still used by its old name. */
  earlierManifests: readonly { path: string; text: string | undefined }[];
}

export interface PackageSupport {
  /** Without the root itself; none when the project is no workspace. */
  findPackages(root: string): Package[];
  /** Gives the `dir` of each package that a package's files use. */
  findLinks?(workspace: Workspace, sources: Sources): (each: Package) => string[];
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

  /** The same packages, which now also depend on those that their files use. It reads every source file once. */
  withLinksIn(sources: Sources): Workspace {
    if (this.packages.length < 2) return this;
    const finders = this.supports.flatMap((support) => support.findLinks?.(this, sources) ?? []);
    const linked = this.packages.map((each) => ({
      ...each,
      dependsOn: [...new Set([...each.dependsOn, ...finders.flatMap((linksOf) => linksOf(each))])].sort(),
    }));
    return new Workspace(linked, this.supports);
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

/**
 * Loads a globbing library, a YAML parser and the shell parser, so ask only when the packages are needed.
 * `folders` are those below the root that may hold workspaces of their own.
 */
export async function readWorkspace(root: string, folders: readonly string[] = []): Promise<Workspace> {
  const supports = await Promise.all(ecosystems.flatMap(({ packages }) => packages?.() ?? []));
  const packages = [...new Set(['.', ...folders])].flatMap((folder) =>
    supports
      .flatMap((support) => support.findPackages(join(root, folder)))
      .map((each) => {
        const [dir = '', ...dependsOn] = [each.dir, ...each.dependsOn].map((path) => posix.join(folder, path));
        return { ...each, dir, dependsOn };
      }),
  );
  return new Workspace([...new Map(packages.map((each) => [each.dir, each])).values()], supports);
}
