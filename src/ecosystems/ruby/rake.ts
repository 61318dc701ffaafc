/** What Rake's tasks come down to. A Rakefile is a program, so only its plain declarations are read. */
import { spelled } from '../ci-commands.ts';
import type { ProjectFiles } from '../project-files.ts';

/** `task name: [...]` or `task :name => [...]`, with its list, and its block up to the `end` with the same indent. */
const declaration =
  /^( *)(?:multi)?task[ (]+[:"']?(\w+)["']?(?:(?::| *=>) *((?:%[iwIW])?[[(][^\])]*[\])]|[\w:"']+))?\)?(?: +do\b.*\n([\s\S]*?)^\1end| *\{(.*)\})?/gm;
/** The names in a list of symbols, strings or bare words. */
const taskName = /(?<![%\w])\w+(?::\w+)*/g;
const plainShellLine = /^sh[ (]+(["'])((?:(?!\1|#\{).)+)\1\)?$/;

/** The classes that make a task for a linter, with the task's usual name, which is that of the program too. */
const linterTasks = { 'RuboCop::RakeTask': 'rubocop', 'Reek::Rake::Task': 'reek' };

export function rakeCode(files: ProjectFiles): string {
  const more = files.list('lib/tasks').map((name) => `lib/tasks/${name}`);
  return files.read('Rakefile', ...more.filter((name) => name.endsWith('.rake'))).replace(/^\s*#.*/gm, '');
}

const madeWith = (maker: string): string => `${maker}\\.(?:new|create)(?:[ (]+[:"']?(?!do\\b)(\\w+))?`;

/** The names of the tasks that are made with a class, as in `Rake::TestTask.new(:unit)`. */
export const tasksMadeBy = (maker: string, usual: string, code: string): string[] =>
  [...code.matchAll(new RegExp(madeWith(maker), 'g'))].map(([, name = usual]) => name);

/** The strings that a task's block gives to a setting. A list that is computed gives none. */
function valuesIn(block: string, setting: string): string[] {
  const given = new RegExp(
    `\\.${setting} *(?:\\+?=|<<) *(?:%[wW][[(]([^\\])]*)[\\])]|(\\[[^\\]]*\\]|"[^"]*"|'[^']*'))`,
    'g',
  );
  return [...block.matchAll(given)].flatMap(([, words, list = '']) => {
    const isPlain = !`${words}${list}`.includes('#{') && !/\w/.test(list.replace(/(["']).*?\1/g, ''));
    const values = words?.match(/\S+/g) ?? [...list.matchAll(/(["'])(.*?)\1/g)].map(([, , value = '']) => value);
    return isPlain ? values : [];
  });
}

/** What the block of a linter's task passes to the program. */
function argumentsOfTask(task: string, [maker, usual]: [string, string], code: string): string[] {
  const made = new RegExp(`^( *)${madeWith(maker)}["']?\\)?(?: +do\\b([\\s\\S]*?)^\\1end| *\\{(.*)\\})`, 'gm');
  const [, , , long, short] = [...code.matchAll(made)].find(([, , name = usual]) => name === task) ?? [];
  const block = long ?? short ?? '';
  return spelled(
    [
      ...valuesIn(block, 'requires').flatMap((name) => ['--require', name]),
      ...valuesIn(block, 'plugins').flatMap((name) => ['--plugin', name]),
      ...valuesIn(block, 'options'),
      ...valuesIn(block, 'patterns'),
    ].map((word) => [word]),
  );
}

/** The commands that a task stands for. One whose work cannot be told, or that runs the tests, stays a call of Rake. */
function commandsOfTask(task: string, code: string, callers: string[] = []): string[] {
  if (callers.includes(task)) return [];
  const linter = Object.entries(linterTasks).find(([maker, usual]) => tasksMadeBy(maker, usual, code).includes(task));
  if (linter) return [['bundle exec', linter[1], ...argumentsOfTask(task, linter, code)].join(' ')];
  const own = [...code.matchAll(declaration)].filter(([, , name]) => name === task);
  const statements = own.flatMap(([, , , , block, inline]) => (block ?? inline ?? '').match(/\S.*\S/g) ?? []);
  const commands = statements.flatMap((statement) => plainShellLine.exec(statement)?.[2] ?? []);
  const before = own.flatMap(([, , , list = '']) => list.match(taskName) ?? []);
  const isPlain = commands.length === statements.length && before.length + commands.length > 0;
  if (!isPlain || /^(?:test|spec)$/.test(task)) return [`bundle exec rake ${task}`];
  // Under `bundle exec`, Rake's children find the project's gems too.
  const inBundle = commands.map((command) =>
    /^(?:bundle |[\w.]*\/)/.test(command) ? command : `bundle exec ${command}`,
  );
  return [...new Set([...before.flatMap((each) => commandsOfTask(each, code, [...callers, task])), ...inBundle])];
}

/** For a call of Rake that stands for other commands than itself. */
export function commandsBehindRake(args: string[], files: ProjectFiles): string[] {
  const tasks = args.filter((word) => word !== '--trace');
  if (!tasks.every((word) => /^\w[\w:]*$/.test(word))) return [];
  const code = rakeCode(files);
  const asked = tasks.length > 0 ? tasks : ['default'];
  const commands = asked.flatMap((task) => commandsOfTask(task, code));
  return commands.join() === `bundle exec rake ${asked.join(' ')}` ? [] : commands;
}
