/** Follows the control flow. Every branch is taken, since any of them might be. */

import type { CompoundList, Pipeline, PipelineNode, Select, Statement, While } from 'unbash';
import { type AndOr, type Case, type For, type If, type ParsedScript, parse } from 'unbash';
import { limits } from '../../limits.ts';
import { feed, pipe } from '../../streams.ts';
import { isKnown, sourcesOf, UNKNOWN, unknown, type Value, withText } from '../../value.ts';
import { runCommand } from './command.ts';
import { expandText, expandWord } from './expand.ts';
import { rescannedCharacters } from './parse-cost.ts';
import { redirected } from './redirect.ts';
import { afterTest, fork, lookUp, merge, nested, type Scope, spend } from './scope.ts';
import { runSubstitutionsIn } from './substitute.ts';

/** A loop over more items or lines than this is followed once more, with an unknown one. */
const maxRounds = 200;

function inside(scope: Scope, what: 'forks' | 'branches', work: () => void): void {
  scope.analysis[what]++;
  work();
  scope.analysis[what]--;
}

function runList(statements: readonly Statement[], scope: Scope): void {
  for (const { command, background } of statements) {
    if (background) inside(scope, 'forks', () => runNode(command, fork(scope)));
    else runNode(command, scope);
  }
}

function runBody({ commands }: CompoundList, scope: Scope): void {
  nested(scope.analysis, () => runList(commands, scope));
}

function branch(scope: Scope, work: (inner: Scope) => void): Scope {
  const inner = fork(scope);
  inside(scope, 'branches', () => work(inner));
  return inner;
}

function runAndOr({ commands, operators }: AndOr, scope: Scope): void {
  let startedIn = scope.cwd;
  for (const [index, command] of commands.entries()) {
    if (index === 0) runNode(command, scope);
    else if (operators[index - 1] === '&&') inside(scope, 'branches', () => runNode(command, scope));
    else {
      // A `cd` on the left is taken to have worked.
      const moved = scope.cwd === startedIn ? undefined : scope.cwd;
      merge(scope, [scope, branch(scope, (inner) => runNode(command, inner))]);
      scope.cwd = moved ?? scope.cwd;
      startedIn = scope.cwd;
    }
  }
}

function runPipeline({ commands }: Pipeline, scope: Scope): void {
  if (commands.length === 1 && commands[0]) {
    runNode(commands[0], scope);
    return;
  }
  let input = scope.streams[0] ?? feed(unknown());
  for (const [index, command] of commands.entries()) {
    const output = (index === commands.length - 1 && scope.streams[1]) || pipe(scope.analysis);
    inside(scope, 'forks', () => runNode(command, fork(scope, { 0: input, 1: output })));
    input = output;
  }
}

function runIf(node: If, scope: Scope): void {
  const ends = [node, ...node.elif].map(({ clause, then }) => {
    runBody(clause, scope);
    return branch(scope, (inner) => runBody(then, inner));
  });
  merge(scope, [...ends, branch(scope, (inner) => node.else && runBody(node.else, inner))]);
}

function runCase({ word, items }: Case, scope: Scope): void {
  expandText(word, scope);
  afterTest(scope);
  merge(scope, [scope, ...items.map(({ body }) => branch(scope, (inner) => runBody(body, inner)))]);
}

function bounded(items: readonly Value[]): readonly Value[] {
  return items.length > maxRounds ? [...items.slice(0, maxRounds), unknown(sourcesOf(items))] : items;
}

function runFor({ name, wordlist, body }: For | Select, scope: Scope): void {
  const items = wordlist?.flatMap((word) => expandWord(word, scope)) ?? lookUp(scope, '@') ?? [];
  for (const item of bounded(items)) {
    scope.variables.set(name.value, [item]);
    inside(scope, 'branches', () => runBody(body, scope));
  }
}

function runWhile({ kind, clause, body }: While, scope: Scope): void {
  const test = clause.commands[0]?.command;
  const program = test?.type === 'Command' ? test.name?.value : undefined;
  const endless = kind === 'while' ? program === 'true' || program === ':' : program === 'false';
  if (endless && body.commands.length > 0 && body.commands.every(({ background }) => background))
    scope.analysis.effects.push({ kind: 'fork-bomb' });

  const input = scope.streams[0]?.read() ?? unknown();
  const lines = program === 'read' ? input.text.split('\n', maxRounds + 1).filter(Boolean) : [];
  const rounds = lines.length > 0 ? bounded(lines.map((line) => withText(input, line))) : [input];
  const ends = rounds.map((line) =>
    branch(fork(scope, { 0: feed(line) }), (inner) => {
      runBody(clause, inner);
      runBody(body, inner);
    }),
  );
  merge(scope, [scope, ...ends]);
}

export function runNode(node: PipelineNode | AndOr | CompoundList, scope: Scope): void {
  spend(scope.analysis, 1);
  if (node.type === 'Command') runCommand(node, scope);
  else if (node.type === 'AndOr') runAndOr(node, scope);
  else if (node.type === 'Pipeline') runPipeline(node, scope);
  else if (node.type === 'If') runIf(node, scope);
  else if (node.type === 'Case') runCase(node, scope);
  else if (node.type === 'For' || node.type === 'Select') runFor(node, scope);
  else if (node.type === 'While') runWhile(node, scope);
  else if (node.type === 'CompoundList') runBody(node, scope);
  else if (node.type === 'BraceGroup') runBody(node.body, scope);
  else if (node.type === 'Subshell') runShell(fork(scope), (inner) => runBody(node.body, inner));
  else if (node.type === 'Coproc') runNode(node.body, fork(scope));
  else if (node.type === 'Function') {
    spend(scope.analysis, scope.functions.size >> 3);
    scope.functions = new Map(scope.functions).set(node.name.value, node.body);
  } else if (node.type === 'Redirected') {
    const { streams } = scope;
    scope.streams = redirected(node.redirects, scope);
    runNode(node.command, scope);
    scope.streams = streams;
  } else if (node.type === 'ArithmeticFor') {
    for (const part of [node.initialize, node.test, node.update]) if (part) runSubstitutionsIn(part, scope);
    merge(scope, [scope, branch(scope, (inner) => runBody(node.body, inner))]);
  } else {
    runSubstitutionsIn(node, scope);
    afterTest(scope, node.expression?.type === 'TestUnary' ? node.expression.operator : '');
  }
}

/** A shell from its start to its exit, when its traps run. */
export function runShell(scope: Scope, work: (scope: Scope) => void): void {
  work(scope);
  for (const trap of scope.traps.splice(0)) runCode(trap, scope);
}

export function runScript(script: ParsedScript, scope: Scope): void {
  if (script.errors?.some(({ message }) => message.includes('nesting depth')))
    scope.analysis.limit ??= `the command is nested more than ${limits.depth} levels deep`;
  nested(scope.analysis, () => runList(script.commands, scope));
}

/** Shell code from any source. The parser keeps what it can of broken text, and a shell too runs the lines before. */
export function runCode({ text, sources }: Value, scope: Scope): void {
  spend(scope.analysis, 2 + (text.length >> 3) + (text.length > 1000 ? rescannedCharacters(text) >> 2 : 0));
  const hidden = isKnown(text) && sources.some(({ kind }) => kind === 'decoded');
  if (hidden || (text === UNKNOWN && sources.some(({ kind }) => kind !== 'file')))
    scope.analysis.effects.push({ kind: 'execute', sources });
  if (text === UNKNOWN) return;
  const { codeSources } = scope;
  scope.codeSources = sources;
  runScript(parse(text), scope);
  scope.codeSources = codeSources;
}
