/** The builtins that change the shell's own state. */
import type { Call, Programs } from '../call.ts';

import { isGlob } from '../shells/bash/glob.ts';
import { afterTest, lookUp } from '../shells/bash/scope.ts';
import { locate } from '../streams.ts';
import { isKnown, joined, known, nothing, sourcesOf, UNKNOWN, unknown, type Value, withText } from '../value.ts';

function moveTo({ scope }: Call, folder: string): Value {
  scope.variables.set('OLDPWD', [known(scope.cwd)]);
  scope.variables.delete('PWD');
  scope.cwd = folder;
  return nothing;
}

function changeFolder(call: Call): Value {
  const options = call.options();
  const [given] = options.operands;
  const variable = given ? (given.text === '-' ? 'OLDPWD' : undefined) : 'HOME';
  const folder = (variable ? lookUp(call.scope, variable)?.[0] : given) ?? unknown();
  if (!options.has('-P') && !isGlob(folder.text)) return moveTo(call, call.resolve(folder));
  const matches = locate(call.scope, folder.text);
  return moveTo(call, (matches.length === 1 && matches[0]?.path) || UNKNOWN);
}

/** Sets the variables among `NAME=value` words. */
export function assignAll(call: Call, words: readonly Value[]): void {
  for (const word of words) {
    const equals = word.text.indexOf('=');
    if (equals > 0) call.scope.variables.set(word.text.slice(0, equals), [withText(word, word.text.slice(equals + 1))]);
  }
}

export const environment = ({ scope }: Call): Value => unknown([{ kind: 'environment' }, ...scope.loaded]);

export const builtins: Programs = {
  'cd chdir': changeFolder,
  pushd(call) {
    call.scope.folderStack = [call.scope.cwd, ...call.scope.folderStack.slice(0, 100)];
    return call.args.length > 0 ? changeFolder(call) : moveTo(call, UNKNOWN);
  },
  popd(call) {
    const [folder = UNKNOWN, ...rest] = call.scope.folderStack;
    call.scope.folderStack = rest;
    return moveTo(call, folder);
  },
  'true false : sleep wait shopt umask break continue': () => nothing,
  'test ['({ scope, args }) {
    afterTest(scope, args[0]?.text);
    return nothing;
  },
  'return exit'({ scope }) {
    // A function that can end early is no fork bomb, whatever it calls afterwards.
    const running = scope.analysis.calls.at(-1);
    if (running) running.branches = -1;
    return nothing;
  },
  'export declare typeset local readonly'(call) {
    const { operands } = call.options();
    assignAll(call, operands);
    return operands.length === 0 && !call.options().has('-f -F') ? environment(call) : nothing;
  },
  unset(call) {
    for (const { text } of call.options().operands) call.scope.variables.set(text, []);
    return nothing;
  },
  set(call) {
    if (call.args.length === 0) return environment(call);
    const { operands, dashes } = call.leadingOptions('-o');
    if (dashes !== undefined || /^[^+]/.test(operands[0]?.text ?? '')) call.scope.args = [unknown(), ...operands];
    return nothing;
  },
  shift({ scope, args }) {
    const count = Number(args[0]?.text ?? 1);
    scope.args = scope.args && count >= 0 ? [...scope.args.slice(0, 1), ...scope.args.slice(1 + count)] : undefined;
    return nothing;
  },
  'read mapfile readarray getopts'(call) {
    const options = call.options('-d -n -N -p -t -u -a -i');
    const descriptor = options.value('-u');
    const input = (descriptor && call.scope.streams[Number(descriptor.text)]?.read()) ?? call.stdin;
    const names = [...options.values('-a'), ...options.operands];
    const whole = call.program === 'read' && names.length < 2 && !options.has('-a');
    const value = withText(input, whole ? input.text.split('\n', 1)[0]?.trim() || UNKNOWN : UNKNOWN);
    for (const { text } of names.length > 0 ? names : [known(call.program === 'read' ? 'REPLY' : 'MAPFILE')])
      call.scope.variables.set(text, [value]);
    return nothing;
  },
  alias({ scope, args }) {
    for (const { text } of args.filter((arg) => isKnown(arg.text) && arg.text.includes('=')))
      if (scope.aliases.size < 1000)
        scope.aliases = new Map(scope.aliases).set(text.slice(0, text.indexOf('=')), text.slice(text.indexOf('=') + 1));
    return nothing;
  },
  trap(call) {
    const [code, signal] = call.leadingOptions().operands;
    if (code && signal) call.scope.traps.push(code);
    return nothing;
  },
  eval: (call) => call.evaluate(joined(call.args[0]?.text === '--' ? call.args.slice(1) : call.args, ' ')),
  'source .'(call) {
    const code = call.read(call.leadingOptions().operands.slice(0, 1), { quiet: true });
    // A file that cannot be read may set anything, and an empty default is what it would set.
    if (!isKnown(code.text)) afterTest(call.scope, '-e');
    call.scope.loaded = sourcesOf([{ sources: call.scope.loaded }, code]);
    return call.evaluate(code);
  },
  'command builtin'(call) {
    const options = call.leadingOptions();
    if (!options.has('-v -V')) return call.launch(options.operands, call.scope);
    return known(`${UNKNOWN}/${options.operands[0]?.text}\n`);
  },
  exec: (call) => call.launch(call.leadingOptions('-a').operands),
};
