/** Commands inside words. */
import { forEachChild, type ParsedScript, type ProcessSubstitutionPart, type SyntaxNode } from 'unbash';
import { feed, pipe } from '../../streams.ts';
import { unknown, type Value, withText } from '../../value.ts';
import { fork, nested, type Scope } from './scope.ts';
import { runScript } from './walk.ts';

function outputOf(script: ParsedScript | undefined, scope: Scope): Value {
  if (!script) return unknown();
  const output = pipe(scope.analysis);
  runScript(script, fork(scope, { 1: output }));
  return output.read();
}

export function substitute(script: ParsedScript | undefined, scope: Scope): Value {
  const value = outputOf(script, scope);
  let end = value.text.length;
  while (value.text[end - 1] === '\n') end--;
  return withText(value, value.text.slice(0, end));
}

/** Gives the path that stands for the process. */
export function substituteProcess({ operator, script }: ProcessSubstitutionPart, scope: Scope): string {
  const { pipes } = scope.analysis;
  const started = fork(scope);
  const consume = (value: Value): void => script && runScript(script, fork(started, { 0: feed(value) }));
  // A reader runs even if nothing is ever written to it.
  if (operator === '>') consume(unknown());
  const stream = operator === '<' ? feed(outputOf(script, scope)) : { read: unknown, write: consume };
  const path = `/dev/fd/${63 + pipes.size}`;
  pipes.set(path, stream);
  return path;
}

/** For syntax whose value does not matter, such as arithmetic and tests. */
export function runSubstitutionsIn(node: SyntaxNode, scope: Scope): void {
  const pending = [node];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const script = next;
    if (script.type === 'Script') nested(scope.analysis, () => outputOf(script, scope));
    else forEachChild(next, (child) => void pending.push(child));
  }
}
