/** Shell code as lines that can each be started by themselves. */
import { chainOf, statementsOf } from '../../effects/commands.ts';
import { resolveFrom } from '../scripts.ts';
import { endsInFailure, ShellWalk } from './shell-walk.ts';

/** Shell code, and where it starts, relative to the root. */
export interface Line {
  text: string;
  folder: string;
  /** The globs, from the root, of the files that `{files}` in its text stands for. */
  inputs?: string[];
}

/** `$(git ls-files)` works anywhere. `$(CC)` and `$(shell pwd)` are Make's. */
const variable = /\$(?!\((?:git|go|find|pwd|ls|cat|gofmt|nproc)\b)[\w{(@*?$]|`|\{\{/;
const freshPlace = /(?<=^(?:\w+=\S+ )*\w+="?)\$\(mktemp(?: -d)?\)(?=[\w./-]*"? +\S)/;
const partOfScript =
  /^(?:#!|(?:set|export|source|\.|if|then|else|elif|fi|for|while|do|done|case|esac|\w+=\S*$)(?: |$))|\|\| exit 0/;

/** Outside its runner a line lacks the runner's variables, and outside its file those that the file sets. */
export const standsAlone = ({ text }: Line): boolean =>
  !variable.test(text.replace(freshPlace, '')) && !partOfScript.test(text);

const compound = /^(?:if|for|while|case|function|export|source|\.|\{)\s|^[\w-]+ *\(\) *\{| \|\| |<<|&\n/;

/** As in `tool bad.txt && exit 1`, whose first command is no check by itself. */
const isMeantToFail = (statement: string): boolean =>
  endsInFailure.test(/^[^|]*? (&& [^|]*?)(?: \|\| [^|]*)?$/.exec(statement)?.[1] ?? '');

/** For an `if`, a loop, a command with `||` or a block that cannot be split: the commands in it whose exit code counts. */
export const decisiveLines = (line: Line): Line[] =>
  compound.test(line.text) || isMeantToFail(line.text) ? new ShellWalk(line).lines : [line];

const changeOfFolder = /^(?:cd|pushd)\s+["']?([\w.][\w./-]*|-)["']?\s*(?:&&\s*(.*))?$/s;

/** The steps of a statement, with each `cd` to a plain path as one of them. */
function stepsIn(statement: string): string[] {
  if (isMeantToFail(statement)) return [statement];
  // In `a && b || true`, it is `b` that is meant to be optional.
  const [, chain, optional] = /^([^|]*) && ([^&|"']*\|\| (?:true|:))$/.exec(statement) ?? [];
  if (chain && optional) return [...stepsIn(chain), optional];
  const steps = chainOf(statement, ['cd']);
  const isPlain = (step: string): boolean => !/\bcd\b/.test(step) || changeOfFolder.test(step) || step.startsWith('(');
  return steps.every(isPlain) ? steps : [statement];
}

/** Splits at `&&` and at the ends of lines, and turns `cd` into each line's folder. */
export function linesOf({ text, folder: start }: Line): Line[] {
  let [folder, previous] = [start, start];
  return statementsOf(text.replace(/\s*\\\n\s*/g, ' '))
    .flatMap((whole) => stepsIn(whole.replace(/ \|\| exit(?: [1-9]| \$\?)?$/, '')))
    .flatMap((step): Line[] => {
      const subshell = /^\(([^()]*)\)$/.exec(step)?.[1];
      if (subshell) return linesOf({ text: subshell, folder });
      const [, target, rest] = changeOfFolder.exec(step.replace(/^popd$/, 'cd -')) ?? [];
      if (target) [folder, previous] = [target === '-' ? previous : resolveFrom(folder, target), folder];
      if (target) return rest ? linesOf({ text: rest, folder }) : [];
      if (isMeantToFail(step)) return [{ text: step, folder }];
      return /^set [-+]/.test(step)
        ? []
        : chainOf(step.replace(/^exec (?=[a-z])/, '')).map((text) => ({ text, folder }));
    });
}
