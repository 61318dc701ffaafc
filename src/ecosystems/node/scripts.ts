/** Follows a command into the scripts of package.json. */
import { posix } from 'node:path';
import { type Command, quoted, resolveFrom, type Script, type ScriptSource, type ScriptSupport } from '../scripts.ts';
import { tableAt, textsIn } from '../tables.ts';
import { parseManifest } from './manifest.ts';
import { type ScriptCall, scriptCall, scriptsMatching, unwrapOnce } from './script-calls.ts';
import { impliedCommands, targetCommands, tasksOfRun } from './workspace-runs.ts';

export { affectedArguments } from './affected.ts';
export { excluding } from './workspace-runs.ts';
export const unwrap = unwrapOnce;

const manifestIn = (folder: string): string => posix.join(folder, 'package.json');

function scriptsIn(folder: string, { read }: ScriptSource): Record<string, string> | undefined {
  const manifest = parseManifest(read(manifestIn(folder)));
  return manifest && (manifest.scripts ?? {});
}

/** Package managers look for package.json upwards. */
function nearestPackage(folder: string, source: ScriptSource): string {
  const above = posix.dirname(folder);
  return above === folder || scriptsIn(folder, source) ? folder : nearestPackage(above, source);
}

/** A script with those that run before and after it. A pattern gives a call of each script that it matches. */
function scriptsFor(pattern: string, args: string[], folder: string, source: ScriptSource): Script[] {
  const scripts = scriptsIn(folder, source) ?? {};
  const place = { folder, file: manifestIn(folder) };
  if (!Object.hasOwn(scripts, pattern)) return callsOf(pattern, args, folder, source);
  return [`pre${pattern}`, pattern, `post${pattern}`]
    .filter((name) => Object.hasOwn(scripts, name))
    .flatMap((name) => {
      const passed = name === pattern ? args.map(quoted) : [];
      const texts = scripts[name] === 'wireit' ? wireitSteps(name, passed, folder, source) : undefined;
      return (texts ?? [[scripts[name], ...passed].join(' ')]).map((text) => ({ ...place, name, text }));
    });
}

/** The dependencies of an entry in the `wireit` section, and then its command. One in another package is `../core:build`. */
function wireitSteps(name: string, args: string[], folder: string, source: ScriptSource): string[] | undefined {
  const manifest = parseManifest(source.read(manifestIn(folder)));
  const stepsOf = (entry: string, passed: string[], callers: string[]): string[] => {
    const { command, dependencies } = tableAt(manifest?.wireit, entry);
    const needed = [dependencies].flat().flatMap((each) => textsIn(tableAt(each).script ?? each));
    const calls = needed.flatMap((each) => {
      const [, other, script = ''] = /^(\.[^:]*):(.*)/.exec(each) ?? [];
      if (other) return `npm --prefix ${quoted(other)} run ${quoted(script)}`;
      if (manifest?.scripts?.[each]) return `npm run ${quoted(each)}`;
      return callers.includes(each) ? [] : stepsOf(each, [], [...callers, each]);
    });
    return [...calls, ...textsIn(command).map((text) => [text, ...passed].join(' '))];
  };
  const steps = stepsOf(name, args, [name]);
  return steps.length > 0 ? steps : undefined;
}

function callsOf(pattern: string, args: string[], folder: string, source: ScriptSource): Script[] {
  return scriptsMatching(pattern, Object.keys(scriptsIn(folder, source) ?? {})).map((name) => ({
    text: ['npm', 'run', name, ...(args.length > 0 ? ['--', ...args] : [])].map(quoted).join(' '),
    folder,
    file: manifestIn(folder),
  }));
}

/** `run-s`, `run-p` and `npm-run-all` take a script and its arguments as one word. */
function followRunAll({ words, folder }: Command, source: ScriptSource): Script[] {
  const own = words.slice(1, words.includes('--') ? words.indexOf('--') : undefined);
  return own.flatMap((word) => {
    const [pattern = '', ...args] = word.split(' ').filter((each) => !/^(?:--|\{[\d@*].*\})$/.test(each));
    return callsOf(pattern, args, nearestPackage(folder, source), source);
  });
}

function followConcurrently({ words, folder }: Command): Script[] {
  const valued = /^(?:-[ncpmst]|--(?:names|prefix(?:-colors)?|max-processes|success))$/;
  return words
    .filter((word, at) => at > 0 && !word.startsWith('-') && !valued.test(words[at - 1] ?? ''))
    .map((text) => text.replace(/^(?:npm|pnpm|yarn|bun):([^\s*]*)(\*?)(?:\(!.*\))?/, 'run-p "$1$2$2"'))
    .map((text) => ({ text, folder, file: manifestIn(folder) }));
}

/** In `pnpm vitest run`, the word belongs to the program. */
const asksForScript = ({ words }: Command, name = ''): boolean => words.slice(0, words.indexOf(name)).includes('run');

function followInWorkspace(call: ScriptCall, command: Command, source: ScriptSource): Script[] {
  const [runner = ''] = command.words;
  const tasks = tasksOfRun(call, command, source);
  // The program after `pnpm -r exec`, or after `pnpm --filter api` where no package has such a script.
  const program = call.names[0] === 'exec' ? call.args : [...call.names, ...call.args];
  const scripts = tasks.flatMap((task): Script[] => {
    const { dir: folder, name } = task;
    const targets = runner === 'nx' ? targetCommands(source, task) : [];
    if (targets.length > 0)
      return targets.map((text) => ({ name, text, folder, file: posix.join(folder, 'project.json') }));
    const own = scriptsFor(name, call.names.includes(name) ? call.args : [], folder, source);
    if (own.length > 0 || runner !== 'nx') return own;
    const file = posix.join(command.folder, 'nx.json');
    return impliedCommands(source, task, command.folder).map((text) => ({ name, text, folder, file }));
  });
  const runsProgram = scripts.length === 0 && /^(?:pnpm|yarn)$/.test(runner) && !asksForScript(command, call.names[0]);
  const text = program.map(quoted).join(' ');
  const found = runsProgram ? tasks.map(({ dir }) => ({ text, folder: dir, file: manifestIn(dir) })) : scripts;
  return found.map((script) => ({ ...script, inWorkspace: true }));
}

export const follow: ScriptSupport['follow'] = (command, source) => {
  const { words } = command;
  const [program = ''] = words;
  if (/^conc(?:urrently)?$/.test(program)) return followConcurrently(command);
  if (/^(?:run-[sp]|npm-run-all2?)$/.test(program)) return followRunAll(command, source);
  const call = scriptCall(words);
  if (!call) return undefined;
  if (call.filters) return followInWorkspace(call, command, source);

  const folder = nearestPackage(resolveFrom(command.folder, call.folder ?? '.'), source);
  const [name = ''] = call.names;
  const found = scriptsFor(name, call.args, folder, source);
  // `pnpm eslint .` runs a program where there is no such script.
  const isOwnCommand = /^(?:i|ci|install|add|update|dedupe|link|audit|pack|publish|version|npm)$/.test(name);
  const mayBeProgram = /^(?:pnpm|yarn|run|bun)$/.test(program) && !(program === 'pnpm' && asksForScript(command, name));
  if (found.length > 0 || isOwnCommand || !mayBeProgram || (program === 'bun' && /[./]/.test(name))) return found;
  return [
    {
      text: [...(name === 'exec' ? [] : [name]), ...call.args].map(quoted).join(' '),
      folder,
      file: manifestIn(folder),
    },
  ];
};
