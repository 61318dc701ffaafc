/** Shell code as lines that can each be started by themselves. */
import { chainOf, statementsOf } from '../../effects/commands.ts';
import { resolveFrom } from '../scripts.ts';

/** Shell code, and where it starts, relative to the root. */
export interface Line {
  text: string;
  folder: string;
}

/** Outside its runner a line lacks the runner's variables, and outside its file those that the file sets. */
export const standsAlone = ({ text }: Line): boolean =>
  !/[$`]|\{\{|^#!|^(?:export|source|\.|if|then|else|elif|fi|for|while|do|done|case|esac|\w+=\S*$)(?: |$)|\|\| exit 0/.test(
    text,
  );

/** Splits at `&&` and at the ends of lines, and turns `cd` into each line's folder. */
export function linesOf({ text, folder: start }: Line): Line[] {
  let folder = start;
  return statementsOf(text.replace(/\s*\\\n\s*/g, ' ')).flatMap((statement): Line[] => {
    const subshell = /^\(([^()]*)\)$/.exec(statement)?.[1];
    if (subshell) return linesOf({ text: subshell, folder });
    const [, target, rest] = /^cd\s+["']?([\w.][\w./-]*)["']?\s*(?:&&\s*(.*))?$/s.exec(statement) ?? [];
    if (target) folder = resolveFrom(folder, target);
    if (target) return rest ? linesOf({ text: rest, folder }) : [];
    return /^set [-+]/.test(statement) ? [] : chainOf(statement).map((step) => ({ text: step, folder }));
  });
}
