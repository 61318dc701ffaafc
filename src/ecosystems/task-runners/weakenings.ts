import type { WeakeningSigns } from '../weakenings.ts';
import { taskFilesOf } from './index.ts';

const recipe = /^@?([\w./-]+)[^:=\n]*::?(?!=)(.*(?:\n(?:[ \t].*)?$)*)/gm;
const variable = /^(?:export +)?(\w+) *[:?+]?=(.*(?:(?<=\\)\n.*)*)/gm;

/** Each recipe with the names of those that it depends on, and with the file's variables filled in. */
function read(source = ''): Record<string, string> {
  const text = source.replaceAll('\r', '');
  const values = new Map([...text.matchAll(variable)].map(([, name, value = '']) => [name, value.trim()]));
  const recipes: Record<string, string> = Object.create(null);
  for (const [, name = '', body = ''] of text.matchAll(recipe)) {
    const filled = body.replace(/(?:\$[({]|\{\{ *)(\w+)(?: *\}\}|[)}])/g, (use, key) => values.get(key) ?? use);
    if (!name.startsWith('.')) recipes[name] = `${recipes[name] ?? ''}${filled.trimEnd()}\n`;
  }
  return recipes;
}

export const signs: WeakeningSigns = {
  scripts: { files: [...Object.values(taskFilesOf).flat(), '*.mk'], read },
  implicitFiles: taskFilesOf,
};
