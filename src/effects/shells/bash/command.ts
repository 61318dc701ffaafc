/** One simple command: its assignments, redirections and words, and the function or program that they start. */
import type { Assignment, Command } from 'unbash';
import { spend } from '../../analysis.ts';
import { joined, known, nothing, quoted, unknown, type Value, withText } from '../../value.ts';
import { launchFrom } from './caller.ts';
import { expandText, expandWord } from './expand.ts';
import { neutral } from './outcome.ts';
import { redirected } from './redirect.ts';
import { type BashState, lookUp, type Outcome } from './state.ts';

function assign({ name, value, append, index }: Assignment, shell: BashState): Value {
  const before = append || index ? (lookUp(shell, name) ?? [unknown()]) : [];
  spend(shell.analysis, before.length >> 3);
  if (value.type === 'ArrayValue') {
    shell.variables.set(name, [...before, ...value.elements.flatMap((word) => expandWord(word, shell))]);
    return known(name);
  }
  const item = expandText(value, shell);
  spend(shell.analysis, (before[0]?.text.length ?? 0) >> 6);
  shell.variables.set(name, index ? [...before, item] : [joined([...before.slice(0, 1), item])]);
  return known(name);
}

function callFunction(name: string, words: Value[], shell: BashState): void {
  const { analysis, flow, args } = shell;
  const body = shell.functions.get(name);
  const running = flow.calls.find((call) => call.name === name);
  if (running && flow.forks > running.forks && flow.branches === running.branches)
    analysis.effects.push({ kind: 'fork-bomb' });
  if (running || !body) return;
  flow.calls.push({ name, forks: flow.forks, branches: flow.branches });
  shell.args = words;
  const outcome = shell.walker.runNode(body, shell);
  shell.args = args;
  shell.outcome = flow.calls.pop()?.returns ? undefined : outcome;
}

function start(words: Value[], shell: BashState): void {
  const name = words[0]?.text ?? '';
  const alias = shell.aliases.get(name);
  if (alias !== undefined) {
    const { aliases } = shell;
    const rest = quoted(words.slice(1));
    shell.aliases = new Map();
    shell.walker.runCode(withText(rest, `${alias} ${rest.text}`), shell);
    shell.aliases = aliases;
    shell.outcome = undefined;
  } else if (shell.functions.has(name)) callFunction(name, words, shell);
  else launchFrom(words, shell);
}

export function runCommand(command: Command, shell: BashState): Outcome {
  const words = command.name ? expandWord(command.name, shell) : [];
  for (const arg of command.args)
    if (arg.type === 'Word') for (const word of expandWord(arg, shell)) words.push(word);
    else if (words[0]?.text === 'alias' && arg.value.type === 'Word')
      words.push(joined([known(`${arg.name}=`), expandText(arg.value, shell)]));
    else words.push(assign(arg, shell));
  const { streams, variables } = shell;
  const assignments = command.prefix.filter((item) => item.type === 'Assignment');
  const shadowed = words.length > 0 ? assignments.map(({ name }) => ({ name, items: variables.get(name) })) : [];
  const own = redirected(command.redirects, shell);
  for (const assignment of assignments) assign(assignment, shell);

  shell.streams = own;
  shell.outcome = undefined;
  if (words.length > 0) start(words, shell);
  // `$(<file)` gives the file; `>file` alone empties it.
  else own[1]?.write(own[0] && own[0] !== streams[0] ? own[0].read() : nothing);
  if (words.length !== 1 || words[0]?.text !== 'exec') shell.streams = streams;
  for (const { name, items } of shadowed) {
    if (items) shell.variables.set(name, items);
    else shell.variables.delete(name);
  }
  return shell.outcome ?? neutral(shell);
}
