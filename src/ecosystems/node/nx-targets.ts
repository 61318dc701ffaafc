/** What a target of an Nx project runs, once its plug-ins, package.json, project.json and the defaults are put together. */
import { posix } from 'node:path';
import picomatch from 'picomatch/posix';
import { foldersAbove } from '../../platform/paths.ts';
import { remembered } from '../../platform/remember.ts';
import { quoted } from '../../platform/text.ts';
import { type Command, resolveFrom, type Script, type ScriptSource } from '../scripts.ts';
import { type Table, tableAt, textsIn } from '../tables.ts';
import { jsonIn } from './json-files.ts';
import { commandOfExecutor, targetsOfPlugin } from './nx-tools.ts';

type Files = Pick<ScriptSource, 'read'>;

interface Target {
  executor?: string;
  command?: string;
  dependsOn?: unknown;
  options?: Table;
}

/** With it, Nx runs one target and nothing before it. That is how an executor without a command of its own is written. */
export const aloneFlag = '--excludeTaskDependencies';

/** The name of such a target is all that tells what it does, so only the plainest names count. */
export const plainTargets = {
  lint: 'lint|stylelint',
  types: 'type-?check',
  build: 'build|compile',
  test: 'test|test[:-]unit|unit-test',
};
const isPlainTarget = new RegExp(`^(?:${Object.values(plainTargets).join('|')})$`);

/** Nx's and Angular's own builders may stand under any name for a build, such as `bundle` or `build-base`. */
export const buildTargets = /[\w:-]*(?:build|compile|bundle|package)[\w:-]*/;
const standardBuilder =
  /^@(?:nx|nrwl|angular|angular-devkit)\/[\w-]+:(?:build|esbuild|rollup|webpack|rspack|tsc|swc|package|ng-packagr(?:-lite)?|application|(?:webpack-)?browser(?:-esbuild)?)$/;

/** Whatever its target is called, an executor with such a word in its name does more than check. */
const doesMore =
  /docker|container|deploy|publish|release|serve|migrat|cypress|playwright|karma|detox|e2e|expo|tauri|terraform|pulumi|cdk|format/;

export const nxRoot = ({ read }: Files, folder: string): string =>
  foldersAbove(folder).find((each) => read(posix.join(each, 'nx.json')) !== undefined) ?? '.';

export function nxName(files: Files, dir: string): string {
  const manifest = jsonIn(files, dir, 'package.json');
  return jsonIn(files, dir, 'project.json').name ?? manifest.nx?.name ?? manifest.name ?? posix.basename(dir);
}

const matcherFor = remembered((include: string[], ignore: string[]) => picomatch(include, { ignore }));

/** The last plug-in that offers a target decides it. An unknown one is taken to offer those that its options name. */
function inferredTarget(files: Files, root: string, dir: string, name: string): Target | undefined {
  // The settings at the root of a workspace are for its projects, unless the root has sources of its own.
  const project = jsonIn(files, dir, 'project.json');
  if (dir === root && Object.keys(project).length > 0 && !project.sourceRoot) return undefined;
  const entries: unknown[] = [jsonIn(files, root, 'nx.json').plugins ?? []].flat();
  const offers = entries.flatMap((entry): Target[] => {
    const { plugin = entry, options, include = '**', exclude = [] } = tableAt(entry);
    const known = targetsOfPlugin(String(plugin));
    if (!known) return Object.values(tableAt(options)).includes(name) ? [{ executor: String(plugin) }] : [];
    const isChosen = matcherFor(textsIn(include), textsIn(exclude));
    const has = (file: string): boolean =>
      files.read(posix.join(dir, file)) !== undefined && isChosen(posix.relative(`/${root}`, `/${dir}/${file}`));
    return known
      .filter(({ option, usualName }) => (optionAt(options, option) ?? usualName) === name)
      .filter((each) => each.files.some(has))
      .map(({ command }) => ({ command, options: { cwd: '{projectRoot}' } }));
  });
  return offers.at(-1);
}

const optionAt = (options: unknown, path: string): unknown =>
  path.split('.').reduce((value, key) => tableAt(value)[key], options);

/** A later layer that says what to run replaces the earlier one's command. Options add up. */
function merged(earlier: Target, later: Target): Target {
  const saysWhatToRun = later.executor ?? later.command ?? later.options?.command ?? later.options?.commands;
  const kept = saysWhatToRun ? { dependsOn: earlier.dependsOn } : earlier;
  const keepsOptions = !later.executor || later.executor === earlier.executor || !(earlier.executor ?? earlier.command);
  return { ...kept, ...later, options: { ...(keepsOptions ? earlier.options : {}), ...later.options } };
}

/** Nothing if the project has no such target. The defaults fill in a target, but give no project one. */
export function nxTarget(files: Files, dir: string, name: string): Target | undefined {
  const root = nxRoot(files, dir);
  const { scripts = {}, nx = {} } = jsonIn(files, dir, 'package.json');
  // The scripts of the root start Nx, and so are no targets.
  const isScript = dir !== root && Object.hasOwn(scripts, name) && (nx.includedScripts?.includes(name) ?? true);
  const implied = isScript ? { executor: 'nx:run-script' } : inferredTarget(files, root, dir, name);
  const own: Target[] = [nx.targets?.[name], jsonIn(files, dir, 'project.json').targets?.[name]].filter(Boolean);
  if (!implied && own.length === 0) return undefined;
  const { targetDefaults = {} } = jsonIn(files, root, 'nx.json');
  const defaults = targetDefaults[own.at(-1)?.executor ?? ''] ?? targetDefaults[name] ?? {};
  const layers: Target[] = isScript ? [defaults, implied, ...own] : [implied ?? {}, defaults, ...own];
  return layers.reduce(merged);
}

/** The package script that a target stands for. */
export function scriptOfTarget(files: Files, dir: string, name: string): string | undefined {
  const { executor = '', options } = nxTarget(files, dir, name) ?? {};
  return executor.endsWith(':run-script') ? String(options?.script ?? name) : undefined;
}

function withPlaces(text: string, files: Files, dir: string): string {
  return text
    .replaceAll('{projectRoot}', posix.relative(`/${nxRoot(files, dir)}`, `/${dir}`) || '.')
    .replaceAll('{projectName}', nxName(files, dir))
    .replaceAll('{workspaceRoot}', '.');
}

/** What a target that is no package script runs. Its own commands start at the workspace's root, unless it has a `cwd`. */
export function scriptsOfTarget(files: Files, dir: string, name: string): Script[] {
  const target = nxTarget(files, dir, name);
  if (!target) return [];
  const { executor, command, options = {} } = target;
  const file = posix.join(dir, 'project.json');
  if (executor && !executor.endsWith(':run-commands'))
    return [{ name, file, folder: dir, text: executorCommand(executor, options, files, dir, name) }];
  const listed = [options.commands].flat().map((each) => tableAt(each).command ?? each);
  const folder = resolveFrom(nxRoot(files, dir), withPlaces(String(options.cwd ?? '.'), files, dir));
  return textsIn([command, options.command, ...listed]).map((text) => ({
    name,
    file,
    folder,
    text: withPlaces([text, ...textsIn(options.args)].join(' '), files, dir),
  }));
}

/** An executor that nothing vouches for stands as its own name, which a note then shows. */
function executorCommand(executor: string, options: Table, files: Files, dir: string, name: string): string {
  const known = commandOfExecutor(executor);
  const switches = ['fix', 'watch', 'updateSnapshot'].flatMap((key) => (options[key] === true ? `--${key}` : []));
  const settings = textsIn(options.jestConfig ?? options.configFile)
    .map((path) => pathFromProject(path, files, dir))
    .filter((path) => files.read(posix.join(dir, path)) !== undefined);
  if (known) return [known, ...settings.map((path) => `--config ${quoted(path)}`), ...switches].join(' ');
  const builds = standardBuilder.test(executor) && buildTargets.test(name);
  if (!(builds || isPlainTarget.test(name)) || doesMore.test(executor)) return executor;
  return ['nx run', quoted(`${nxName(files, dir)}:${name}`), aloneFlag, ...switches].join(' ');
}

const pathFromProject = (path: string, files: Files, dir: string): string =>
  posix.relative(`/${dir}`, posix.join('/', nxRoot(files, dir), withPlaces(path, files, dir)));

/** Where the executor behind `nx run project:target` writes, from the project's folder. */
export function outputsOfExecutor({ words: [, , task = ''], folder }: Command, files: Files): string[] {
  const { outputPath } = nxTarget(files, folder, task.slice(task.indexOf(':') + 1))?.options ?? {};
  return textsIn(tableAt(outputPath).base ?? outputPath).map((path) => pathFromProject(path, files, folder));
}
