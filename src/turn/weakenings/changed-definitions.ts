/** Finds any change to what defines a check: a tool's settings, a script, or a file that the command runs. */
import { posix } from 'node:path';
import type { Check } from '../../config/config.ts';
import { isToolSettings } from '../../ecosystems/index.ts';
import { commandsIn, type SimpleCommand } from '../../effects/commands.ts';
import type { ChangedFile, Diff } from './diff.ts';
import { isOwnConfig, scriptsOf } from './suspects.ts';
import type { Found } from './weakening.ts';

/** Includes the commands within a quoted argument, as in `concurrently "npm run lint" "npm test"`. */
function allCommandsIn(text: string): SimpleCommand[] {
  return commandsIn(text).flatMap((command) => [
    command,
    ...command.words.filter((word) => word.includes(' ') && word.length < text.length).flatMap(allCommandsIn),
  ]);
}

/** The scripts of one file that these commands start, directly or through other scripts, each with its commands. */
function scriptsReached(commands: SimpleCommand[], path: string, diff: Diff): Map<string, SimpleCommand[]> {
  const reached = new Map<string, SimpleCommand[]>();
  const scripts = scriptsOf(path, diff.signs);
  if (!scripts) return reached;
  const { read, isCalledBy = (name, word) => name === word } = scripts;
  const bodies = Object.entries(read(diff.read('before', path), path));
  const pending = [...commands];
  for (const { words } of pending)
    for (const [name, body] of bodies) {
      if (reached.has(name) || !words.some((word) => isCalledBy(name, word))) continue;
      const inner = allCommandsIn(String(body));
      reached.set(name, inner);
      pending.push(...inner);
    }
  return reached;
}

/** A file that is only handed to a tool does not count: that is what the agent was asked to fix. */
function filesRunBy({ words: [program, first], folder = '.' }: SimpleCommand, diff: Diff): string[] {
  if (program === undefined) return [];
  const implicit = diff
    .signsOf('implicitFiles')
    .flatMap((files) => (Object.hasOwn(files, program) && files[program]) || []);
  const named = first !== undefined && diff.signsOf('interpreters').flat().includes(program) ? first : program;
  return [named, ...implicit].map((file) => posix.join(folder, file));
}

function changedScripts(file: ChangedFile, commands: SimpleCommand[], diff: Diff): Found[] {
  const { path } = file;
  const scripts = scriptsOf(path, diff.signs);
  if (!scripts) return [];
  const [old, now] = [scripts.read(file.text('before'), path), scripts.read(file.text('after'), path)];
  return [...scriptsReached(commands, path, diff).keys()]
    .filter((name) => old[name] !== now[name])
    .map((script) => ({ kind: 'changed-script', path, script }));
}

function changedManifestSettings(changed: ChangedFile, diff: Diff): Found[] {
  const { path } = changed;
  return diff
    .signsOf('manifestSettings')
    .filter(({ file }) => file === posix.basename(path))
    .flatMap(({ read }) => {
      const [old, now] = [read(changed.text('before')), read(changed.text('after'))];
      return Object.keys({ ...old, ...now }).filter((key) => old[key] !== now[key]);
    })
    .map((key) => ({ kind: 'changed-settings', path, ...(key && { key }) }));
}

export function changedDefinitions(diff: Diff, checks: Check[]): Found[] {
  const direct = checks.flatMap(({ run }) => (run ? allCommandsIn(run) : []));
  const atRoot = diff.signsOf('scripts').flatMap(({ files }) => files.filter((name) => !name.includes('*')));
  const commands = [...direct, ...atRoot.flatMap((path) => [...scriptsReached(direct, path, diff).values()].flat())];
  const programs = new Set(commands.flatMap((command) => filesRunBy(command, diff)));
  return diff.files.flatMap((file): Found[] => {
    const { path, oldPath } = file;
    if (isOwnConfig(oldPath) || isToolSettings(oldPath)) return [{ kind: 'changed-settings', path }];
    if (programs.has(oldPath) || programs.has(path)) return [{ kind: 'changed-program', path }];
    return [...changedScripts(file, commands, diff), ...changedManifestSettings(file, diff)];
  });
}
