/** Which files are sure to be absent after a command, by how it ended. This is what makes `[ -f a ] || cp b a` harmless. */
import { resolvePath } from '../../paths.ts';
import type { BashState, Outcome } from './state.ts';

type Absent = Outcome['passed'];

/** Of a command such as `exit`, after which the next one does not run. */
export const leaves: Outcome = { passed: undefined, failed: undefined };

/** Of a command that shows nothing more than was known before it. */
export const neutral = ({ absent = [] }: BashState): Outcome => ({ passed: absent, failed: absent });

export const negated = ({ passed, failed }: Outcome): Outcome => ({ passed: failed, failed: passed });

/** What holds whichever of two ways was taken. */
export const common = (a: Absent, b: Absent): Absent => (a && b ? a.filter((path) => b.includes(path)) : (a ?? b));

export const either = (a: Outcome, b: Outcome): Outcome => ({
  passed: common(a.passed, b.passed),
  failed: common(a.failed, b.failed),
});

/** Runs `work` at a place where these files are absent. A place that is never reached is read all the same. */
export function given(absent: Absent, shell: BashState, work: () => Outcome): Outcome {
  const before = shell.absent;
  shell.absent = absent ?? before;
  const outcome = work();
  shell.absent = before;
  return absent ? outcome : leaves;
}

export function chained(first: Outcome, operator: string | undefined, shell: BashState, next: () => Outcome): Outcome {
  return operator === '&&'
    ? either({ ...first, passed: undefined }, given(first.passed, shell, next))
    : either({ ...first, failed: undefined }, given(first.failed, shell, next));
}

/** Keeps the lists short, whatever a script tests. */
const maxAbsent = 20;

/** An empty file counts as absent, since it has nothing to lose. */
export const fileTest = /^-[efrs]$/;

export function ofFileTest(operator: string, path: string, shell: BashState): Outcome {
  const { absent = [] } = shell;
  if (!fileTest.test(operator)) return neutral(shell);
  return { passed: absent, failed: [...absent.slice(-maxAbsent), resolvePath(path, shell.cwd)] };
}

/** For the words between `[` and `]`. */
export function ofTestWords(words: readonly string[], shell: BashState): Outcome {
  if (words.length > maxAbsent) return neutral(shell);
  const at = words.includes('-o') ? words.indexOf('-o') : words.indexOf('-a');
  if (at > 0 && !words.includes('('))
    return chained(ofTestWords(words.slice(0, at), shell), words[at] === '-a' ? '&&' : '||', shell, () =>
      ofTestWords(words.slice(at + 1), shell),
    );
  const [first = '', ...rest] = words;
  if (first === '!') return negated(ofTestWords(rest, shell));
  return rest.length === 1 ? ofFileTest(first, rest[0] ?? '', shell) : neutral(shell);
}
