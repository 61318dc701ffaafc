/** Follows the control flow. Every branch is taken, since any of them might be. */

import type {
  AndOr,
  Case,
  CompoundList,
  For,
  If,
  ParsedScript,
  Pipeline,
  PipelineNode,
  Select,
  Statement,
  While,
} from 'unbash';
import { nested, spend } from '../../analysis.ts';
import { matchesGlob } from '../../glob.ts';
import { limits } from '../../limits.ts';
import { fixedInput, pipe } from '../../streams.ts';
import { asGlob, isKnown, sourcesOf, UNKNOWN, unknown, type Value, withText } from '../../value.ts';
import { runCommand } from './command.ts';
import { expandText, expandWord } from './expand.ts';
import { rescannedCharacters } from './parse-cost.ts';
import { redirected } from './redirect.ts';
import { afterTest, type BashState, fork, lookUp, merge } from './state.ts';
import { runSubstitutionsIn } from './substitute.ts';
import { parseLeniently } from './zsh-forms.ts';

/** A loop is followed for at most this many items, and then once more with an unknown item. */
const maxRounds = 200;

function inside(shell: BashState, what: 'forks' | 'branches', work: () => void): void {
  shell.flow[what]++;
  work();
  shell.flow[what]--;
}

function runList(statements: readonly Statement[], shell: BashState): void {
  for (const [index, { command, background }] of statements.entries()) {
    if (index > 0) {
      shell.cwd = shell.beforeFailedCd ?? shell.cwd;
      shell.beforeFailedCd = undefined;
    }
    if (background) inside(shell, 'forks', () => runNode(command, fork(shell)));
    else runNode(command, shell);
  }
}

function runBody({ commands }: CompoundList, shell: BashState): void {
  nested(shell.analysis, () => runList(commands, shell));
}

/** For work that may not run. A `certain` reading keeps what it does to the shell, and drops its effects. */
function perhaps({ analysis }: BashState, work: () => void): void {
  const [effects, starts] = [analysis.effects.length, analysis.starts.length];
  work();
  if (analysis.reading === 'certain') [analysis.effects.length, analysis.starts.length] = [effects, starts];
}

function branch(shell: BashState, work: (inner: BashState) => void): BashState {
  // A branch depends on the `cd` before it, as in `if cd dir; then`.
  shell.beforeFailedCd = undefined;
  const inner = fork(shell);
  inside(shell, 'branches', () => perhaps(shell, () => work(inner)));
  return inner;
}

const isTest = (node: PipelineNode): boolean =>
  node.type === 'Command' ? ['[', 'test', 'grep'].includes(node.name?.value ?? '') : node.type === 'TestCommand';

function runAndOr({ commands, operators }: AndOr, shell: BashState): void {
  let startedIn = shell.cwd;
  for (const [index, command] of commands.entries()) {
    if (index === 0) runNode(command, shell);
    else if (operators[index - 1] === '&&') {
      const run = (): void => inside(shell, 'branches', () => runNode(command, shell));
      if (shell.analysis.reading === 'certain' && commands.slice(0, index).some(isTest)) perhaps(shell, run);
      else run();
    } else {
      // In `cd dir || exit`, assume that the `cd` worked.
      const moved = shell.cwd === startedIn ? undefined : shell.cwd;
      merge(shell, [shell, branch(shell, (inner) => runNode(command, inner))]);
      shell.cwd = moved ?? shell.cwd;
      startedIn = shell.cwd;
    }
  }
}

function runPipeline({ commands }: Pipeline, shell: BashState): void {
  if (commands.length === 1 && commands[0]) {
    runNode(commands[0], shell);
    return;
  }
  let input = shell.streams[0] ?? fixedInput(unknown());
  for (const [index, command] of commands.entries()) {
    const output = (index === commands.length - 1 && shell.streams[1]) || pipe(shell.analysis);
    inside(shell, 'forks', () => runNode(command, fork(shell, { 0: input, 1: output })));
    input = output;
  }
}

function runIf(node: If, shell: BashState): void {
  const ends = [node, ...node.elif].map(({ clause, then }) => {
    runBody(clause, shell);
    return branch(shell, (inner) => runBody(then, inner));
  });
  merge(shell, [...ends, branch(shell, (inner) => node.else && runBody(node.else, inner))]);
}

function runCase({ word, items }: Case, shell: BashState): void {
  const { text } = expandText(word, shell);
  if (shell.analysis.reading === 'certain' && isKnown(text)) {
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

function runWhile({ kind, clause, body }: While, shell: BashState): void {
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

export function runNode(node: PipelineNode | AndOr | CompoundList, shell: BashState): void {
  spend(shell.analysis, 1);
  if (node.type === 'Command') runCommand(node, shell);
  else if (node.type === 'AndOr') runAndOr(node, shell);
  else if (node.type === 'Pipeline') runPipeline(node, shell);
  else if (node.type === 'If') runIf(node, shell);
  else if (node.type === 'Case') runCase(node, shell);
  else if (node.type === 'For' || node.type === 'Select') runFor(node, shell);
  else if (node.type === 'While') runWhile(node, shell);
  else if (node.type === 'CompoundList') runBody(node, shell);
  else if (node.type === 'BraceGroup') runBody(node.body, shell);
  else if (node.type === 'Subshell') runShell(fork(shell), (inner) => runBody(node.body, inner));
  else if (node.type === 'Coproc') runNode(node.body, fork(shell));
  else if (node.type === 'Function') {
    spend(shell.analysis, shell.functions.size >> 3);
    shell.functions = new Map(shell.functions).set(node.name.value, node.body);
  } else if (node.type === 'Redirected') {
    const { streams } = shell;
    shell.streams = redirected(node.redirects, shell);
    runNode(node.command, shell);
    shell.streams = streams;
  } else if (node.type === 'ArithmeticFor') {
    for (const part of [node.initialize, node.test, node.update]) if (part) runSubstitutionsIn(part, shell);
    merge(shell, [shell, branch(shell, (inner) => runBody(node.body, inner))]);
  } else {
    runSubstitutionsIn(node, shell);
    const test = node.expression?.type === 'TestNot' ? node.expression.operand : node.expression;
    const path = test?.type === 'TestUnary' ? test.operand.value : undefined;
    afterTest(shell, node.expression?.type === 'TestUnary' ? node.expression.operator : '', path);
  }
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
