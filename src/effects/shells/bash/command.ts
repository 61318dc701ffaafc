/** One simple command: its assignments, redirections and words, and the function or program that they start. */
import type { Assignment, Command } from 'unbash';
import { Call } from '../../call.ts';
import { baseName } from '../../paths.ts';
import { programNamed } from '../../programs/index.ts';
import { runFile } from '../../programs/shells.ts';
import { locate } from '../../streams.ts';
import { joined, known, nothing, quoted, textsOf, UNKNOWN, unknown, type Value, withText } from '../../value.ts';
import { expandText, expandWord } from './expand.ts';
import { isGlob } from './glob.ts';
import { redirected } from './redirect.ts';
import { lookUp, nested, type Scope, spend } from './scope.ts';
import { runCode, runNode } from './walk.ts';

function assign({ name, value, append, index }: Assignment, scope: Scope): Value {
  const before = append || index ? (lookUp(scope, name) ?? [unknown()]) : [];
  spend(scope.analysis, before.length >> 3);
  if (value.type === 'ArrayValue') {
    scope.variables.set(name, [...before, ...value.elements.flatMap((word) => expandWord(word, scope))]);
    return known(name);
  }
  const item = expandText(value, scope);
  spend(scope.analysis, (before[0]?.text.length ?? 0) >> 6);
  scope.variables.set(name, index ? [...before, item] : [joined([...before.slice(0, 1), item])]);
  return known(name);
}

function callFunction(name: string, words: Value[], scope: Scope): void {
  const { analysis, args } = scope;
  const body = scope.functions.get(name);
  const running = analysis.calls.find((call) => call.name === name);
  if (running && analysis.forks > running.forks && analysis.branches === running.branches)
    analysis.effects.push({ kind: 'fork-bomb' });
  if (running || !body) return;
  analysis.calls.push({ name, forks: analysis.forks, branches: analysis.branches });
  scope.args = words;
  runNode(body, scope);
  scope.args = args;
  analysis.calls.pop();
}

/** `/usr/bin/Git.exe` is `git`; a glob names the one program that it matches. */
function programOf(text: string, scope: Scope): string {
  const name = baseName(isGlob(text) ? (locate(scope, text, { keepsLink: true })[0]?.named ?? text) : text);
  return name.endsWith('.exe') || name.endsWith('.cmd') ? name.slice(0, -4).toLowerCase() : name;
}

/** Starts a program or builtin, never a function, and passes on what it prints. */
function launch([name, ...args]: readonly Value[], scope: Scope): void {
  if (!name) return;
  const { analysis } = scope;
  spend(analysis, 3 + (args.length >> 2));
  const program = programOf(name.text, scope);
  if (name.text[0] === UNKNOWN && !name.text.includes('/') && name.sources.length > 0)
    analysis.effects.push({ kind: 'execute', sources: name.sources });
  analysis.effects.push({ kind: 'run', program, args: textsOf(args) });
  const call = new Call(program, args, scope);
  if (analysis.files.size > 0 && runFile(call, name.text)) return;
  const output = programNamed(program)(call);
  scope.streams[1]?.write(output ?? unknown());
}

export function launchInside(words: readonly Value[], scope: Scope): void {
  nested(scope.analysis, () => launch(words, scope));
}

function start(words: Value[], scope: Scope): void {
  const name = words[0]?.text ?? '';
  const alias = scope.aliases.get(name);
  if (alias !== undefined) {
    const { aliases } = scope;
    const rest = quoted(words.slice(1));
    scope.aliases = new Map();
    runCode(withText(rest, `${alias} ${rest.text}`), scope);
    scope.aliases = aliases;
  } else if (scope.functions.has(name)) callFunction(name, words, scope);
  else launch(words, scope);
}

export function runCommand(command: Command, scope: Scope): void {
  const words = command.name ? expandWord(command.name, scope) : [];
  for (const arg of command.args)
    if (arg.type === 'Word') for (const word of expandWord(arg, scope)) words.push(word);
    else if (words[0]?.text === 'alias' && arg.value.type === 'Word')
      words.push(joined([known(`${arg.name}=`), expandText(arg.value, scope)]));
    else words.push(assign(arg, scope));
  const { streams, variables } = scope;
  const assignments = command.prefix.filter((item) => item.type === 'Assignment');
  const shadowed = words.length > 0 ? assignments.map(({ name }) => ({ name, items: variables.get(name) })) : [];
  const own = redirected(command.redirects, scope);
  for (const assignment of assignments) assign(assignment, scope);

  scope.streams = own;
  if (words.length > 0) start(words, scope);
  // `$(<file)` gives the file; `>file` alone empties it.
  else own[1]?.write(own[0] && own[0] !== streams[0] ? own[0].read() : nothing);
  if (words.length !== 1 || words[0]?.text !== 'exec') scope.streams = streams;
  for (const { name, items } of shadowed) {
    if (items) scope.variables.set(name, items);
    else scope.variables.delete(name);
  }
}
