/** Follows the control flow. Every branch is taken, since any of them might be. */

import type {
  AndOr,
  Case,
  CaseItem,
  CompoundList,
  For,
  If,
  ParsedScript,
  Pipeline,
  PipelineNode,
  Select,
  Statement,
  TestExpression,
  While,
} from 'unbash';
import { nested, spend } from '../../analysis.ts';
import { matchesGlob } from '../../glob.ts';
import { limits } from '../../limits.ts';
import { fixedInput, pipe } from '../../streams.ts';
import { asGlob, isKnown, sourcesOf, UNKNOWN, unknown, type Value, withText } from '../../value.ts';
import { runCommand } from './command.ts';
import { expandText, expandWord } from './expand.ts';
import { chained, common, either, fileTest, given, leaves, negated, neutral, ofFileTest } from './outcome.ts';
import { rescannedCharacters } from './parse-cost.ts';
import { redirected } from './redirect.ts';
import { afterTest, type BashState, fork, lookUp, merge, type Outcome } from './state.ts';
import { runSubstitutionsIn } from './substitute.ts';
import { parseLeniently } from './zsh-forms.ts';

/** A loop is followed for at most this many items, and then once more with an unknown item. */
const maxRounds = 200;

function inside<Result>(shell: BashState, what: 'forks' | 'branches', work: () => Result): Result {
  shell.flow[what]++;
  const result = work();
  shell.flow[what]--;
  return result;
}

function runList(statements: readonly Statement[], shell: BashState): Outcome {
  let outcome = neutral(shell);
  for (const [index, { command, background }] of statements.entries()) {
    if (index > 0) {
      shell.cwd = shell.beforeFailedCd ?? shell.cwd;
      shell.beforeFailedCd = undefined;
    }
    outcome = given(common(outcome.passed, outcome.failed), shell, () => {
      if (!background) return runNode(command, shell);
      inside(shell, 'forks', () => runNode(command, fork(shell)));
      return neutral(shell);
    });
  }
  return outcome;
}

function runBody({ commands }: CompoundList, shell: BashState): Outcome {
  let outcome = neutral(shell);
  nested(shell.analysis, () => {
    outcome = runList(commands, shell);
  });
  return outcome;
}

/** For work that may not run. A `certain` reading keeps what it does to the shell, and drops its effects. */
function perhaps<Result>({ analysis }: BashState, work: () => Result): Result {
  const [effects, starts] = [analysis.effects.length, analysis.starts.length];
  const result = work();
  if (analysis.reading === 'certain') [analysis.effects.length, analysis.starts.length] = [effects, starts];
  return result;
}

function branch(shell: BashState, work: (inner: BashState) => void): BashState {
  // A branch depends on the `cd` before it, as in `if cd dir; then`.
  shell.beforeFailedCd = undefined;
  const inner = fork(shell);
  inside(shell, 'branches', () => perhaps(shell, () => work(inner)));
  return inner;
}

/** Runs a branch, and adds the state in which it ends to `ends`. */
function runBranch(node: PipelineNode | CompoundList | undefined, shell: BashState, ends: BashState[]): Outcome {
  let outcome = neutral(shell);
  ends.push(
    branch(shell, (inner) => {
      if (node) outcome = runNode(node, inner);
    }),
  );
  return outcome;
}

const isTest = (node: PipelineNode): boolean =>
  node.type === 'Command' ? ['[', 'test', 'grep'].includes(node.name?.value ?? '') : node.type === 'TestCommand';

function runAndOr({ commands, operators }: AndOr, shell: BashState): Outcome {
  let startedIn = shell.cwd;
  let outcome = neutral(shell);
  const printed = shell.streams[1]?.read().text;
  for (const [index, command] of commands.entries()) {
    const operator = operators[index - 1];
    if (index === 0) outcome = runNode(command, shell);
    else if (operator === '&&') {
      const run = (): Outcome => inside(shell, 'branches', () => runNode(command, shell));
      const isDoubtful = shell.analysis.reading === 'certain' && commands.slice(0, index).some(isTest);
      outcome = chained(outcome, operator, shell, isDoubtful ? () => perhaps(shell, run) : run);
    } else {
      // In `cd dir || exit`, assume that the `cd` worked.
      const moved = shell.cwd === startedIn ? undefined : shell.cwd;
      const ends = [shell];
      const { streams } = shell;
      // In `$(git rev-parse --show-toplevel || pwd)`, a command whose answer is known has worked.
      const answer = index === 1 && commands[0]?.type === 'Command' ? streams[1]?.read().text : undefined;
      if (answer && answer !== printed && isKnown(answer)) shell.streams = { ...streams, 1: pipe(shell.analysis) };
      outcome = chained(outcome, operator, shell, () => runBranch(command, shell, ends));
      shell.streams = streams;
      merge(shell, ends);
      shell.cwd = moved ?? shell.cwd;
      startedIn = shell.cwd;
    }
  }
  return outcome;
}

function runPipeline({ commands, prefixes }: Pipeline, shell: BashState): Outcome {
  if (commands.length === 1 && commands[0]) {
    const outcome = runNode(commands[0], shell);
    return prefixes.filter(({ type }) => type === 'Negation').length % 2 === 1 ? negated(outcome) : outcome;
  }
  let input = shell.streams[0] ?? fixedInput(unknown());
  for (const [index, command] of commands.entries()) {
    const output = (index === commands.length - 1 && shell.streams[1]) || pipe(shell.analysis);
    inside(shell, 'forks', () => runNode(command, fork(shell, { 0: input, 1: output })));
    input = output;
  }
  return neutral(shell);
}

function runIf(node: If, shell: BashState): Outcome {
  const ends: BashState[] = [];
  let outcome = leaves;
  let otherwise = neutral(shell).passed;
  for (const { clause, then } of [node, ...node.elif]) {
    const { passed, failed } = given(otherwise, shell, () => runBody(clause, shell));
    outcome = either(
      outcome,
      given(passed, shell, () => runBranch(then, shell, ends)),
    );
    otherwise = failed;
  }
  outcome = either(
    outcome,
    given(otherwise, shell, () => runBranch(node.else, shell, ends)),
  );
  merge(shell, ends);
  return outcome;
}

/** A `case` on the script's first argument, outside any loop, takes a branch that nothing but its caller decides. */
function isDecidedByCaller({ word, items }: Case, { args, firstArgs, flow }: BashState): boolean {
  const isPlain = ({ pattern, terminator = ';;' }: CaseItem): boolean =>
    terminator === ';;' && pattern.every(({ text }) => /^(?:[\w:.*-]+|"[\w:.-]*"|'[\w:.-]*')$/.test(text));
  const isFirstArgument = /^"?\$(?:1|\{1(?::?-[\w-]*)?\})"?$/.test(word.text);
  return isFirstArgument && args === firstArgs && !!args?.[1]?.text && flow.branches === 0 && items.every(isPlain);
}

function runCase(node: Case, shell: BashState): void {
  const { word, items } = node;
  const { text } = expandText(word, shell);
  if (isKnown(text) && (shell.analysis.reading === 'certain' || isDecidedByCaller(node, shell))) {
    const chosen = items.find(({ pattern }) => pattern.some(({ value }) => matchesGlob(asGlob(value), text)));
    if (chosen) runBody(chosen.body, shell);
    return;
  }
  afterTest(shell);
  merge(shell, [shell, ...items.map(({ body }) => branch(shell, (inner) => runBody(body, inner)))]);
}

function bounded(items: readonly Value[]): readonly Value[] {
  return items.length > maxRounds ? [...items.slice(0, maxRounds), unknown(sourcesOf(items))] : items;
}

function runFor({ name, wordlist, body }: For | Select, shell: BashState): void {
  const items = wordlist?.flatMap((word) => expandWord(word, shell)) ?? lookUp(shell, '@') ?? [];
  for (const item of bounded(items)) {
    shell.variables.set(name.value, [item]);
    inside(shell, 'branches', () => runBody(body, shell));
  }
}

/** Whether a condition asks if the script's own file is a link, and it is none. */
function followsNoLink({ commands }: CompoundList, shell: BashState): boolean {
  const test = commands.length === 1 ? commands[0]?.command : undefined;
  const isBracket = test?.type === 'Command' && test.name?.value === '[' && test.args.length === 3;
  const [flag, word] = isBracket ? test.args : [];
  const unary = test?.type === 'TestCommand' && test.expression.type === 'TestUnary' ? test.expression : undefined;
  const [operator = '', operand] = unary ? [unary.operator, unary.operand] : [flag?.text, word];
  const own = shell.variables.get('BASH_SOURCE')?.[0]?.text;
  if (!own || !/^-[hL]$/.test(operator) || operand?.type !== 'Word') return false;
  return expandText(operand, shell).text === own && !shell.analysis.system.linkTarget(own);
}

function runWhile({ kind, clause, body }: While, shell: BashState): void {
  if (kind === 'while' && followsNoLink(clause, shell)) return;
  const test = clause.commands[0]?.command;
  const program = test?.type === 'Command' ? test.name?.value : undefined;
  const endless = kind === 'while' ? program === 'true' || program === ':' : program === 'false';
  if (endless && body.commands.length > 0 && body.commands.every(({ background }) => background))
    shell.analysis.effects.push({ kind: 'fork-bomb' });

  const input = shell.streams[0]?.read() ?? unknown();
  const lines = program === 'read' ? input.text.split('\n', maxRounds + 1).filter(Boolean) : [];
  const rounds = lines.length > 0 ? bounded(lines.map((line) => withText(input, line))) : [input];
  const ends = rounds.map((line) =>
    branch(fork(shell, { 0: fixedInput(line) }), (inner) => {
      runBody(clause, inner);
      runBody(body, inner);
    }),
  );
  merge(shell, [shell, ...ends]);
}

function outcomeOfTest(test: TestExpression, shell: BashState): Outcome {
  spend(shell.analysis, 1);
  if (test.type === 'TestGroup') return outcomeOfTest(test.expression, shell);
  if (test.type === 'TestNot') {
    const outcome = outcomeOfTest(test.operand, shell);
    return test.negations.length % 2 === 1 ? negated(outcome) : outcome;
  }
  if (test.type === 'TestLogical')
    return (
      test.operands.reduce<Outcome | undefined>((first, operand) => {
        const next = (): Outcome => outcomeOfTest(operand, shell);
        return first ? chained(first, test.operator, shell, next) : next();
      }, undefined) ?? neutral(shell)
    );
  const isOfFile = test.type === 'TestUnary' && fileTest.test(test.operator);
  return isOfFile ? ofFileTest(test.operator, expandText(test.operand, shell).text, shell) : neutral(shell);
}

export function runNode(node: PipelineNode | AndOr | CompoundList, shell: BashState): Outcome {
  spend(shell.analysis, 1);
  if (node.type === 'Command') return runCommand(node, shell);
  if (node.type === 'AndOr') return runAndOr(node, shell);
  if (node.type === 'Pipeline') return runPipeline(node, shell);
  if (node.type === 'If') return runIf(node, shell);
  if (node.type === 'CompoundList') return runBody(node, shell);
  if (node.type === 'BraceGroup') return runBody(node.body, shell);
  let outcome = neutral(shell);
  if (node.type === 'Case') runCase(node, shell);
  else if (node.type === 'For' || node.type === 'Select') runFor(node, shell);
  else if (node.type === 'While') runWhile(node, shell);
  else if (node.type === 'Subshell') runShell(fork(shell), (inner) => runBody(node.body, inner));
  else if (node.type === 'Coproc') runNode(node.body, fork(shell));
  else if (node.type === 'Function') {
    spend(shell.analysis, shell.functions.size >> 3);
    shell.functions = new Map(shell.functions).set(node.name.value, node.body);
  } else if (node.type === 'Redirected') {
    const { streams } = shell;
    shell.streams = redirected(node.redirects, shell);
    outcome = runNode(node.command, shell);
    shell.streams = streams;
  } else if (node.type === 'ArithmeticFor') {
    for (const part of [node.initialize, node.test, node.update]) if (part) runSubstitutionsIn(part, shell);
    merge(shell, [shell, branch(shell, (inner) => runBody(node.body, inner))]);
  } else {
    runSubstitutionsIn(node, shell);
    afterTest(shell, node.expression?.type === 'TestUnary' ? node.expression.operator : '');
    if (node.type === 'TestCommand') outcome = outcomeOfTest(node.expression, shell);
  }
  return outcome;
}

/** Runs a shell's work, and then its traps, as its exit would. */
export function runShell(shell: BashState, work: (shell: BashState) => void): void {
  work(shell);
  for (const trap of shell.traps.splice(0)) runCode(trap, shell);
}

export function runScript(script: ParsedScript, shell: BashState): void {
  if (script.errors?.some(({ message }) => message.includes('nesting depth')))
    shell.analysis.limit ??= `the command is nested more than ${limits.depth} levels deep`;
  nested(shell.analysis, () => runList(script.commands, shell));
}

/**
 * Runs code from any source. Broken code is run as far as it parses, since Bash also runs the lines before an error.
 */
export function runCode({ text, sources }: Value, shell: BashState): void {
  spend(shell.analysis, 2 + (text.length >> 3) + (text.length > 1000 ? rescannedCharacters(text) >> 2 : 0));
  const hidden = isKnown(text) && sources.some(({ kind }) => kind === 'decoded');
  if (hidden || (text === UNKNOWN && sources.some(({ kind }) => kind !== 'file')))
    shell.analysis.effects.push({ kind: 'execute', sources });
  if (text === UNKNOWN) return;
  const { codeSources } = shell;
  shell.codeSources = sources;
  const { script, rest } = parseLeniently(text);
  runScript(script, shell);
  if (rest) nested(shell.analysis, () => runCode({ text: rest, sources }, shell));
  shell.codeSources = codeSources;
}
