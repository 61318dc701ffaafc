/** The commands that Task runs for a task of a Taskfile, or of one that it includes. */
import { posix } from 'node:path';
import type * as Yaml from 'yaml';
import { type Table, tableAt, textsIn } from '../tables.ts';
import { taskFilesOf } from './index.ts';
import {
  computedFrom,
  knownEnvironment,
  ownFolder,
  type Read,
  type TaskFileReader,
  type TaskLine,
  type Variables,
  withRelativePaths,
} from './task-file.ts';

const maxCalls = 500;
const maxIncludeDepth = 3;
const builtIn = { CLI_ARGS: '', ROOT_DIR: ownFolder, TASKFILE_DIR: ownFolder, USER_WORKING_DIR: ownFolder };

interface Task {
  entry: Table;
  /** What stands before the names of its file's tasks: empty, or `docs:`. */
  namespace: string;
  folder: string;
  /** The `vars` of its file, after those of the files that include it. */
  scopes: unknown[];
  /** The same for `env`. */
  environments: unknown[];
  isInternal?: boolean;
}

function parsed(text = ''): Table {
  try {
    return tableAt((require('yaml') as typeof Yaml).parse(text, { merge: true, logLevel: 'error' }));
  } catch {
    // Task itself will report a broken file.
    return {};
  }
}

function tasksIn(file: string, read: Read, outer: Omit<Task, 'entry'>, depth = 0): [string, Task][] {
  const { tasks, vars, env, includes } = parsed(read(file));
  const place = { ...outer, scopes: [...outer.scopes, vars], environments: [...outer.environments, env] };
  const own = Object.entries(tableAt(tasks)).flatMap(([name, value]) => {
    const entry = typeof value === 'string' || Array.isArray(value) ? { cmds: [value].flat() } : tableAt(value);
    return [name, ...textsIn(entry.aliases)].map((each): [string, Task] => [
      outer.namespace + each,
      { ...place, entry },
    ]);
  });
  const included = Object.entries(depth < maxIncludeDepth ? tableAt(includes) : {}).flatMap(([name, value]) => {
    const { taskfile = value, dir, flatten, internal, vars: passed } = tableAt(value);
    const path = posix.join(file, '..', String(taskfile));
    const found = [path, ...taskFilesOf.task.map((each) => `${path}/${each}`)].find((each) => read(each) !== undefined);
    const namespace = flatten ? outer.namespace : `${outer.namespace}${name}:`;
    const folder = dir ? posix.join(file, '..', String(dir)) : outer.folder;
    const isInternal = outer.isInternal || internal === true;
    const inner = { ...place, namespace, folder, isInternal, scopes: [...place.scopes, passed] };
    return found ? tasksIn(found, read, inner, depth + 1) : [];
  });
  return [...own, ...included];
}

/** Of Go's templates, it knows variables, `default`, and `if` on a variable. */
function filled(text: string, variables: Variables): string {
  const valueOfTerm = (term: string): string | undefined =>
    term.startsWith('.') ? variables.get(term.slice(1)) : /^["`]?(.*?)["`]?$/.exec(term)?.[1];
  const conditional = /\{\{-? *if (\.\w+) *-?\}\}(.*?)(?:\{\{-? *else *-?\}\}(.*?))?\{\{-? *end *-?\}\}/gs;
  return text
    .replace(conditional, (_, term, whenSet, otherwise = '') => (valueOfTerm(term) ? whenSet : otherwise))
    .replace(/\{\{-? *(.*?) *-?\}\}/g, (_, action: string) => {
      if (action === 'exeExt') return '';
      if (/^\.\w+$/.test(action)) return valueOfTerm(action) ?? `\${${action.slice(1)}}`;
      const usual = /^default (".*"|\S+) (\.\w+)$/.exec(action)?.slice(1).reverse();
      const terms = usual ?? /^(\.\w+) *\| *default (".*"|\S+)$/.exec(action)?.slice(1);
      return terms ? (terms.map(valueOfTerm).find(Boolean) ?? '') : computedFrom([]);
    });
}

function withScopes(start: Variables, scopes: unknown[]): Variables {
  const variables = new Map(start);
  for (const [name, value] of scopes.flatMap((scope) => Object.entries(tableAt(scope)))) {
    const { sh } = tableAt(value);
    variables.set(name, filled(sh ? `$(${String(sh).trim()})` : String(value ?? '').trim(), variables));
  }
  return variables;
}

const isForThisSystem = ({ platforms }: Table): boolean =>
  !platforms || textsIn(platforms).some((each) => each.startsWith(process.platform.replace('win32', 'windows')));

export const readTaskfile: TaskFileReader = (file, read, given) => {
  const tasks = new Map(tasksIn(file, read, { namespace: '', folder: '.', scopes: [], environments: [] }));

  function linesOfCall(name: string, passed: Table, seen: Set<string>): TaskLine[] {
    const [task, call] = [tasks.get(name) ?? tasks.get(`${name}:default`), JSON.stringify([name, passed])];
    if (!task || !isForThisSystem(task.entry) || seen.has(call) || seen.size > maxCalls) return [];
    seen.add(call);
    const { entry, namespace, scopes } = task;
    const start = new Map([...Object.entries(builtIn), ...knownEnvironment, ...given]);
    const variables = withScopes(start, [...scopes, Object.fromEntries(given), passed, entry.vars]);
    const folder = posix.join(task.folder, withRelativePaths(filled(textsIn(entry.dir)[0] ?? '.', variables)));
    const exported = [...task.environments, entry.env];
    const values = withScopes(variables, exported);
    const environment = new Map(
      exported.flatMap((each) => Object.keys(tableAt(each))).map((key) => [key, values.get(key) ?? '']),
    );
    const linesOfStep = (step: Table): TaskLine[] => {
      if (!isForThisSystem(step)) return [];
      if (typeof step.defer === 'object') return linesOfStep(tableAt(step.defer));
      if (typeof step.task !== 'string')
        return textsIn([step.cmd, step.defer]).map((line) => {
          const text = filled(line, variables).trim();
          const mayFail = step.ignore_error === true;
          return { name, folder, environment, mayFail, text: folder === '.' ? withRelativePaths(text) : text };
        });
      const inner = withScopes(variables, [step.vars]);
      const given = Object.keys(tableAt(step.vars)).map((key) => [key, inner.get(key)]);
      const called = step.task.startsWith(':') ? step.task.slice(1) : namespace + step.task;
      return linesOfCall(filled(called, variables), Object.fromEntries(given), seen);
    };
    const stepsIn = (list: unknown, key: string): Table[] =>
      Object.values(tableAt(list)).map((each) => (typeof each === 'string' ? { [key]: each } : tableAt(each)));
    const required = stepsIn(tableAt(entry.requires).vars, 'name').map((each) => String(each.name));
    const needsInput = entry.prompt !== undefined || required.some((key) => !values.has(key));
    const isSkipped = entry.status !== undefined || (entry.sources !== undefined && entry.method !== 'none');
    const own = stepsIn(entry.cmds ?? [entry], 'cmd')
      .flatMap(linesOfStep)
      .map((line) => ({
        ...line,
        skipped: isSkipped || line.skipped,
        mayFail: entry.ignore_error === true || line.mayFail,
      }));
    const lines = [...stepsIn(entry.deps, 'task').flatMap(linesOfStep), ...own];
    return needsInput ? lines.map((line) => ({ ...line, needsInput })) : lines;
  }

  function linesOf(words: string[]): TaskLine[] {
    const seen = new Set<string>();
    return (words.length > 0 ? words : ['default']).flatMap((name) => linesOfCall(name, {}, seen));
  }
  const offered = [...tasks].filter(
    ([, { entry, isInternal }]) => !isInternal && entry.internal !== true && isForThisSystem(entry),
  );
  return { names: offered.map(([name]) => name), linesOf };
};
