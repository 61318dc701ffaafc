/** The builtins that change the shell's own state. */
import { type Call, entryFor, type Program } from '../../call.ts';
import { isGlob } from '../../glob.ts';
import { locate } from '../../streams.ts';
import { isKnown, joined, known, nothing, UNKNOWN, unknown, type Value, withText } from '../../value.ts';
import { cdMayFail } from '../failed-cd.ts';
import { leaves, ofTestWords } from './outcome.ts';
import { afterTest, type BashState, lookUp } from './state.ts';

function moveTo(shell: BashState, folder: string): Value {
  shell.variables.set('OLDPWD', [known(shell.cwd)]);
  shell.variables.delete('PWD');
  shell.cwd = folder;
  return nothing;
}

function changeFolder(call: Call, shell: BashState): Value {
  const options = call.options();
  const [given] = options.operands;
  const variable = given ? (given.text === '-' ? 'OLDPWD' : undefined) : 'HOME';
  const folder = (variable ? lookUp(shell, variable)?.[0] : given) ?? unknown();
  if (!options.has('-P') && !isGlob(folder.text)) {
    const path = call.resolve(folder);
    if (!shell.exitsOnError && cdMayFail(shell, path)) {
      shell.analysis.mishaps.push('the cd fails');
      if (shell.analysis.reading === 'mishaps') shell.beforeFailedCd ??= shell.cwd;
    }
    return moveTo(shell, path);
  }
  const matches = locate(shell, folder.text);
  return moveTo(shell, (matches.length === 1 && matches[0]?.path) || UNKNOWN);
}

/** Runs code in this very shell, so that its variables and `cd` last. */
function evaluate(shell: BashState, code: Value): Value {
  shell.walker.runCode(code, shell);
  shell.outcome = undefined;
  return nothing;
}

/** A script file's helpers often set its root folder. What a mere command line loads is not looked into. */
function loadHelpers(path: string, shell: BashState): boolean {
  const callers = shell.variables.get('BASH_SOURCE');
  const isNew = callers?.every(({ text }) => text !== path) && isKnown(path) && /\.(?:ba)?sh$/.test(path);
  const text = isNew ? shell.analysis.system.text?.(path) : undefined;
  if (!callers || text === undefined) return false;
  shell.variables.set('BASH_SOURCE', [known(path), ...callers]);
  evaluate(shell, known(text));
  shell.variables.set('BASH_SOURCE', callers);
  return true;
}

const builtins: Record<string, (call: Call, shell: BashState) => Value | undefined> = {
  'cd chdir': changeFolder,
  pushd(call, shell) {
    shell.folderStack = [shell.cwd, ...shell.folderStack.slice(0, 100)];
    return call.args.length > 0 ? changeFolder(call, shell) : moveTo(shell, UNKNOWN);
  },
  popd(_, shell) {
    const [folder = UNKNOWN, ...rest] = shell.folderStack;
    shell.folderStack = rest;
    return moveTo(shell, folder);
  },
  ': wait shopt umask': () => nothing,
  'break continue'(_, shell) {
    shell.outcome = leaves;
    return nothing;
  },
  'test ['({ args }, shell) {
    afterTest(shell, args[0]?.text);
    shell.outcome = ofTestWords(
      args.map(({ text }) => text).filter((text) => text !== ']'),
      shell,
    );
    return nothing;
  },
  'return exit'({ program }, shell) {
    // A function that can return early may end its recursion, so it does not count as a fork bomb.
    const running = shell.flow.calls.at(-1);
    if (running) running.branches = -1;
    if (running && program === 'return') running.returns = true;
    shell.outcome = leaves;
    return nothing;
  },
  'export declare typeset local readonly'(call) {
    const { operands } = call.options();
    call.assign(operands);
    return operands.length === 0 && !call.options().has('-f -F') ? call.caller.environment() : nothing;
  },
  unset(call, shell) {
    for (const { text } of call.options().operands) shell.variables.set(text, []);
    return nothing;
  },
  set(call, shell) {
    if (call.args.length === 0) return call.caller.environment();
    const options = call.leadingOptions('-o');
    const { operands, dashes } = options;
    shell.exitsOnError ||= options.has('-e') || options.value('-o')?.text === 'errexit';
    shell.exitsOnUnset ||= options.has('-u') || options.value('-o')?.text === 'nounset';
    if (dashes !== undefined || /^[^+]/.test(operands[0]?.text ?? '')) shell.args = [unknown(), ...operands];
    return nothing;
  },
  shift({ args }, shell) {
    const count = Number(args[0]?.text ?? 1);
    shell.args = shell.args && count >= 0 ? [...shell.args.slice(0, 1), ...shell.args.slice(1 + count)] : undefined;
    return nothing;
  },
  'read mapfile readarray getopts'(call, shell) {
    const options = call.options('-d -n -N -p -t -u -a -i');
    const descriptor = options.value('-u');
    const input = (descriptor && shell.streams[Number(descriptor.text)]?.read()) ?? call.stdin;
    const names = [...options.values('-a'), ...options.operands];
    const whole = call.program === 'read' && names.length < 2 && !options.has('-a');
    const value = withText(input, whole ? input.text.split('\n', 1)[0]?.trim() || UNKNOWN : UNKNOWN);
    for (const { text } of names.length > 0 ? names : [known(call.program === 'read' ? 'REPLY' : 'MAPFILE')])
      shell.variables.set(text, [value]);
    return nothing;
  },
  alias({ args }, shell) {
    for (const { text } of args.filter((arg) => isKnown(arg.text) && arg.text.includes('=')))
      if (shell.aliases.size < 1000)
        shell.aliases = new Map(shell.aliases).set(text.slice(0, text.indexOf('=')), text.slice(text.indexOf('=') + 1));
    return nothing;
  },
  trap(call, shell) {
    const [code, signal] = call.leadingOptions().operands;
    if (code && signal) shell.traps.push(code);
    return nothing;
  },
  eval: (call, shell) => evaluate(shell, joined(call.args[0]?.text === '--' ? call.args.slice(1) : call.args, ' ')),
  'source .'(call, shell) {
    const files = call.leadingOptions().operands.slice(0, 1);
    const code = call.read(files, { quiet: true });
    if (!isKnown(code.text) && files[0] && loadHelpers(call.resolve(files[0]), shell)) return nothing;
    // A file whose content is unknown may set any variable that is empty so far.
    if (!isKnown(code.text)) afterTest(shell, '-e');
    call.caller.load(code.sources);
    return evaluate(shell, code);
  },
  'command builtin'(call) {
    const options = call.leadingOptions();
    if (options.has('-v -V')) return known(`${UNKNOWN}/${options.operands[0]?.text}\n`);
    // No child process, so that `command cd` moves this shell.
    call.caller.launch(options.operands);
    return nothing;
  },
  exec: (call) => call.launch(call.leadingOptions('-a').operands),
};

export function builtinNamed(name: string, shell: BashState): Program | undefined {
  const builtin = entryFor(builtins, name.toLowerCase());
  return builtin && ((call) => builtin(call, shell));
}
