/** Shell code as lines that can each be started by themselves. */
import { chainOf, commandsIn, statementsOf } from '../../effects/commands.ts';
import { resolveFrom } from '../scripts.ts';

/** Shell code, and where it starts, relative to the root. */
export interface Line {
  text: string;
  folder: string;
  /** The globs, from the root, of the files that `{files}` in its text stands for. */
  inputs?: string[];
}

/** `$(git ls-files)` works anywhere. `$(CC)` and `$(shell pwd)` are Make's. */
const variable = /\$(?!\((?:git|go|find|pwd|ls|cat|gofmt|nproc)\b)[\w{(@*?$]|`|\{\{/;
const partOfScript =
  /^(?:#!|(?:export|source|\.|if|then|else|elif|fi|for|while|do|done|case|esac|\w+=\S*$)(?: |$))|\|\| exit 0/;

/** Outside its runner a line lacks the runner's variables, and outside its file those that the file sets. */
export const standsAlone = ({ text }: Line): boolean => !variable.test(text) && !partOfScript.test(text);

/** Fills in the variables that a shell file sets to plain words. The first value counts, which is the default. */
export function withConstants(code: string): string {
  const assigned = [
    ...code.matchAll(/^(?:export |readonly )?(\w+)=(?:"([\w ./*=-]*)"|'([\w ./*=-]*)'|([\w./*=-]*))$/gm),
  ];
  const values = new Map(assigned.reverse().map(([, name, ...value]) => [name, value.join('')]));
  return code.replace(/\$\{(\w+)\}|\$(\w+)/g, (whole, braced, bare) => values.get(braced ?? bare) ?? whole);
}

const compound = /^(?:if|for|while|case|function|export|source|\.|\{)\s|^[\w-]+ *\(\) *\{| \|\| |<<|&\n/;

/** For the code that follows a command. */
const isForgiven = (rest: string): boolean =>
  /^\s*\|\|\s*(?:true|:|echo (?:"[^"]*"|[^;&\n")])*(?:[\n)]|$)|exit 0)/.test(rest);

/**
 * For an `if`, a loop, a command with `||` or a block that cannot be split: the commands in it whose exit code counts. Those in a pipe or a
 * substitution are there for their output, and a failure before `|| true` is none.
 */
export function decisiveLines(line: Line): Line[] {
  const { text } = line;
  const [, name, values, body] = /^for (\w+) in ([\w ./-]+?)\s*[;\n]\s*do\s(.*)\bdone$/s.exec(text) ?? [];
  if (values && body)
    return values
      .split(/ +/)
      .flatMap((value) =>
        linesOf({ ...line, text: body.replace(new RegExp(`\\$(?:${name}\\b|\\{${name}\\})`, 'g'), value) }),
      )
      .flatMap(decisiveLines);
  if (!compound.test(text)) return [line];
  return commandsIn(text).flatMap(({ start, end, folder }) =>
    folder === undefined ||
    /(?:\$\(|`|[^|]\|)\s*$/.test(text.slice(0, start)) ||
    /^\s*\|(?!\|)/.test(text.slice(end)) ||
    isForgiven(text.slice(end))
      ? []
      : { text: text.slice(start, end), folder: resolveFrom(line.folder, folder) },
  );
}

const changeOfFolder = /^(?:cd|pushd)\s+["']?([\w.][\w./-]*|-)["']?\s*(?:&&\s*(.*))?$/s;

/** The steps of a statement, with each `cd` to a plain path as one of them. */
function stepsIn(statement: string): string[] {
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
      return /^set [-+]/.test(step)
        ? []
        : chainOf(step.replace(/^exec (?=[a-z])/, '')).map((text) => ({ text, folder }));
    });
}
