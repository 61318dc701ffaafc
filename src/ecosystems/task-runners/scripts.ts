/** Follows `make`, `just`, `task` and `mise run` into the recipes of their targets. Plain variables are filled in; functions are not. */
import { posix } from 'node:path';
import type * as Yaml from 'yaml';
import { resolveFrom, type Script, type ScriptSource, type ScriptSupport, valuesOfFlag } from '../scripts.ts';
import { tableAt, textsIn, tomlTable } from '../tables.ts';
import { taskFilesOf } from './index.ts';

interface Target {
  prerequisites: string[];
  recipe: string[];
}

type Runner = keyof typeof taskFilesOf;

/** Make joins the prerequisites of all rules for one target. */
function addRule(targets: Map<string, Target>, name: string, rule: Target): void {
  const known = targets.get(name);
  if (known?.recipe.length) known.prerequisites.push(...rule.prerequisites);
  else {
    rule.prerequisites.unshift(...(known?.prerequisites ?? []));
    targets.set(name, rule);
  }
}

/** A recipe with a shebang is one program. Of one in another language, only its interpreter is known. */
const asOneScript = ([shebang = '', ...body]: string[]): string =>
  /\b(?:ba|da|z)?sh\b/.test(shebang) ? [shebang, ...body].join('\n') : shebang.slice(2);

function readRecipes(text: string, runner: Runner): Map<string, Target> {
  const variables = new Map([['MAKE', 'make']]);
  const fill = (line: string): string =>
    line.replace(/\$[({](\w+)[)}]|\{\{\s*(\w+)\s*\}\}/g, (whole, a, b) => variables.get(a ?? b) ?? whole);
  const targets = new Map<string, Target>();
  let current: Target | undefined;
  for (const line of text.replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
    const assignment = /^(?:export\s+)?(\w+)\s*(?:[:?]{0,2}=)\s*(.*)$/.exec(line);
    const rule = /^@?([^\s#:][^#:]*)::?(?!=)([^#;]*)(?:;(.*))?/.exec(line);
    if (/^[ \t]+\S/.test(line)) current?.recipe.push(line.trim());
    else if (assignment) variables.set(assignment[1] ?? '', fill(assignment[2] ?? '').replace(/^(["'])(.*)\1$/, '$2'));
    else if (rule) {
      const [, names = '', prerequisites = '', inline] = rule;
      // just writes a prerequisite with arguments in brackets.
      const needed = runner === 'just' ? prerequisites.replace(/\(([\w-]+)[^)]*\)/g, '$1') : prerequisites;
      current = { prerequisites: fill(needed).match(/[^\s|]+/g) ?? [], recipe: inline ? [inline.trim()] : [] };
      // After a just recipe's name come its parameters. Those for any number of arguments get none.
      for (const [, name = ''] of runner === 'just' ? names.matchAll(/ \*(\w+)/g) : []) variables.set(name, '');
      for (const name of fill(names)
        .trim()
        .split(/\s+/, runner === 'just' ? 1 : undefined))
        addRule(targets, name, current);
    }
  }
  for (const target of new Set(targets.values())) {
    const isProgram = runner === 'just' && target.recipe[0]?.startsWith('#!');
    // The caller's arguments are none, as for a parameter that takes any number.
    const bare = runner === 'just' ? target.recipe.map((line) => line.replace(' "$@"', '')) : target.recipe;
    const lines = isProgram ? [asOneScript(bare)] : bare;
    target.recipe = lines.map((line) => fill(line.replace(/^[@+-]+/, '')).replaceAll('$$', '$'));
  }
  return targets;
}

interface TaskEntry {
  cmd?: string;
  task?: string;
  cmds?: (string | TaskEntry)[];
  deps?: (string | TaskEntry)[];
  dir?: string;
}

function readTaskfile(text: string): Map<string, Target> {
  const targets = new Map<string, Target>();
  try {
    const { tasks, vars } = (require('yaml') as typeof Yaml).parse(text, { logLevel: 'error' });
    const fill = (line: string): string =>
      line.replace(/\{\{\s*\.(\w+)\s*\}\}/g, (whole, name) =>
        name === 'CLI_ARGS' ? '' : typeof vars?.[name] === 'string' ? vars[name] : whole,
      );
    for (const [name, value] of Object.entries<string | string[] | TaskEntry | null>(tasks)) {
      const entry: TaskEntry =
        typeof value === 'string' || Array.isArray(value) ? { cmds: [value].flat() } : (value ?? {});
      const lines = (entry.cmds ?? [entry]).flatMap((each) =>
        typeof each === 'string' ? each : each.task ? `task ${each.task}` : (each.cmd ?? []),
      );
      targets.set(name, {
        prerequisites: (entry.deps ?? []).flatMap((each) => (typeof each === 'string' ? each : (each.task ?? []))),
        recipe: lines.map((line) =>
          fill(entry.dir && !line.startsWith('task ') ? `(cd ${entry.dir} && ${line})` : line).trim(),
        ),
      });
    }
  } catch {
    // Task itself will report a broken file.
  }
  return targets;
}

function readMiseTasks(text: string): Map<string, Target> {
  return new Map(
    Object.entries(tableAt(tomlTable(text), 'tasks')).map(([name, value]) => {
      const { run = value, depends, dir } = Object(value);
      const recipe = textsIn(run).map((line) => (dir ? `cd ${dir}\n${line}` : line));
      return [name, { prerequisites: textsIn(depends), recipe }];
    }),
  );
}

/** A Makefile's targets may stand in the files that it includes. */
export function readTargets(runner: Runner, file: string, read: ScriptSource['read']): Map<string, Target> {
  const text = read(file) ?? '';
  if (runner === 'task') return readTaskfile(text);
  if (runner === 'mise') return readMiseTasks(text);
  const included = (_: string, names: string): string =>
    names
      .split(/\s+/)
      .map((name) => read(posix.join(file, '..', name.replace(/["']/g, ''))) ?? '')
      .join('\n');
  return readRecipes(text.replace(/^(?:-?include|import\??) +(.+)$/gm, included), runner);
}

export const follow: ScriptSupport['follow'] = ({ words: [runner, ...args], folder: start }, { read }) => {
  if (runner !== 'make' && runner !== 'just' && runner !== 'task' && runner !== 'mise') return undefined;
  const [directory] = valuesOfFlag(args, /^(?:-C|--directory|--dir)$/);
  const [named] = valuesOfFlag(args, /^(?:-f|--file|--justfile|--taskfile)$/);
  const folder = resolveFrom(start, directory ?? '.');
  const file = (named ? [named] : taskFilesOf[runner])
    .map((name) => posix.join(folder, name))
    .find((path) => read(path) !== undefined);
  if (!file) return undefined;

  const targets = readTargets(runner, file, read);
  const asked = args.filter((word) => !/^-|=|^\d+$/.test(word) && word !== directory && word !== named);
  const seen = new Set<string>();
  const scriptsOf = (name: string): Script[] => {
    const target = seen.has(name) ? undefined : targets.get(name);
    seen.add(name);
    if (name.includes('*') && runner === 'mise')
      return [...targets.keys()]
        .filter((each) => !seen.has(each) && each.startsWith(name.replace(/\*.*/, '')))
        .flatMap(scriptsOf);
    if (!target) return [];
    return [...target.prerequisites.flatMap(scriptsOf), ...target.recipe.map((text) => ({ text, folder, file, name }))];
  };
  if (runner === 'mise' && /^r(?:un)?$/.test(asked[0] ?? '')) asked.shift();
  const first =
    runner === 'task' || runner === 'mise'
      ? ['default']
      : [...targets.keys()].filter((name) => !/^\.|%/.test(name)).slice(0, 1);
  return (asked.length > 0 ? asked : first).flatMap(scriptsOf);
};
