/** The hooks of pre-commit and prek. A run would let them fix files, so each tool is started by itself. */
import { commandsIn } from '../../../effects/commands.ts';
import type { ProjectFiles } from '../../project-files.ts';
import { ecosystems } from '../../registry.ts';
import { quoted, valuesOfFlag } from '../../scripts.ts';
import { type Table, tableAt, tablesIn, textsIn, tomlTable } from '../../tables.ts';
import { projectFolders } from '../project-folders.ts';
import type { Line } from '../shell-lines.ts';
import { endingOf, hasType, outermost, pathsFor, withSiblings } from './hook-files.ts';
import { type HookTool, hookTools } from './hook-tools.ts';
import { readYaml } from './yaml-files.ts';

const [fewPaths, maxSkipped, maxPaths] = [6, 12, 40];
const fixFlag = /^(?:--(?:fix|write|write-changes|in-place|exit-non-zero-on-fix|show-fixes|unsafe-fixes)|-w)$/;
const flagWithValue = /^(?:-c|--config|--hook-stage|--stage|--from-ref|--to-ref|--color|--skip|--files|-[so])$/;

const configOf = (files: ProjectFiles, name?: string): Table =>
  !name && files.find('prek.toml')
    ? tomlTable(files.read('prek.toml'))
    : readYaml(files, ...(name ? [name] : ['.pre-commit-config.yaml', '.pre-commit-config.yml']));

const manifestsFor = ({ ecosystem }: Partial<HookTool>): readonly string[] =>
  ecosystems.find(({ id }) => id === ecosystem)?.detection?.rootFiles ?? [];

export const hooksOf = (files: ProjectFiles, config = configOf(files)): Table[] =>
  tablesIn(config.repos).flatMap(({ repo, hooks }) => tablesIn(hooks).map((hook) => ({ ...hook, repo })));

/** The arguments with which a tool reads the wanted files and not the others. Nothing if they would be too many. */
function scopeOf(
  { takes, skip, withPaths }: Partial<HookTool>,
  wanted: string[],
  others: string[],
): string[] | undefined {
  const endings = [...new Set(wanted.map(endingOf))];
  const glob = `**/*.${endings.length > 1 ? `{${endings.join(',')}}` : endings[0]}`;
  const rivals = takes === 'globs' ? others.filter((path) => endings.includes(endingOf(path))) : others;
  const tops = outermost(wanted, []);
  const namesTops = takes === 'folders' && tops.length <= maxPaths;
  const skipped = outermost(rivals, wanted).filter((path) => !namesTops || tops.includes(path.split('/')[0] ?? ''));
  const paths = takes === 'files' ? wanted : outermost(wanted, rivals);
  const canSkip = skip && paths.length > fewPaths && skipped.length < Math.min(paths.length, maxSkipped);
  if (takes !== 'files' && (rivals.length === 0 || canSkip))
    return [...(namesTops ? tops : [takes === 'globs' ? glob : '.']), ...skipped.map((path) => skip + path)].map(
      quoted,
    );
  const named = paths.map((path) => {
    if (wanted.includes(path)) return withSiblings(path, wanted, rivals);
    return quoted(takes === 'globs' ? `${path}/${glob}` : path);
  });
  const unique = [...new Set(named)];
  return unique.length <= maxPaths ? [...textsIn(withPaths), ...unique] : undefined;
}

/** The command over the hook's files. Where the root is no project of the tool's kind, it runs in each one below. */
function overFiles(command: string, tool: Partial<HookTool>, given: string[], files: ProjectFiles): Line[] {
  const { reads = ['file'] } = tool;
  const manifests = manifestsFor(tool);
  const namesPath = command.split(/[ =]/).some((word) => word && files.find(word));
  const below =
    manifests.length > 0 && !files.find(...manifests) && !namesPath ? projectFolders(files, manifests).slice(1) : [];
  const isGiven = new Set(given);
  return (below.length > 0 ? below : ['.']).flatMap((folder) => {
    // turngate's own files are none of the project's, and a tool that reads any text passes over hidden ones.
    const all = files
      .below(folder)
      .paths()
      .filter((path) => !(reads.includes('text') ? /^(?:\.|turngate\.json)/ : /^\.turngate\//).test(path));
    const readable = all.filter((path) => reads.some((type) => hasType(path, type)));
    const isWanted = (path: string): boolean => isGiven.has(folder === '.' ? path : `${folder}/${path}`);
    const [wanted, others] = [readable.filter(isWanted), readable.filter((path) => !isWanted(path))];
    if (wanted.length === 0) return others.length > 0 || tool.takes === 'files' ? [] : { text: `${command} .`, folder };
    const scope = scopeOf(tool, wanted, others);
    return scope ? { text: [command, ...scope].join(' '), folder } : [];
  });
}

function publishedLines(hook: Table, given: string[], files: ProjectFiles): Line[] {
  const tool = hookTools.find(({ ids }) => ids.includes(String(hook.id)));
  if (!tool) return [];
  const [program = '', ...own] = tool.command.split(' ');
  // A JavaScript project's tool needs the project's plug-ins and version.
  const declared = tool.ecosystem === 'node' ? files.read(...manifestsFor(tool)) : '';
  if (declared && !declared.includes(`${program}"`)) return [];
  const args = (Array.isArray(hook.args) ? hook.args.map(String) : (tool.args ?? [])).filter(
    (word) => !fixFlag.test(word) && !(word.startsWith('-') && own.includes(word)),
  );
  const command = [tool.command, ...args.map(quoted)].join(' ');
  return tool.reads && hook.pass_filenames !== false
    ? overFiles(command, tool, given, files)
    : [{ text: command, folder: '.' }];
}

function localLines(hook: Table, given: string[], files: ProjectFiles): Line[] {
  const entry = String(hook.entry).trim();
  if (/^(?:pygrep|fail|docker)/.test(String(hook.language))) return [];
  // Inline shell code gets the files as arguments that it seldom reads.
  const [, , code] = /^(?:ba)?sh -e?c (['"])(.*)\1(?: --)?$/s.exec(entry) ?? [];
  if (code) return [{ text: code, folder: '.' }];
  const words = commandsIn(entry)[0]?.words ?? [];
  const tool = hookTools.find(({ command }) => words.includes(command.split(' ')[0] ?? ''));
  // A program may import what only the hook's own environment has.
  if (!tool && textsIn(hook.additional_dependencies).length > 0 && words.some((word) => files.read(word))) return [];
  const command = [entry, ...textsIn(hook.args).map(quoted)].join(' ');
  if (hook.pass_filenames === false || /^(?:(?:npm|pnpm|yarn|bun) run|make|just) /.test(entry))
    return [{ text: command, folder: '.' }];
  // A script that goes through the files it is given cannot take a folder in their place.
  if (/\bfor \w+ in "?\$[@*]/.test(files.read(entry))) return [];
  if (!tool) return [{ text: `${command} .`, folder: '.' }];
  const reads = tool.reads ?? textsIn([hook.types, hook.types_or]);
  return overFiles(command, { ...tool, reads, ecosystem: undefined, withPaths: undefined }, given, files);
}

export interface HookLine extends Line {
  isLocal: boolean;
}

/** The hooks that `pre-commit run` starts with these arguments. Without arguments, those of a commit and of a push. */
export function hookLines(files: ProjectFiles, args?: string[], skipped: string[] = []): HookLine[] {
  const valuesOf = (flag: RegExp): string[] => valuesOfFlag(args ?? [], flag);
  const config = configOf(files, valuesOf(/^(?:-c|--config)$/)[0]);
  const ids = (args ?? []).filter((word, at, all) => /^\w/.test(word) && !flagWithValue.test(all[at - 1] ?? ''));
  const stages = args ? [valuesOf(/^--(?:hook-)?stage$/)[0] ?? 'commit'] : ['commit', 'push'];
  const shortName = (stage: string): string => stage.replace(/^pre-/, '');
  const runs = (hook: Table): boolean => {
    const isAmong = (names: string[]): boolean => textsIn([hook.id, hook.alias]).some((name) => names.includes(name));
    const own = textsIn(hook.stages ?? config.default_stages).map(shortName);
    return (
      (ids.length === 0 || isAmong(ids)) &&
      !isAmong([...skipped, ...valuesOf(/^--skip$/)]) &&
      (own.length === 0 || stages.some((stage) => own.includes(shortName(stage))))
    );
  };
  // The first check of a kind gets the plain name, such as `lint`.
  const rank = ({ id }: Table): number => hookTools.findIndex(({ ids }) => ids.includes(String(id)));
  const hooks = hooksOf(files, config)
    .filter(runs)
    .sort((a, b) => rank(a) - rank(b));
  const paths = hooks.length > 0 ? pathsFor(config, files.paths()) : [];
  return hooks.flatMap((hook) => {
    const isLocal = hook.repo === 'local' && typeof hook.entry === 'string';
    return (isLocal ? localLines : publishedLines)(hook, pathsFor(hook, paths), files).map((line) => ({
      ...line,
      isLocal,
    }));
  });
}

/** The run that the service pre-commit.ci makes on every pull request, if the project shows that it uses it. */
export function runOfService(files: ProjectFiles): Line[] {
  const { ci } = configOf(files);
  if (!ci && !files.read('README.md', 'README.rst').includes('results.pre-commit.ci')) return [];
  return [{ text: `SKIP=${textsIn(tableAt(ci).skip).join(',')} pre-commit run --all-files`, folder: '.' }];
}
