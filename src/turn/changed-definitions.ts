/** Finds changes to what defines a check: a tool's settings, a script, or a file that the command runs. */
import { posix } from 'node:path';
import type { Check } from '../config/config.ts';
import type { WeakeningSigns } from '../ecosystems/ecosystem.ts';
import { weakeningSigns } from '../ecosystems/index.ts';
import { commandsIn, type SimpleCommand } from '../effects/commands.ts';
import type { Change, Trees } from '../snapshots/trees.ts';
import type { Weakening } from './weakenings.ts';

type Scripts = NonNullable<WeakeningSigns['scripts']>;

/** The project before and after a repair. */
interface Repair {
  before(path: string): string | undefined;
  after(path: string): string | undefined;
  /** The checks' commands, and those of the root's scripts that they reach. */
  commands: SimpleCommand[];
}

const ownConfig = /^turngate\.jsonc?$/;

/** Includes the commands within a quoted argument, as in `concurrently "npm run lint" "npm test"`. */
function allCommandsIn(text: string): SimpleCommand[] {
  return commandsIn(text).flatMap((command) => [
    command,
    ...command.words.filter((word) => word.includes(' ') && word.length < text.length).flatMap(allCommandsIn),
  ]);
}

/** The scripts of one file that these commands start, directly or through other scripts, each with its commands. */
function scriptsReached(commands: SimpleCommand[], scripts: Scripts, text?: string): Map<string, SimpleCommand[]> {
  const bodies = Object.entries(scripts.read(text));
  const reached = new Map<string, SimpleCommand[]>();
  const pending = [...commands];
  for (const { words } of pending)
    for (const [name, body] of bodies) {
      if (reached.has(name) || !words.some((word) => scripts.isCalledBy(name, word))) continue;
      const inner = allCommandsIn(String(body));
      reached.set(name, inner);
      pending.push(...inner);
    }
  return reached;
}

/** A file that is only handed to a tool does not count: that is what the agent was asked to fix. */
function filesRunBy({ words: [program, first], folder = '.' }: SimpleCommand): string[] {
  if (program === undefined) return [];
  const implicit = weakeningSigns('implicitFiles').flatMap(
    (files) => (Object.hasOwn(files, program) && files[program]) || [],
  );
  const named = first !== undefined && weakeningSigns('interpreters').flat().includes(program) ? first : program;
  return [named, ...implicit].map((file) => posix.join(folder, file));
}

function changedScripts(path: string, { before, after, commands }: Repair): Weakening[] {
  return weakeningSigns('scripts')
    .filter(({ file }) => file === posix.basename(path))
    .flatMap((scripts) => {
      const text = before(path);
      const [old, now] = [scripts.read(text), scripts.read(after(path))];
      return [...scriptsReached(commands, scripts, text).keys()].filter((name) => old[name] !== now[name]);
    })
    .map((script) => ({ kind: 'changed-script', path, script }));
}

function changedManifestSettings(path: string, { before, after }: Repair): Weakening[] {
  return weakeningSigns('manifestSettings')
    .filter(({ file }) => file === posix.basename(path))
    .flatMap(({ read }) => {
      const [old, now] = [read(before(path)), read(after(path))];
      return Object.keys({ ...old, ...now }).filter((key) => old[key] !== now[key]);
    })
    .map((key) => ({ kind: 'changed-settings', path, ...(key && { key }) }));
}

function changedDefinitions({ path, from = path }: Change, repair: Repair): Weakening[] {
  const oldName = posix.basename(from);
  if (ownConfig.test(oldName) || weakeningSigns('settingsFile').some((pattern) => pattern.test(oldName)))
    return [{ kind: 'changed-settings', path }];
  if (repair.commands.flatMap(filesRunBy).some((file) => file === from || file === path))
    return [{ kind: 'changed-program', path }];
  return [...changedScripts(path, repair), ...changedManifestSettings(path, repair)];
}

/** Returns a function that judges one changed file. */
export function definitionChecker(
  trees: Trees,
  from: string,
  to: string,
  checks: Check[],
): (change: Change) => Weakening[] {
  const before = (path: string): string | undefined => trees.read(from, path);
  const direct = checks.flatMap(({ run }) => (run ? allCommandsIn(run) : []));
  const throughScripts = weakeningSigns('scripts').flatMap((scripts) =>
    [...scriptsReached(direct, scripts, before(scripts.file)).values()].flat(),
  );
  const repair: Repair = { before, after: (path) => trees.read(to, path), commands: [...direct, ...throughScripts] };
  return (change) => changedDefinitions(change, repair);
}
