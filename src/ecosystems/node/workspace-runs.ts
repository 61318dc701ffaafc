/** Which scripts of which packages a run across a workspace starts, with pnpm, npm, Yarn, Lerna, Turborepo or Nx. */
import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import picomatch from 'picomatch/posix';
import { type Command, quoted, type ScriptSource, type ScriptSupport } from '../scripts.ts';
import type { Package } from '../workspace.ts';
import { type ScriptCall, scriptCall } from './script-calls.ts';

interface TaskSettings {
  dependsOn?: unknown[];
  command?: string;
  executor?: string;
  options?: { command?: string; commands?: (string | { command?: string })[]; cwd?: string };
}
type Tasks = Record<string, TaskSettings | undefined>;

export function jsonIn({ read }: ScriptSource, folder: string, ...names: string[]) {
  const text = names.map((name) => read(posix.join(folder, name))).find(Boolean);
  return (text && parse(text)) || {};
}

/** The tasks that the runner's settings in a folder define. */
export function tasksIn(source: ScriptSource, folder: string, runner: string): Tasks {
  if (runner !== 'turbo' && runner !== 'nx') return {};
  if (runner === 'nx')
    return { ...jsonIn(source, folder, 'nx.json').targetDefaults, ...jsonIn(source, folder, 'project.json').targets };
  const { tasks, pipeline } = jsonIn(source, folder, 'turbo.json', 'turbo.jsonc');
  return tasks ?? pipeline ?? {};
}

/** A filter that cannot be worked out here, such as one by changes or by tags, may choose any package. */
function selected(filters: string[], { folder }: Command, { workspace }: ScriptSource): readonly Package[] {
  const matching = (filter: string): Package[] => {
    const glob = filter.replace(/^\.{3}\^?|\^?\.{3}$/g, '').replace(/^\{([^,]*)\}$/, '$1') || '*';
    const isAt = picomatch(posix.join(folder, glob).replace(/\/$/, ''));
    const isNamed = picomatch(glob, { bash: true });
    const found = workspace.packages.filter(
      ({ name, dir }) => isNamed(name) || isNamed(posix.basename(name)) || isAt(dir),
    );
    if (filter.startsWith('...')) return [...workspace.withDependents(found)];
    return filter.endsWith('...') ? workspace.withDependencies(found) : found;
  };
  const wanted = filters.filter((filter) => !filter.startsWith('!')).map(matching);
  const unwanted = new Set(filters.flatMap((filter) => (filter.startsWith('!') ? matching(filter.slice(1)) : [])));
  const all = workspace.packages.filter(({ dir }) => folder === '.' || dir.startsWith(`${folder}/`));
  const chosen = wanted.length > 0 && wanted.every(({ length }) => length > 0) ? new Set(wanted.flat()) : undefined;
  return (chosen || all.length === 0 ? workspace.packages : all).filter(
    (each) => (chosen?.has(each) ?? true) && !unwanted.has(each),
  );
}

export interface PackageTask {
  dir: string;
  name: string;
}

/** Each comes after the tasks that the runner starts before it. */
export function tasksOfRun(call: ScriptCall, command: Command, source: ScriptSource): PackageTask[] {
  const { workspace } = source;
  const [runner = ''] = command.words;
  const shared = tasksIn(source, command.folder, runner);
  const root: Package = { name: '//', dir: command.folder, dependsOn: [] };
  const [seen, ordered]: [Set<string>, PackageTask[]] = [new Set(), []];
  const visit = (from: Package | undefined, task: string): void => {
    const [, owner, name = ''] = /^(?:(.+)#)?(.*)$/.exec(task) ?? [];
    const each = owner === undefined ? from : owner === '//' ? root : workspace.named(owner);
    if (!each || seen.has(`${each.dir}#${name}`)) return;
    seen.add(`${each.dir}#${name}`);
    const own = each === root ? undefined : tasksIn(source, each.dir, runner)[name];
    const needs = own?.dependsOn ?? (shared[`${each.name}#${name}`] ?? shared[name])?.dependsOn;
    for (const need of Array.isArray(needs) ? needs.filter((one) => typeof one === 'string') : [])
      for (const other of need.startsWith('^') ? workspace.dependenciesOf(each) : [each])
        visit(other, need.replace(/^\^/, ''));
    ordered.push({ dir: each.dir, name });
  };
  // Turborepo also serves a project of one package.
  const isAlone = runner === 'turbo' && workspace.packages.length === 0;
  const packages = isAlone ? [root] : selected(call.filters ?? [], command, source);
  for (const name of call.names) {
    for (const each of packages) visit(each, name);
    if (shared[`//#${name}`]) visit(root, name);
  }
  return ordered;
}

const lintsProject = 'eslint .';

/** The linter that an Nx executor or plug-in starts for a target which has no command of its own. */
export function impliedCommands(source: ScriptSource, { dir, name }: PackageTask, root: string): string[] {
  const { executor } = tasksIn(source, dir, 'nx')[name] ?? {};
  if (executor) return /^@(?:nx|nrwl)\/(?:eslint:lint|linter:eslint)$/.test(executor) ? [lintsProject] : [];
  const plugins: (string | { plugin?: string; options?: { targetName?: string } })[] = [
    jsonIn(source, root, 'nx.json').plugins ?? [],
  ].flat();
  const isInferred = plugins
    .map((each) => (typeof each === 'string' ? { plugin: each } : each))
    .some((each) => each?.plugin === '@nx/eslint/plugin' && (each.options?.targetName ?? 'lint') === name);
  return isInferred ? [lintsProject] : [];
}

/** The shell commands of an Nx target that is no package script. */
export function targetCommands(source: ScriptSource, { dir, name }: PackageTask): string[] {
  const { command, options } = tasksIn(source, dir, 'nx')[name] ?? {};
  const listed = [options?.commands ?? []].flat().map((each) => (typeof each === 'string' ? each : each?.command));
  return [command, options?.command, ...listed].filter((text) => typeof text === 'string');
}

export const excluding: ScriptSupport['excluding'] = (command, folders, source) => {
  const [runner = '', ...args] = command.words;
  const call = scriptCall(command.words);
  const names = source.workspace.packages.flatMap(({ name, dir }) => (folders.includes(dir) ? name : []));
  const line = (...words: string[]): string => words.map(quoted).join(' ');
  const negated = names.map((name) => `"--filter=!${name}"`).join(' ');
  if (!call?.filters || args.includes('--')) return undefined;
  if (runner === 'turbo') return `${line(runner, ...args)} ${negated}`;
  if (runner === 'pnpm' || runner === 'bun') return `${runner} ${negated} ${line(...args)}`;
  if (runner === 'nx') return line(runner, ...args, `--exclude=${names.join(',')}`);
  if (runner === 'lerna') return line(runner, ...args, ...names.map((name) => `--ignore=${name}`));
  if (args[1] === 'foreach')
    return line(runner, ...args.slice(0, 2), ...names.map((name) => `--exclude=${name}`), ...args.slice(2));
  const others = selected(call.filters, command, source).filter(({ dir }) => !folders.includes(dir));
  const chosen = others.map(({ dir }) => `--workspace=${posix.relative(`/${command.folder}`, `/${dir}`)}`);
  return line('npm', 'run', ...call.names, ...chosen, '--if-present');
};
