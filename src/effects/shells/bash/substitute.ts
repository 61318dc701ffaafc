/** Commands inside words. */
import { forEachChild, type ParsedScript, type ProcessSubstitutionPart, type SyntaxNode } from 'unbash';
import { nested } from '../../analysis.ts';
import { fixedInput, pipe } from '../../streams.ts';
import { unknown, type Value, withText } from '../../value.ts';
import { type BashState, fork } from './state.ts';

function outputOf(script: ParsedScript | undefined, shell: BashState): Value {
  if (!script) return unknown();
  const output = pipe(shell.analysis);
  shell.walker.runScript(script, fork(shell, { 1: output }));
  return output.read();
}

export function substitute(script: ParsedScript | undefined, shell: BashState): Value {
  const value = outputOf(script, shell);
  let end = value.text.length;
  while (value.text[end - 1] === '\n') end--;
  return withText(value, value.text.slice(0, end));
}

/** Runs `<(…)` or `>(…)`, and returns the `/dev/fd` path that stands for it. */
export function substituteProcess({ operator, script }: ProcessSubstitutionPart, shell: BashState): string {
  const { pipes } = shell.analysis;
  const started = fork(shell);
  const consume = (value: Value): void =>
    script && shell.walker.runScript(script, fork(started, { 0: fixedInput(value) }));
  // The command in `>(…)` runs even if nothing is written to it.
  if (operator === '>') consume(unknown());
  const stream = operator === '<' ? fixedInput(outputOf(script, shell)) : { read: unknown, write: consume };
  const path = `/dev/fd/${63 + pipes.size}`;
  pipes.set(path, stream);
  return path;
}

/** Runs the commands inside syntax whose own value does not matter, such as arithmetic and tests. */
export function runSubstitutionsIn(node: SyntaxNode, shell: BashState): void {
  const pending = [node];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const script = next;
    if (script.type === 'Script') nested(shell.analysis, () => outputOf(script, shell));
    else forEachChild(next, (child) => void pending.push(child));
  }
}
