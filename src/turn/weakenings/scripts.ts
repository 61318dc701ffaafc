/** Finds package scripts, recipes and shell scripts that let more pass than they did. */
import type { Check } from '../../config/config.ts';
import { checkName, loosenedCommand } from './commands.ts';
import type { Diff } from './diff.ts';
import { holdsScripts, scriptsOf } from './suspects.ts';
import type { Found } from './weakening.ts';

const wordsOf = (command: string): string[] => command.match(/[^\s"'&|;()]+/g) ?? [];

/** A script counts if a check leads to it, or if its name says that it is a check: agents run those themselves. */
export function loosenedScripts(diff: Diff, checks: Check[]): Found[] {
  return diff.files.flatMap((file) => {
    const scripts = holdsScripts(file, diff.signs) && scriptsOf(file.oldPath, diff.signs);
    if (!scripts) return [];
    const { read, isCalledBy = (name, word) => name === word } = scripts;
    const [before, after] = [read(file.text('before'), file.oldPath), read(file.text('after'), file.oldPath)];
    const names = Object.keys(before);
    const calledBy = (command: string): string[] =>
      names.filter((name) => wordsOf(command).some((word) => isCalledBy(name, word)));
    const reached = new Set(checks.flatMap(({ run = '' }) => calledBy(run)));
    for (const name of reached) for (const inner of calledBy(String(before[name]))) reached.add(inner);

    return names
      .filter((name) => after[name] !== undefined && after[name] !== before[name])
      .filter((name) => reached.has(name) || (checkName.test(name) && !/fix|watch|update|clean|dev/.test(name)))
      .flatMap((script) =>
        loosenedCommand(String(before[script]), String(after[script]), diff, checkName.test(script)).map(
          (how): Found => ({ kind: 'changed-script', path: file.path, script, how }),
        ),
      );
  });
}
