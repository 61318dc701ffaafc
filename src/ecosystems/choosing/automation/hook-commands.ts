/** The commands that lefthook and lint-staged start, over the files that they would give them. */
import { posix } from 'node:path';
import type { Formatter, Project } from '../../detection.ts';
import type { ProjectFiles } from '../../project-files.ts';
import { resolveFrom, type ScriptReader } from '../../scripts.ts';
import type { Catalogs } from '../catalog.ts';
import { type Line, linesOf } from '../shell-lines.ts';
import { lineOver } from './hook-arguments.ts';
import { endingOf, type Filter, hasType, scopeOf } from './hook-files.ts';
import { hookTools } from './hook-tools.ts';

/** `{files}` in its text stands for the files that it is given. */
export interface HookCommand extends Line {
  /** Without any, it is given files of every kind. */
  globs: string[];
  /** For a path from the root. */
  accepts: Filter;
}

export interface GivenLine extends Line {
  /** It rewrites its files, and so can do that after an edit too. */
  formatter?: Formatter & { ecosystem: string };
}

export interface HookSite {
  files: ProjectFiles;
  catalogs: Catalogs;
  reader: ScriptReader;
}

/** What is made up shows that `*.{js,css}` will also hold for the first style sheet. */
function laterFiles(wanted: string[], globs: string[]): string[] {
  const endings = globs.flatMap((glob) => /\.\{([\w,]+)\}$/.exec(glob)?.[1]?.split(',') ?? []);
  const folders = [...new Set(wanted.map((path) => posix.dirname(path)))];
  return folders.flatMap((folder) => endings.map((ending) => posix.join(folder, `new.${ending}`)));
}

/** An edit rule is written as endings, and the folders that it is not for. */
function reachOf(wanted: string[], all: string[]): Pick<Formatter, 'extensions' | 'exclude'> {
  const foldersOf = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
  const extensions = [...new Set(wanted.filter((path) => posix.extname(path)).map(endingOf))];
  const used = new Set(wanted.flatMap(foldersOf));
  const others = all
    .filter((path) => extensions.includes(endingOf(path)))
    .flatMap((path) => foldersOf(path).find((folder) => !used.has(folder)) ?? []);
  return { extensions, exclude: [...new Set(others)] };
}

function overGivenFiles({ text, folder, globs, accepts }: HookCommand, site: HookSite): GivenLine[] {
  const { files, catalogs, reader } = site;
  const [start = '', end = ''] = text.split(' {files}');
  if (!text.includes('{files}')) return [{ text, folder }];
  if (start === text || !files.find(folder) || /^(?:\.\.|\/)/.test(folder)) return [];
  const command = reader.expand(text, folder).commands.at(-1);
  const row = hookTools.find((each) => each.command.split(' ')[0] === command?.words[0]);
  const isGiven: Filter = (path) => accepts(resolveFrom(folder, path));
  const all = files
    .below(folder)
    .paths()
    .filter((path) => !path.startsWith('.turngate/'));
  // Where the hook does not choose by ending, the tool does.
  const takesAnyKind = all.some((path) => isGiven(path) && isGiven(`${path}.unknown`));
  const reads = (takesAnyKind && row?.reads) || ['file'];
  const isWanted: Filter = (path) => isGiven(path) && reads.some((type) => hasType(path, type));
  const paths = [...all, ...laterFiles(all.filter(isWanted), globs).filter(isWanted)];

  const tool = command && catalogs.toolOf(command);
  const reach = reachOf(paths.filter(isWanted), all);
  const formatter =
    tool?.role === 'format' && command && catalogs.hazardOf(command) === 'rewrites files' && reach.extensions.length > 0
      ? { name: tool.name, ecosystem: tool.ecosystem, format: `${start} {file}${end}`, ...reach }
      : undefined;
  if (globs.length === 0 && row?.takes !== 'files' && all.every(isGiven))
    return [{ text: `${start} .${end}`, folder, formatter }];
  if (!all.some(isWanted)) return [];
  // ESLint warns of an ignored file that it is given by name, and passes over one that it finds by a glob.
  const how = row?.command === 'eslint' ? row : { takes: 'files' as const };
  const line = lineOver(start, how, scopeOf(paths, isWanted), folder);
  return [{ ...line, text: line.text + end, formatter }];
}

/** A command that stands under several globs becomes one line. */
export function givenLines(commands: HookCommand[], site: HookSite): GivenLine[] {
  const parts = commands.flatMap((whole) => linesOf(whole).map((part) => ({ ...whole, ...part })));
  return parts.flatMap((part) => {
    const same = parts.filter(({ text, folder }) => text === part.text && folder === part.folder);
    if (same[0] !== part) return [];
    const accepts: Filter = (path) => same.some((each) => each.accepts(path));
    return overGivenFiles({ ...part, globs: same.flatMap(({ globs }) => globs), accepts }, site);
  });
}

/** A project whose settings name no formatter gets that of its hooks. */
export function addFormatter({ ecosystem, files, proposal }: Project, lines: GivenLine[]): void {
  const found = lines.find(({ folder, formatter }) => folder === files.folder && formatter?.ecosystem === ecosystem);
  if (!found?.formatter) return;
  const { ecosystem: _, format, ...rest } = found.formatter;
  const own = proposal.formatter;
  proposal.formatter = (checks) =>
    (typeof own === 'function' ? own(checks) : own) ?? {
      ...rest,
      format: proposal.finish?.(format, '.', []) ?? format,
    };
}
