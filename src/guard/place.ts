/** The machine as the guards see it: the only file here that touches the file system, and only to look. */
import { closeSync, lstatSync, openSync, readdirSync, readlinkSync, readSync, statSync } from 'node:fs';
import type { SystemView } from '../effects/effect.ts';
import { baseName, childOf, isWithin, parentOf, resolvePath, withoutDrive } from '../effects/paths.ts';
import { readable, UNKNOWN } from '../effects/value.ts';
import { hostFacts } from '../hosts/facts.ts';
import { homeFolder, personalFolder, stateFolder } from '../platform/folders.ts';
import { credentialPaths } from './secret-files.ts';

/** Variables that mean the same to the agent's shell as to the hook, and hold no secret. */
const reliable = /^(USER|LOGNAME|USERPROFILE|TMPDIR|XDG_\w+_HOME|CODEX_HOME|CLAUDE_CONFIG_DIR|[A-Z]+_PROJECT_DIR)$/;

const native = (path: string): string =>
  process.platform === 'win32' ? path.replace(/^\/([a-z])(\/|$)/, '$1:/') : path;

function attempt<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    // What cannot be seen is judged by its name alone.
    return undefined;
  }
}

export class Place implements SystemView {
  readonly home = withoutDrive(homeFolder());
  readonly root: string;
  /** The folders that the host has open. */
  readonly open: string[];
  private readonly findSettings: () => string[];
  private foundSettings?: string[];
  private readonly links = new Map<string, string | undefined>();
  private readonly missing = new Set<string>();
  private readonly listings = new Map<string, string[]>();
  private readonly realPaths = new Map<string, string>();
  private projectFolders?: string[];

  constructor(root: string, open: string[], settingsFiles: () => string[]) {
    this.root = withoutDrive(root);
    this.open = open.map(withoutDrive);
    this.findSettings = settingsFiles;
  }

  get settingsFiles(): string[] {
    this.foundSettings ??= this.findSettings().map(withoutDrive);
    return this.foundSettings;
  }

  get personalFolder(): string {
    return withoutDrive(personalFolder());
  }

  get stateFolder(): string {
    return withoutDrive(stateFolder());
  }

  readonly variable = (name: string): string | undefined => {
    const value = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
    return value && reliable.test(name) ? withoutDrive(value) : value === undefined ? undefined : UNKNOWN;
  };

  readonly linkTarget = (path: string): string | undefined => {
    // Links in /dev and /proc lead to the hook's own descriptors and folder, not the command's.
    if (path.startsWith('/proc/') || path === '/dev/fd') return undefined;
    if (!this.links.has(path)) {
      const stats = this.missing.has(parentOf(path))
        ? undefined
        : attempt(() => lstatSync(native(path), { throwIfNoEntry: false }));
      if (!stats) this.missing.add(path);
      const isLink = stats?.isSymbolicLink();
      this.links.set(path, isLink ? attempt(() => withoutDrive(readlinkSync(native(path)))) : undefined);
    }
    return this.links.get(path);
  };

  /** A folder that cannot be listed is taken to hold what the guards know of. */
  readonly entries = (folder: string): string[] => {
    const names = this.listings.get(folder) ?? attempt(() => readdirSync(native(folder))) ?? this.usualEntries(folder);
    this.listings.set(folder, names);
    return names;
  };

  readonly isFolder = (path: string): boolean =>
    attempt(() => statSync(native(path), { throwIfNoEntry: false })?.isDirectory()) ??
    this.usualEntries(path).length > 0;

  readonly protectedFilesNamed = (name: string): string[] =>
    this.knownFiles().filter((path) => baseName(path) === name && (this.exists(path) || !this.exists(this.home)));

  readonly isAgent = (program: string): boolean => hostFacts().programs.includes(program);

  private knownFiles(): string[] {
    return [...credentialPaths.map((path) => childOf(this.home, path)), ...this.settingsFiles];
  }

  private usualEntries(folder: string): string[] {
    if (this.exists(this.home)) return [];
    const start = childOf(folder, '');
    const usual = this.knownFiles();
    return [
      ...new Set(
        usual.filter((path) => path.startsWith(start)).map((path) => path.slice(start.length).split('/')[0] ?? ''),
      ),
    ];
  }

  exists(path: string): boolean {
    return attempt(() => lstatSync(native(path), { throwIfNoEntry: false })) !== undefined;
  }

  /** The start of a regular file. */
  text(path: string, maxBytes: number): string | undefined {
    return attempt(() => {
      const stats = statSync(native(path));
      if (!stats.isFile()) return undefined;
      const buffer = Buffer.alloc(Math.min(stats.size, maxBytes));
      const descriptor = openSync(native(path), 'r');
      const size = attempt(() => readSync(descriptor, buffer));
      closeSync(descriptor);
      return buffer.toString('utf8', 0, size ?? 0);
    });
  }

  real(path: string): string {
    const real = this.realPaths.get(path) ?? resolvePath(path, '/', this.linkTarget);
    this.realPaths.set(path, real);
    return real;
  }

  /** The project and the other open folders. A mere working folder that stands in for a project is not one. */
  projects(): string[] {
    const marks = ['.git', 'turngate.jsonc', 'turngate.json', '.turngate'];
    this.projectFolders ??= [
      ...(marks.some((name) => this.exists(childOf(this.root, name))) ? [this.root] : []),
      ...this.open.map((folder) => this.real(folder)),
    ];
    return this.projectFolders;
  }

  /** A path as a person would write it. */
  show(path: string): string {
    const inside = (folder: string): boolean => path !== folder && folder !== '/' && isWithin(path, folder);
    const home = this.real(this.home);
    const short = inside(this.root)
      ? path.slice(this.root.length + 1)
      : inside(home)
        ? `~${path.slice(home.length)}`
        : path;
    return readable(short.length > 200 ? `${short.slice(0, 200)}${UNKNOWN}` : short).replace(/[\0-\x1f\x7f]/g, ' ');
  }
}

/**
 * The place of one call. A host may speak of a home and a project that the hook cannot see, as from outside a
 * container; `root` is then only a fallback, and the host's word on the project counts.
 */
export function placeOf(root: string, open: string[], cwd: string | undefined, settingsFiles: () => string[]): Place {
  const place = new Place(root, open, settingsFiles);
  const named = open[0] ?? cwd;
  if (named === undefined || named.startsWith(root) || place.exists(withoutDrive(named)) || place.exists(place.home))
    return place;
  const moved = settingsFiles()
    .filter((file) => file.startsWith(root))
    .map((file) => named + file.slice(root.length));
  return new Place(named, [named], () => [...settingsFiles(), ...moved]);
}
