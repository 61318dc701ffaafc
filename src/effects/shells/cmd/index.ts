/** Follows a command line or a batch file of cmd.exe. Every branch is taken, since any of them might be. */
import { cannotRead, type IoStream, nested, spend } from '../../analysis.ts';
import { Call, entryFor } from '../../call.ts';
import { isGlob } from '../../glob.ts';
import type { Shell } from '../../inner-shell.ts';
import { limits } from '../../limits.ts';
import { among } from '../../options.ts';
import { fromWindows, resolvePath } from '../../paths.ts';
import { fixedInput, openFile, pipe, readFile } from '../../streams.ts';
import { asGlob, isKnown, known, nothing, type Source, sourcesOf, UNKNOWN, unknown, type Value } from '../../value.ts';
import { builtins } from './builtins.ts';
import { type Node, ParseError, parseLines, type Redirection, splitArguments } from './parse.ts';
import {
  admitCode,
  callerOf,
  environmentVariable,
  newProcess,
  perhaps,
  startProgram,
  unsetVariable,
  type WindowsProcess,
} from './process.ts';

const maxRounds = 200;

interface CmdState extends WindowsProcess {
  folderStack: string[];
  /** The variables of the loops that are running, and a batch file's arguments. */
  letters: Map<string, Value>;
  /** The sources of the unknown parts of the code. */
  codeSources: readonly Source[];
}

/**
 * cmd puts `%NAME%` in before it runs a line, so a `set` earlier in the line has no effect on it. Taking the new value
 * all the same judges what the author meant, and what `call` and `!NAME!` do.
 */
function expand(text: string, shell: CmdState): Value {
  const used = [unknown(isKnown(text) ? [] : shell.codeSources)];
  const valueFor = (whole: string, letter?: string, name = '', change = ''): Value => {
    if (letter) return shell.letters.get(letter) ?? known(/\d/.test(letter) && whole[1] === '~' ? UNKNOWN : whole);
    const value = name.toUpperCase() === 'CD' ? known(shell.cwd) : environmentVariable(shell, name);
    if (change || /^(random|date|time|errorlevel)$/i.test(name)) return unknown(value?.sources);
    return value ?? (whole[0] === '!' ? known(whole) : unsetVariable(shell, whole));
  };
  const expanded = text.replace(
    /([%!])([a-z_][\w()]*)(:[^%!\n]{1,100})?\1|%%?(?:~[fdpnxs]*)?([a-z\d])/gi,
    (whole, _, name, change, letter) => {
      const value = valueFor(whole, letter, name, change);
      spend(shell.analysis, 1 + (value.text.length >> 6));
      used.push(value);
      return value.text;
    },
  );
  return { text: expanded.length > limits.length ? UNKNOWN : expanded, sources: sourcesOf(used) };
}

function withStreams(shell: CmdState, streams: Record<number, IoStream>, work: () => void): void {
  const outer = shell.streams;
  shell.streams = { ...outer, ...streams };
  work();
  shell.streams = outer;
}

function redirected(redirections: readonly Redirection[], shell: CmdState): Record<number, IoStream> {
  const streams = { ...shell.streams };
  for (const { operator, target } of redirections) {
    const number = Number(/^\d/.exec(operator)?.[0] ?? (operator === '<' ? 0 : 1));
    const path = fromWindows(expand(target, shell).text, shell.cwd);
    if (target[0] === '&') streams[number] = streams[Number(target[1])] ?? fixedInput(unknown());
    else if (/^nul:?$/i.test(path)) streams[number] = fixedInput(nothing);
    else if (operator.endsWith('<')) streams[number] = fixedInput(readFile(shell, path, { quiet: true }));
    else streams[number] = openFile(shell, path, operator.endsWith('>>') ? 'append' : 'replace');
  }
  return streams;
}

/** Runs a command that changes the shell or takes the rest of its line whole. Returns false for any other. */
function runOwn(name: string, rest: Value, shell: CmdState): boolean {
  const text = rest.text.trim();
  if (name === 'echo') shell.streams[1]?.write({ ...rest, text: `${rest.text.slice(1)}\n` });
  else if (name === 'call') runCode({ ...rest, text }, shell);
  else if (name === 'start') runCode({ ...rest, text: text.replace(/^("[^"]*"\s*)?(\/\w+\s+)*/, '') }, { ...shell });
  else if (name === 'popd') shell.cwd = shell.folderStack.pop() ?? UNKNOWN;
  else if (among('cd chdir pushd', name)) {
    if (name === 'pushd') shell.folderStack.push(shell.cwd);
    const folder = text.replace(/^\/d\s+/i, '').replaceAll('"', '');
    shell.cwd = resolvePath(fromWindows(folder || '.', shell.cwd), shell.cwd);
  } else if (/^[a-z]:$/.test(name)) shell.cwd = shell.cwd.startsWith(`/${name[0]}/`) ? shell.cwd : UNKNOWN;
  else if (name === 'set') {
    const [, flag, variable, value = ''] = /^(\/[ap]\s*)?([^=]+)=(.*)/is.exec(text.replace(/^"(.*)"$/s, '$1')) ?? [];
    const input = flag ? unknown(shell.streams[0]?.read().sources) : { ...rest, text: value };
    if (variable) shell.environment.set(variable.toUpperCase(), input);
    else shell.streams[1]?.write(text ? unknown() : callerOf(shell).environment());
  } else return false;
  return true;
}

function runCommand(given: Value, rest: Value, shell: CmdState): void {
  const name = given.text.toLowerCase();
  if (!name || runOwn(name, rest, shell)) return;
  const builtin = entryFor(builtins, name);
  // An inner cmd reads the quotes itself.
  const words = /(^|[\\/])cmd(\.exe)?$/.test(name)
    ? (/^\s*((?:\/[^ck\s]\S*\s*)*)(\/[ck])\s*(.*)/is.exec(rest.text)?.slice(2) ?? [])
    : splitArguments(rest.text, builtin !== undefined);
  const args = words.map((text) => ({ text, sources: isKnown(text) ? [] : rest.sources }));
  if (!builtin) return void startProgram([given, ...args], shell);
  // `\` would otherwise become a switch.
  const paths = args.map((arg) => ({ ...arg, text: fromWindows(arg.text.replace(/^\\(?!\\)/, '\\.\\'), shell.cwd) }));
  const call = new Call(name, paths, callerOf(shell));
  call.run(name, name, args);
  shell.streams[1]?.write(builtin(call) ?? unknown());
}

function itemsOf({ kind, set }: Extract<Node, { type: 'for' }>, shell: CmdState): Value[] {
  const { text } = expand(set.trim(), shell);
  if (kind.includes('/l')) return [unknown()];
  if (!kind.includes('/f'))
    return splitArguments(text, true).map((word) =>
      known(kind.includes('/r') && !isGlob(asGlob(word)) ? `${UNKNOWN}/${word}` : word),
    );
  const output = pipe(shell.analysis);
  if (/^['`]/.test(text)) runCode(known(text.slice(1, -1)), { ...shell, streams: { ...shell.streams, 1: output } });
  else if (text[0] !== '"') output.write(readFile(shell, fromWindows(text, shell.cwd), { quiet: true }));
  return [unknown(output.read().sources)];
}

function runNode(node: Node, shell: CmdState): void {
  spend(shell.analysis, 2);
  if (node.type === 'command')
    withStreams(shell, redirected(node.redirections, shell), () => {
      const [name, rest] = [expand(node.name, shell), expand(node.rest, shell)];
      // A variable may hold a whole command.
      if (/^[%!]\w+[%!]$/.test(node.name) && /^[^\s\\/]+\s/.test(name.text))
        runCode({ ...name, text: name.text + rest.text }, shell);
      else runCommand(name, rest, shell);
    });
  else if (node.type === 'group')
    withStreams(shell, redirected(node.redirections, shell), () => {
      for (const each of node.body) runNode(each, shell);
    });
  else if (node.type === 'choice') {
    shell.tested ||= node.bodies.length > 0;
    for (const body of node.bodies) perhaps(shell, () => runNode(body, shell));
  } else if (node.type === 'for')
    for (const item of itemsOf(node, shell).slice(0, maxRounds)) {
      shell.letters.set(node.variable, item);
      runNode(node.body, shell);
    }
  else {
    let input = shell.streams[0] ?? fixedInput(unknown());
    for (const [index, stage] of node.stages.entries()) {
      const output = (index === node.stages.length - 1 && shell.streams[1]) || pipe(shell.analysis);
      runNode(stage, { ...shell, streams: { ...shell.streams, 0: input, 1: output } });
      input = output;
    }
  }
}

function runCode(code: Value, shell: CmdState): void {
  if (!admitCode(code, shell)) return;
  shell.codeSources = code.sources;
  nested(shell.analysis, () => {
    try {
      for (const line of parseLines(code.text)) runNode(line, shell);
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      shell.analysis.limit ??= `${cannotRead} this cmd command: ${error.message}`;
    }
  });
}

export const runCmd: Shell = (code, started, variables, args = []) =>
  runCode(code, {
    ...newProcess(started, variables),
    folderStack: [],
    letters: new Map(args.map((arg, index) => [String(index), arg])),
    codeSources: [],
  });
