/** The hooks of pre-commit and prek. A run would let them fix files, so each tool is started by itself. */
import { posix } from 'node:path';
import { commandsIn } from '../../../effects/commands.ts';
import { quoted } from '../../../platform/text.ts';
import type { ProjectFiles } from '../../project-files.ts';
import { ecosystems } from '../../registry.ts';
import { valuesOfFlag } from '../../scripts.ts';
import { type Table, tableAt, tablesIn, textsIn, tomlTable } from '../../tables.ts';
import type { Catalogs } from '../catalog.ts';
import { projectFolders } from '../project-folders.ts';
import type { Line } from '../shell-lines.ts';
import { lineOver } from './hook-arguments.ts';
import { type Filter, filterOf, hasType, scopeOf } from './hook-files.ts';
import { type HookTool, hookTools } from './hook-tools.ts';
import { judgesCode, toolByName } from './other-hooks.ts';
import { readYaml } from './yaml-files.ts';

const fixFlag = /^(?:--(?:fix|write|write-changes|in-place|exit-non-zero-on-fix|show-fixes|unsafe-fixes)|-[wi])$/;
const flagWithValue = /^(?:-c|--config|--hook-stage|--stage|--from-ref|--to-ref|--color|--skip|--files|-[so])$/;

const configOf = (files: ProjectFiles, name?: string): Table =>
  !name && files.find('prek.toml')
    ? tomlTable(files.read('prek.toml'))
    : readYaml(files, ...(name ? [name] : ['.pre-commit-config.yaml', '.pre-commit-config.yml']));

export const manifestsFor = ({ ecosystem }: Partial<HookTool>): readonly string[] =>
  ecosystems.find(({ id }) => id === ecosystem)?.detection?.rootFiles ?? [];

/** The end of an id may only say how the hook gets its tool. */
const rowOf = ({ id }: Table): HookTool | undefined =>
  hookTools.find(({ ids }) => ids.includes(String(id).replace(/-(?:docker|system|conda|src|py)$/, '')));

export const hooksOf = (files: ProjectFiles, config = configOf(files)): Table[] =>
  tablesIn(config.repos).flatMap(({ repo, hooks }) => tablesIn(hooks).map((hook) => ({ ...hook, repo })));

/** The command over the hook's files. Where the root is no project of the tool's kind, it runs in each one below. */
function overFiles(command: string, tool: Partial<HookTool>, given: Filter, files: ProjectFiles): Line[] {
  const { reads = ['file'] } = tool;
  const manifests = manifestsFor(tool);
  const namesPath = command.split(/[ =]/).some((word) => word && files.find(word));
  const below =
    manifests.length > 0 && !files.find(...manifests) && !namesPath ? projectFolders(files, manifests).slice(1) : [];
  return (below.length > 0 ? below : ['.']).flatMap((folder) => {
    const isRead = (path: string): boolean => reads.some((type) => hasType(path, type));
    const isWanted = (path: string): boolean => isRead(path) && given(posix.join(folder, path));
    const readable = files
      .below(folder)
      .paths()
      .filter((path) => isRead(path) && !path.startsWith('.turngate/'));
    if (readable.some(isWanted)) return lineOver(command, tool, scopeOf(readable, isWanted), folder);
    return readable.length > 0 || tool.takes === 'files' ? [] : { text: `${command} .`, folder };
  });
}

function publishedLines(hook: Table, tool: HookTool, given: Filter, files: ProjectFiles): Line[] {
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

/** Inline shell code gets the files as arguments that it seldom reads. */
export const shellCodeIn = (command: string): string | undefined =>
  /^(?:ba)?sh -e?c (['"])(.*)\1(?: --)?$/s.exec(command)?.[2];

function localLines(hook: Table, given: Filter, files: ProjectFiles): Line[] {
  const entry = String(hook.entry).trim();
  if (/^(?:pygrep|fail|docker)/.test(String(hook.language))) return [];
  const code = shellCodeIn(entry);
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
  // A program of the project's own may well pass over a name that is not one of its files.
  const choosesFiles = hook.files ?? hook.types ?? hook.types_or;
  if (!tool && choosesFiles && words.some((word) => files.read(word)))
    return overFiles(command, { takes: 'files' }, given, files);
  if (!tool) return [{ text: `${command} .`, folder: '.' }];
  const reads = tool.reads ?? textsIn([hook.types, hook.types_or]);
  return overFiles(command, { ...tool, reads, ecosystem: undefined, withPaths: undefined }, given, files);
}

export interface HookLine extends Line {
  isLocal: boolean;
  /** The project has given it arguments, or files, of its own. */
  isTailored?: boolean;
  /** Why there is no command for the hook, in words that follow "it". Then the text only names the hook. */
  passedOver?: string;
}

const withoutCommand = ({ id }: Table): HookLine => ({
  text: `hook ${id}`,
  folder: '.',
  isLocal: false,
  passedOver: 'has no known command that only checks',
});

/** The hooks that `pre-commit run` starts with these arguments. Without arguments, those of a commit and of a push. */
export function hookLines(
  files: ProjectFiles,
  catalogs?: Catalogs,
  args?: string[],
  skipped: string[] = [],
): HookLine[] {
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
  const rank = (hook: Table): number => {
    const row = rowOf(hook);
    if (hook.repo === 'local' && !row) return -1;
    return row ? hookTools.indexOf(row) : hookTools.length;
  };
  const hooks = hooksOf(files, config)
    .filter(runs)
    .sort((a, b) => rank(a) - rank(b));
  const inConfig = filterOf(config);
  return hooks.flatMap((hook): HookLine[] => {
    const isLocal = hook.repo === 'local' && typeof hook.entry === 'string';
    const inHook = filterOf(hook);
    const given: Filter = (path) => inConfig(path) && inHook(path);
    const hasArguments = textsIn(hook.args).some((word) => !fixFlag.test(word));
    const isTailored = isLocal || hasArguments || Boolean(hook.files ?? hook.exclude ?? config.files ?? config.exclude);
    if (isLocal) return localLines(hook, given, files).map((line) => ({ ...line, isLocal, isTailored }));
    const tool = rowOf(hook) ?? (catalogs && judgesCode(hook) ? toolByName(hook, catalogs) : undefined);
    if (tool) return publishedLines(hook, tool, given, files).map((line) => ({ ...line, isLocal, isTailored }));
    return judgesCode(hook) ? [withoutCommand(hook)] : [];
  });
}

/** Trunk names its linters as their hooks are named. It installs them for itself, so only the project's own can be started. */
export function trunkLines(files: ProjectFiles): Line[] {
  return textsIn(tableAt(readYaml(files, '.trunk/trunk.yaml'), 'lint').enabled).flatMap((entry) => {
    const id = entry.replace(/@.*/, '');
    const tool = rowOf({ id });
    if (!tool || !files.read(...manifestsFor(tool)).includes(`"${id}`)) return [];
    const settings = files
      .paths()
      .find((path) => path.startsWith('.trunk/configs/') && new RegExp(`/\\.?${id}(?!ignore)`).test(path));
    return publishedLines(
      { args: settings && ['--config', settings] },
      tool,
      (path) => !path.startsWith('.trunk/'),
      files,
    );
  });
}

/** The run that the service pre-commit.ci makes on every pull request, if the project shows that it uses it. */
export function runOfService(files: ProjectFiles): Line[] {
  const { ci } = configOf(files);
  if (!ci && !files.read('README.md', 'README.rst').includes('results.pre-commit.ci')) return [];
  return [{ text: `SKIP=${textsIn(tableAt(ci).skip).join(',')} pre-commit run --all-files`, folder: '.' }];
}
