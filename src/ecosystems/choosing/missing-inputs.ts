/** A check that plainly cannot work, since the repository lacks what its tool is to read. Where in doubt, it can. */
import { posix } from 'node:path';
import { foldersAbove } from '../../platform/paths.ts';
import { isManifest, isNonSourceFolder } from '../index.ts';
import type { ProjectFiles } from '../project-files.ts';
import { collect } from '../registry.ts';
import { type Command, valuesOfFlag } from '../scripts.ts';
import type { Catalog, ToolUse } from './catalog.ts';
import { pathWithin } from './project-folders.ts';
import type { Unfitness } from './suites/signs.ts';

/** With these, paths may start at another folder than the command's. */
const startsElsewhere =
  / (?:--(?:root(?:-?[dD]ir)?|cwd|(?:ch)?dir|directory|prefix|filter|workspaces?|recursive|pyargs)|-[CFw]|-r exec|workspaces?|-execdir)(?:[= ]|$)|\blerna /;
const settingsFlag = /^(?:-[cpP]|--(?:config(?:-file|uration)?|rcfile|project|tsconfig|manifest-path))$/;
const settingsFile = /\.(?:json[c5]?|[cm]?[jt]s|toml|ya?ml|ini|cfg|xml|neon|dist)$/;
/** After any other flag, a word may be its value. */
const takesNoValue = /^(?:-[qrvx]+|--(?:check(?:-only)?|diff|strict|quiet|verbose|no-fix|fix|write)|--.*=.*)$/;
const isPlainPath = (word: string): boolean => /^[\w.][\w./-]*$/.test(word) && !word.includes('...');

export class MissingInputs {
  private readonly root: ProjectFiles;
  /** The paths, from the root, that the steps which are no checks name, and so may make. */
  private readonly made = new Set<string>();

  constructor(root: ProjectFiles) {
    this.root = root;
    for (const [, path = ''] of root.read('.gitmodules').matchAll(/^\s*path *= *(\S+)/gm)) this.made.add(path);
  }

  mayBeMadeBy({ words, outputFiles = [], folder }: Command): void {
    const settings = valuesOfFlag(words, settingsFlag).filter((path) => settingsFile.test(path));
    const named = words.slice(1).filter((word) => !settings.includes(word.replace(/^.*=/, '')));
    for (const word of [...named, ...outputFiles]) this.made.add(posix.join(folder, word.replace(/^.*=/, ''), '.'));
  }

  of(command: Command, tool: ToolUse, { needs = {} }: Catalog): Unfitness | undefined {
    const { words, folder, launcher = '', mayRunElsewhere } = command;
    const line = words.join(' ');
    if (mayRunElsewhere || startsElsewhere.test(` ${launcher} ${line}`) || !this.root.find(folder)) return undefined;
    const isMissing = (path: string): boolean => isPlainPath(path) && this.lacks(posix.join(folder, path, '.'));
    const needing = (path: string): Unfitness => ({ why: `needs ${path}, which does not exist` });

    const settings = valuesOfFlag(words, settingsFlag).find((path) => settingsFile.test(path) && isMissing(path));
    if (settings) return needing(settings);
    const manifests = needs.manifest?.commands.test(line) ? needs.manifest.files : [];
    const above = foldersAbove(this.root.prefix + folder).map((_, up) => '../'.repeat(up));
    const isAbsent = (name: string): boolean =>
      isMissing(name) && !this.root.below(folder).find(...above.map((up) => up + name));
    if (manifests[0] && manifests.every(isAbsent)) return needing(manifests[0]);
    if (needs.sources && this.hasNoSources(command, tool)) return { why: 'has no sources in its folder' };

    const [start] = needs.paths?.exec(line) ?? [];
    const operands = words.filter((word, at) => {
      const before = words[at - 1] ?? '';
      const isValue = before.startsWith('-') && !takesNoValue.test(before);
      return start && at >= start.trim().split(' ').length && !word.startsWith('-') && !isValue;
    });
    const temporary = operands.find((path) => path.startsWith('/tmp/'));
    if (temporary) return { why: `needs ${temporary}, which only its job makes` };
    const missing = operands.filter(isMissing);
    if (!missing[0]) return undefined;
    const without = (text: string): string | undefined => {
      const rest = text.split(' ').filter((word) => !missing.includes(word.replace(/["']/g, '')));
      return rest.length === text.split(' ').length - missing.length ? rest.join(' ') : undefined;
    };
    const hasOthers = missing.length < operands.length || !tool.targets.includes('.') || words.includes('.');
    return { ...needing(missing[0]), narrow: hasOthers ? without : undefined };
  }

  /** What git ignores, some build may make. A rule for folders matches a missing one only through a path inside it. */
  private lacks(path: string): boolean {
    const { root } = this;
    if (path.startsWith('..') || root.find(path) || path.split('/').some(isNonSourceFolder)) return false;
    const isMade = (each: string): boolean =>
      pathWithin(path, each) !== undefined ||
      (pathWithin(each, path) !== undefined && !root.paths().some((file) => pathWithin(each, file) && file !== each));
    return ![...this.made].some(isMade) && root.ignored([path, `${path}/x`])?.length === 0;
  }

  /** A package of which only the manifest and the lockfile are left. */
  private hasNoSources({ words, folder }: Command, { role }: ToolUse): boolean {
    if (folder === '.' || role === 'check' || role === 'format') return false;
    const files = this.root.below(folder);
    const lockfiles = collect(({ lockfiles }) => lockfiles);
    const paths = files.paths();
    return (
      paths.some((path) => lockfiles.includes(path)) &&
      paths.every((path) => lockfiles.includes(path) || (isManifest(path) && !path.includes('/'))) &&
      !/(?:^|[ ="'])\.\.(?:\/|$)/.test(words.join(' ')) &&
      !/"(?:rootDir|roots|spec|files)":[\s[]*"\.\./.test(files.read(...paths.filter(isManifest)))
    );
  }
}
