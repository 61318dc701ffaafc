/** The commands that Python projects keep in the settings of Poe, PDM, taskipy and Hatch. */
import { quoted } from '../scripts.ts';
import { tableAt, tomlTable } from '../tables.ts';

/** Each of these runners has its own mark for the caller's arguments, some with a default. */
export const withDefaults = (line: string): string => line.replace(/\{(?:pos)?args(?::([^{}]*))?\}/g, '$1').trim();

const tablesOf = (runner: string, environment = 'default'): string[] =>
  ({
    poe: ['poe', 'tasks'],
    pdm: ['pdm', 'scripts'],
    task: ['taskipy', 'tasks'],
    hatch: ['hatch', 'envs', environment, 'scripts'],
  })[runner] ?? ['none'];

/** The steps of a task in pyproject.toml. A step that names another task becomes a call of it. */
export function taskSteps(runner: string, name: string, manifest: string | undefined): string[] {
  const [, environment, task = ''] = (runner === 'hatch' && /^(.+):(.+)$/.exec(name)) || ['', undefined, name];
  const tasks = tableAt(tomlTable(manifest), 'tool', ...tablesOf(runner, environment));
  const call = `${runner}${runner === 'pdm' || runner === 'hatch' ? ' run' : ''} ${environment ? `${environment}:` : ''}`;
  const stepsIn = (value: unknown, mayCall: boolean): string[] => {
    if (typeof value === 'string')
      return [withDefaults(mayCall && value !== task && value in tasks ? call + value : value)];
    if (Array.isArray(value)) return value.flatMap((each) => stepsIn(each, true));
    const { cmd, shell, ref, sequence, composite, deps } = tableAt(value);
    const own = Array.isArray(cmd) ? cmd.map((word) => quoted(String(word))).join(' ') : (cmd ?? shell);
    return [deps, ref && [ref], sequence, composite, own].flatMap((each) => (each ? stepsIn(each, false) : []));
  };
  return Object.hasOwn(tasks, task) ? stepsIn(tasks[task], false) : [];
}
