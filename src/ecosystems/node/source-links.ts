/** The links between packages that no manifest declares: TypeScript's settings, and what the source files import. */
import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import type { Package, Sources, Workspace } from '../workspace.ts';
import { parseManifest } from './manifest.ts';

const isSettings = (path: string): boolean => /(?:^|\/)[tj]sconfig[^/]*\.json$/.test(path);
const isSource = (path: string): boolean => /\.(?:[cm]?[jt]sx?|vue|svelte|astro|mdx|s?css|less)$/.test(path);
/** Any quoted path that leads upwards, since tools' settings name folders too, and the names that are imported. */
const reference = /['"`]((?:\.\/)?\.\.\/[^'"`\n]*)|\b(?:from|import|require|mock)[ (]*['"]([^.'"\n][^'"\n]*)/g;

interface Settings {
  /** The targets of each pattern in `paths`, as written, and the file that has them. */
  paths?: { file: string; targets: Record<string, unknown> };
  baseUrl?: string;
  /** What it extends, includes and references. */
  uses: string[];
}

const texts = (value: unknown): string[] => [value].flat().filter((each) => typeof each === 'string');
const packageName = (specifier: string): string => specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');

/** Patterns by their text before the `*`, so that an import is looked up and not compared with each of them. */
type Aliases = Map<string, { isExact: boolean; targets: string[] }[]>;

class Links {
  private readonly workspace: Workspace;
  private readonly sources: Sources;
  private readonly dirsByName: Map<string, string>;
  private readonly settings = new Map<string, Settings>();
  private readonly aliases = new Map<string, Aliases>();
  /** From a package, or from a top folder outside all packages, to those that it uses. */
  private readonly edges = new Map<string, Set<string>>();

  constructor(workspace: Workspace, sources: Sources) {
    this.workspace = workspace;
    this.sources = sources;
    const earlier = sources.earlierManifests.flatMap(({ path, text }): [string, string][] => {
      const name = parseManifest(text)?.name;
      return name ? [[name, posix.dirname(path)]] : [];
    });
    this.dirsByName = new Map([
      ...earlier,
      ...workspace.packages.map(({ name, dir }): [string, string] => [name, dir]),
    ]);
  }

  private ownerOf(path: string): string {
    return this.workspace.containing(`${path}/-`)[0]?.dir ?? path.replace(/\.\w+$|\/.*/, '');
  }

  private link(from: string, path: string): void {
    this.edges.set(from, (this.edges.get(from) ?? new Set<string>()).add(this.ownerOf(path)));
  }

  private inPackage(specifier: string): string[] {
    const name = packageName(specifier);
    const dir = this.dirsByName.get(name);
    return dir === undefined ? [] : [dir + specifier.slice(name.length)];
  }

  private settingsOf(file: string): Settings {
    const known = this.settings.get(file);
    if (known) return known;
    const settings: Settings = { uses: [] };
    // Stored first, which ends a circle of `extends`.
    this.settings.set(file, settings);
    const json = parse(this.sources.read(file) ?? '') ?? {};
    const here = (path: string): string => posix.join(file, '..', path);
    const bases = texts(json.extends).flatMap((name) => (name.startsWith('.') ? here(name) : this.inPackage(name)));
    for (const base of bases) {
      const found = [base, `${base}.json`, `${base}/tsconfig.json`].find((path) => this.sources.read(path));
      const { paths = settings.paths, baseUrl = settings.baseUrl } = found ? this.settingsOf(found) : {};
      Object.assign(settings, { paths, baseUrl });
    }
    const { paths, baseUrl } = json.compilerOptions ?? {};
    if (paths) settings.paths = { file, targets: paths };
    if (typeof baseUrl === 'string') settings.baseUrl = here(baseUrl);
    const references = [json.references].flat().map((each) => each?.path);
    settings.uses = [...bases, ...[references, json.include, json.files].flatMap(texts).map(here)];
    return settings;
  }

  private aliasesOf({ paths, baseUrl }: Settings): Aliases {
    const key = `${paths?.file}\0${baseUrl}`;
    const known = this.aliases.get(key);
    if (known) return known;
    const aliases: Aliases = new Map(baseUrl ? [['', [{ isExact: false, targets: [`${baseUrl}/*`] }]]] : []);
    for (const [pattern, written] of Object.entries(paths?.targets ?? {})) {
      const [start = ''] = pattern.split('*');
      const targets = texts(written).map((path) => posix.join(baseUrl ?? posix.dirname(paths?.file ?? ''), path));
      aliases.set(start, [...(aliases.get(start) ?? []), { isExact: start === pattern, targets }]);
    }
    this.aliases.set(key, aliases);
    return aliases;
  }

  private resolve(specifier: string, aliases: Iterable<Aliases>): string[] {
    const paths = this.inPackage(specifier);
    for (const each of aliases)
      for (let end = 0; end <= specifier.length; end++)
        for (const { isExact, targets } of each.get(specifier.slice(0, end)) ?? [])
          if (!isExact || end === specifier.length)
            paths.push(...targets.map((target) => posix.normalize(target.replace('*', () => specifier.slice(end)))));
    return paths;
  }

  /** Notes what each settings file links, and gives the aliases that hold in each package. */
  private readSettings(): (owner: string) => Set<Aliases> {
    const shared = new Set<Aliases>();
    const own = new Map<string, Set<Aliases>>();
    for (const file of this.sources.paths.filter(isSettings)) {
      const [settings, owner] = [this.settingsOf(file), this.workspace.containing(file)[0]?.dir];
      const aliases = this.aliasesOf(settings);
      if (owner === undefined) {
        shared.add(aliases);
        continue;
      }
      own.set(owner, (own.get(owner) ?? new Set<Aliases>()).add(aliases));
      // A shared base lists every package, so of its aliases only those count that are imported.
      const listed =
        settings.paths?.file === file ? [...aliases.values()].flat().flatMap(({ targets }) => targets) : [];
      for (const path of [...settings.uses, ...listed]) this.link(owner, path);
    }
    return (owner) => own.get(owner) ?? shared;
  }

  /** Reads each source file once. */
  find(): (each: Package) => string[] {
    const aliasesIn = this.readSettings();
    const seen = new Set<string>();
    for (const file of this.sources.paths.filter(isSource)) {
      const owner = this.ownerOf(file);
      for (const [, relative, name = ''] of (this.sources.read(file) ?? '').matchAll(reference)) {
        const key = `${relative ? posix.dirname(file) : owner}\0${relative ?? name}`;
        if (seen.has(key)) continue;
        seen.add(key);
        const paths = relative ? [posix.join(file, '..', relative)] : this.resolve(name, aliasesIn(owner));
        for (const path of paths) this.link(owner, path);
      }
    }
    const packages = new Set(this.workspace.packages.map(({ dir }) => dir));
    return ({ dir, declares = [] }) => {
      const reached = new Set([...(this.edges.get(dir) ?? []), ...declares.flatMap((name) => this.inPackage(name))]);
      // Files outside all packages pass on what they import.
      for (const each of reached)
        if (!packages.has(each)) for (const next of this.edges.get(each) ?? []) reached.add(next);
      return [...reached].filter((each) => each !== dir && packages.has(each));
    };
  }
}

export const findLinks = (workspace: Workspace, sources: Sources): ((each: Package) => string[]) =>
  new Links(workspace, sources).find();
