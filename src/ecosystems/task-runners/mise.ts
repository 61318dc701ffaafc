/** The commands that mise runs for a task of mise.toml. */
import { tableAt, textsIn, tomlTable } from '../tables.ts';
import type { TaskFileReader, TaskLine } from './task-file.ts';

export const readMiseTasks: TaskFileReader = (file, read) => {
  const tasks = tableAt(tomlTable(read(file)), 'tasks');
  const names = Object.keys(tasks);
  const namesLike = (pattern: string): string[] =>
    names.filter((name) => (pattern.includes('*') ? name.startsWith(pattern.replace(/\*.*/, '')) : name === pattern));

  function linesOf(words: string[]): TaskLine[] {
    const seen = new Set<string>();
    const visit = (name: string): TaskLine[] => {
      if (seen.has(name)) return [];
      seen.add(name);
      const { run = tasks[name], depends, dir, sources, skip_if: condition, confirm, env } = tableAt(tasks[name]);
      const folder = textsIn(dir)[0]?.replace(/^\{\{ *(?:config_root|cwd) *\}\}/, '.');
      const own = textsIn(run).map((text) => ({
        name,
        text,
        folder,
        environment: new Map(Object.entries(tableAt(env)).map(([key, value]) => [key, String(value)])),
        skipped: (sources ?? condition) !== undefined || undefined,
        needsInput: confirm !== undefined,
      }));
      return [...textsIn(depends).flatMap(namesLike).flatMap(visit), ...own];
    };
    const asked = words[0] === 'run' || words[0] === 'r' ? words.slice(1) : words;
    return (asked.length > 0 ? asked : ['default']).flatMap(namesLike).flatMap(visit);
  }
  return { names, linesOf };
};
