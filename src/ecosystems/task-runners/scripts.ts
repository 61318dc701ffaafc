/** Follows `make` and `just` into the recipes of their targets. Plain variables are filled in; functions are not. */
import { posix } from 'node:path';
import { resolveFrom, type Script, type ScriptSupport } from '../scripts.ts';
import { taskFilesOf } from './index.ts';

interface Target {
  prerequisites: string[];
  recipe: string[];
}

function readTargets(text: string, runner: 'make' | 'just'): Map<string, Target> {
  const variables = new Map([['MAKE', 'make']]);
  const fill = (line: string): string =>
    line.replace(/\$[({](\w+)[)}]|\{\{\s*(\w+)\s*\}\}/g, (whole, a, b) => variables.get(a ?? b) ?? whole);
  const targets = new Map<string, Target>();
  let current: Target | undefined;
  for (const line of text.replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
    const assignment = /^(?:export\s+)?(\w+)\s*(?:[:?]?=)\s*(.*)$/.exec(line);
    const rule = /^@?([^\s#:][^#:]*)::?(?!=)([^#;]*)(?:;(.*))?/.exec(line);
    if (/^[ \t]+\S/.test(line)) current?.recipe.push(line.trim());
    else if (assignment) variables.set(assignment[1] ?? '', fill(assignment[2] ?? '').replace(/^(["'])(.*)\1$/, '$2'));
    else if (rule) {
      const [, names = '', prerequisites = '', inline] = rule;
      current = { prerequisites: fill(prerequisites).match(/[^\s|]+/g) ?? [], recipe: inline ? [inline.trim()] : [] };
      // After a just recipe's name come its parameters.
      for (const name of fill(names)
        .trim()
        .split(/\s+/, runner === 'just' ? 1 : undefined))
        if (!targets.get(name)?.recipe.length) targets.set(name, current);
    }
  }
  for (const target of new Set(targets.values()))
    target.recipe = target.recipe.map((line) => fill(line.replace(/^[@+-]+/, '')).replaceAll('$$', '$'));
  return targets;
}

export const follow: ScriptSupport['follow'] = ({ words: [runner, ...args], folder: start }, { read }) => {
  if (runner !== 'make' && runner !== 'just') return undefined;
  const optionValue = (...flags: string[]): string | undefined =>
    args.find((_, at) => flags.includes(args[at - 1] ?? ''));
  const [directory, named] = [optionValue('-C', '--directory'), optionValue('-f', '--file', '--justfile')];
  const folder = resolveFrom(start, directory ?? '.');
  const file = (named ? [named] : taskFilesOf[runner])
    .map((name) => posix.join(folder, name))
    .find((path) => read(path) !== undefined);
  if (!file) return undefined;

  const targets = readTargets(read(file) ?? '', runner);
  const asked = args.filter((word) => !/^-|=|^\d+$/.test(word) && word !== directory && word !== named);
  const seen = new Set<string>();
  const scriptsOf = (name: string): Script[] => {
    const target = seen.has(name) ? undefined : targets.get(name);
    seen.add(name);
    if (!target) return [];
    return [...target.prerequisites.flatMap(scriptsOf), ...target.recipe.map((text) => ({ text, folder, file }))];
  };
  const first = [...targets.keys()].filter((name) => !/^\.|%/.test(name)).slice(0, 1);
  return (asked.length > 0 ? asked : first).flatMap(scriptsOf);
};
