/** Tracks a Makefile's `ifeq`, `ifdef`, `else` and `endif`. */
import { isComputed, type Variables } from '../task-file.ts';
import { argumentsIn, expand } from './expansion.ts';

interface Branch {
  /** Whether it counts if all that cannot be told is empty. */
  isLikely: boolean;
  /** No environment and no command can change that. */
  isCertain: boolean;
  /** A branch before it in the same conditional is likely. */
  isLate?: boolean;
}

function judge(directive: string, text: string, variables: Variables): Branch {
  const isNegated = directive.startsWith('ifn');
  if (directive.endsWith('def')) {
    const value = variables.get(expand(text, variables));
    return { isLikely: Boolean(value) !== isNegated, isCertain: value !== undefined };
  }
  const sides = text.startsWith('(') ? argumentsIn(text.slice(1, -1)) : text.slice(1, -1).split(/["']\s+["']/);
  const values = sides.map((side) => expand(side, variables).trim());
  const [left, right] = values.map((value) => (/^"?\$[({].*[)}]"?$/.test(value) ? '' : value));
  const asksShell = text.includes('shell');
  return { isLikely: (left === right) !== isNegated, isCertain: !asksShell && !values.some(isComputed) };
}

export class Conditions {
  private readonly open: Branch[] = [];

  /** A variable has one value, so it is set only in the likely branches. */
  get isLikely(): boolean {
    return this.open.every(({ isLikely }) => isLikely);
  }

  /** Commands count wherever they may run. */
  get isPossible(): boolean {
    return this.open.every(({ isLikely, isCertain }) => isLikely || !isCertain);
  }

  /** Whether the line was a part of a conditional. */
  take(line: string, variables: Variables): boolean {
    const [found, end, directive, text = ''] =
      /^(?:(else|endif)\b\s*)?(?:(ifn?eq|ifn?def)\b\s*(.*))?$/.exec(line) ?? [];
    if (!found) return false;
    const before = end ? this.open.pop() : undefined;
    if (end === 'endif') return true;
    const own = directive ? judge(directive, text, variables) : { isLikely: true, isCertain: true };
    const isLate = before?.isLikely || before?.isLate;
    const isCertain = (isLate || own.isCertain) && (before?.isCertain ?? true);
    this.open.push({ isLikely: own.isLikely && !isLate, isCertain, isLate });
    return true;
  }
}
