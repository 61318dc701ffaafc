/** The state of one Bash process: its variables, functions, aliases and traps. */
import type { AndOr, CompoundList, Function as FunctionNode, ParsedScript, PipelineNode } from 'unbash';
import { type Process, spend } from '../../analysis.ts';
import { baseName } from '../../paths.ts';
import { DEEP, known, type Source, STAR, sourcesOf, UNKNOWN, unknown, type Value } from '../../value.ts';

/** The files that are sure to be absent after a command, by how it ended. Undefined where it cannot end that way. */
export interface Outcome {
  passed: Process['absent'];
  failed: Process['absent'];
}

/**
 * The functions of walk.ts. Bash is recursive: words, functions and builtins contain code again. The modules for those
 * use the walker through this, because it imports them.
 */
export interface Walker {
  runCode(code: Value, shell: BashState): void;
  runScript(script: ParsedScript, shell: BashState): void;
  runNode(node: PipelineNode | AndOr | CompoundList, shell: BashState): Outcome;
  runShell(shell: BashState, work: (shell: BashState) => void): void;
}

/** What surrounds the current command. A shell shares this with its subshells, to recognise a fork bomb. */
interface ControlFlow {
  /** The functions that are running, each with the two counts below as they were when it was called. */
  calls: { name: string; forks: number; branches: number; returns?: boolean }[];
  /** How many pipelines and background jobs the command is inside. */
  forks: number;
  /** How many conditions and loops the command is inside. */
  branches: number;
}

export interface BashState extends Process {
  readonly walker: Walker;
  readonly flow: ControlFlow;
  /** What `pushd` remembers. */
  folderStack: readonly string[];
  /** Every variable is a list; a plain one has a single item, and one that was unset has none. */
  variables: Map<string, readonly Value[]>;
  functions: ReadonlyMap<string, FunctionNode['body']>;
  aliases: ReadonlyMap<string, string>;
  /** `$0`, `$1` and so on; undefined when they cannot be known. */
  args?: readonly Value[];
  /** The same list as `args` for as long as those are the ones that the shell was started with. */
  firstArgs?: readonly Value[];
  /** Set by a builtin or a function whose end shows something. */
  outcome?: Outcome;
  /** Whether a test has run. It may have ruled out that an argument is empty. */
  tested?: boolean;
  /** `set -e` and `set -u`. */
  exitsOnError?: boolean;
  exitsOnUnset?: boolean;
  /** Where the shell still is if the last `cd` failed, until a statement that does not depend on it starts. */
  beforeFailedCd?: string;
  /** The sources of the unknown parts of the code that is running. */
  codeSources: readonly Source[];
  /** The files that were loaded into the environment. */
  loaded: readonly Source[];
  traps: Value[];
}

export function newShell(started: Process, walker: Walker): BashState {
  return {
    ...started,
    walker,
    flow: { calls: [], forks: 0, branches: 0 },
    folderStack: [],
    variables: new Map(),
    functions: new Map(),
    aliases: new Map(),
    codeSources: [],
    loaded: [],
    traps: [],
  };
}

/** Starts a subshell. What it changes does not reach its parent. */
export function fork(shell: BashState, streams?: Process['streams']): BashState {
  spend(shell.analysis, 6 + (shell.variables.size >> 2));
  return { ...shell, variables: new Map(shell.variables), streams: { ...shell.streams, ...streams }, traps: [] };
}

/** Joins the states of branches of which only one runs. Whatever they disagree on becomes unknown. */
export function merge(shell: BashState, branches: readonly BashState[]): void {
  const [first, ...others] = branches;
  if (!first) return;
  const variables = new Map(first.variables);
  for (const other of others)
    for (const name of new Set([...variables.keys(), ...other.variables.keys()])) {
      const [mine, theirs] = [variables.get(name), other.variables.get(name)];
      const same = mine === theirs || (mine?.length === 1 && theirs?.length === 1 && mine[0]?.text === theirs[0]?.text);
      if (!same) variables.set(name, [unknown(sourcesOf([...(mine ?? []), ...(theirs ?? [])]))]);
    }
  shell.variables = variables;
  shell.cwd = others.every(({ cwd }) => cwd === first.cwd) ? first.cwd : UNKNOWN;
  for (const branch of branches) {
    if (branch.functions.size > shell.functions.size) shell.functions = branch.functions;
    if (branch.args !== shell.args) shell.args = undefined;
    if (branch !== shell) shell.traps.push(...branch.traps);
  }
}

/** A variable's items; undefined if neither the command nor the environment sets it. */
export function lookUp(shell: BashState, name: string): readonly Value[] | undefined {
  if (name === '@' || name === '*') return shell.args?.slice(1) ?? [unknown()];
  if (name.charAt(0) <= '9' && name.charAt(0) >= '0') {
    const given = shell.args?.slice(Number(name), Number(name) + 1) ?? [unknown()];
    return shell.tested && !given[0]?.text ? undefined : given;
  }
  const set = shell.variables.get(name);
  if (set) return set;
  const { system } = shell.analysis;
  const text =
    name === 'PWD' ? shell.cwd : name === 'HOME' ? system.home : name === 'IFS' ? ' \t\n' : system.variable(name);
  return text === undefined ? undefined : [known(text)];
}

/** The shell sets these itself. */
const ownVariable =
  /^(\W|\d|_$|BASH|ZSH|(RANDOM|SECONDS|LINENO|OLDPWD|PPID|E?UID|HOSTNAME|OSTYPE|REPLY|OPTARG|SHELL|PATH|USER|EPOCH\w+)$)/;
const secretName = /(^|_)(KEY|SECRET|TOKEN|PASSWORD|PASS|CREDENTIALS?)$|SECRET_|^DATABASE_URL$/;

/** The value of a variable that `lookUp` does not find. */
export function unsetValue(shell: BashState, name: string): readonly Value[] {
  const { analysis, loaded } = shell;
  if (loaded.length > 0) return [unknown(secretName.test(name) ? [{ kind: 'variable', from: loaded }] : [])];
  if (shell.tested || shell.exitsOnUnset || ownVariable.test(name)) return [unknown()];
  analysis.mishaps.push(`$${name} is unset`);
  return analysis.reading === 'mishaps' ? [] : [unknown()];
}

/**
 * Tests are not evaluated, so assume that one rules out the dangerous case. An empty variable becomes unknown. So does
 * one that stands for every file of a folder, unless the test only asks whether the file exists.
 */
export function afterTest(shell: BashState, operator = ''): void {
  const { variables, analysis } = shell;
  shell.tested = true;
  spend(analysis, variables.size >> 2);
  const narrows = operator !== '-e' && operator !== '-d' && operator !== '-f';
  for (const [name, [item]] of variables) {
    const last = baseName(item?.text ?? '');
    if (!item?.text || (narrows && (last === STAR || last === DEEP))) variables.set(name, [unknown()]);
  }
}
