/** The commands that mise runs for a task of mise.toml. */
import { type Table, tableAt, textsIn, tomlTable } from '../tables.ts';
import { computedFrom, type Read, type TaskFileReader, type TaskLine } from './task-file.ts';

const taskFolders = ['mise-tasks', '.mise-tasks', '.mise/tasks', '.config/mise/tasks', 'mise/tasks'];

/** A task may be a program in a file of its name, with its settings in comments. */
function taskInFile(name: string, read: Read): Table | undefined {
  const path = taskFolders
    .flatMap((folder) => ['', '.sh', '/_default'].map((end) => `${folder}/${name.replaceAll(':', '/')}${end}`))
    .find((each) => /^[\w./-]+$/.test(each) && read(each) !== undefined);
  if (!path) return undefined;
  const settings = tomlTable(
    read(path)
      ?.match(/(?<=^(?:#|\/\/) ?(?:MISE|\[MISE\]) ).*/gm)
      ?.join('\n'),
  );
  // From another folder, only mise knows the way to the file.
  return { ...settings, run: settings.dir ? computedFrom([]) : `./${path}` };
}

export const readMiseTasks: TaskFileReader = (file, read) => {
  const tasks = tableAt(tomlTable(read(file)), 'tasks');
  const names = Object.keys(tasks);
  const namesLike = (pattern: string): string[] =>
    pattern.includes('*') ? names.filter((name) => name.startsWith(pattern.replace(/\*.*/, ''))) : [pattern];

  function linesOf(words: string[]): TaskLine[] {
    const seen = new Set<string>();
    const visit = (name: string): TaskLine[] => {
      if (seen.has(name)) return [];
      seen.add(name);
      const task = tasks[name] ?? taskInFile(name, read);
      const { run = task, depends, dir, sources, skip_if: condition, confirm, env } = tableAt(task);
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
