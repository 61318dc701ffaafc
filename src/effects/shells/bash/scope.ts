/** The state of one shell, and of the analysis that all shells in a call share. */
import type { Function as FunctionNode } from 'unbash';
import type { Effect, World } from '../../effect.ts';
import { limits, OutOfWork } from '../../limits.ts';
import { baseName } from '../../paths.ts';
import { DEEP, known, type Source, STAR, sourcesOf, UNKNOWN, unknown, type Value } from '../../value.ts';

export interface Stream {
  read(): Value;
  write(value: Value): void;
}

export interface Analysis {
  /** The file system, with the links that the command has made so far. */
  world: World;
  effects: Effect[];
  /** What the command has put into files, by path. */
  files: Map<string, Value>;
  links: Map<string, string>;
  folders: Set<string>;
  /** The `/dev/fd` paths of process substitutions. */
  pipes: Map<string, Stream>;
  /** The functions that are running, and how each was reached. */
  calls: { name: string; forks: number; branches: number }[];
  /** How many pipelines or background jobs, and how many conditions, the current command is inside. */
  forks: number;
  branches: number;
  depth: number;
  work: number;
  /** The first limit that was passed. */
  limit?: string;
}

export interface Scope {
  analysis: Analysis;
  cwd: string;
  /** What `pushd` remembers. */
  folderStack: readonly string[];
  /** Every variable is a list; a plain one has a single item, and one that was unset has none. */
  variables: Map<string, readonly Value[]>;
  functions: ReadonlyMap<string, FunctionNode['body']>;
  aliases: ReadonlyMap<string, string>;
  /** `$0`, `$1` and so on; undefined when they cannot be known. */
  args?: readonly Value[];
  /** A test has run, which may have made sure that an argument is not empty. */
  tested?: boolean;
  streams: Readonly<Record<number, Stream>>;
  /** Where the unknown parts of the code that is being read came from. */
  codeSources: readonly Source[];
  /** The files that were loaded into the environment. */
  loaded: readonly Source[];
  traps: Value[];
}

export function spend(analysis: Analysis, work: number): void {
  analysis.work += work;
  if (analysis.work > limits.work) throw new OutOfWork();
}

/** Runs one level further in; too deep a part is passed over, so that what follows it is still judged. */
export function nested(analysis: Analysis, work: () => void): void {
  if (analysis.depth > limits.depth) {
    analysis.limit ??= `the command is nested more than ${limits.depth} levels deep`;
    return;
  }
  analysis.depth++;
  work();
  analysis.depth--;
}

/** A subshell: what it changes stays inside. */
export function fork(scope: Scope, streams?: Record<number, Stream>): Scope {
  spend(scope.analysis, 6 + (scope.variables.size >> 2));
  return { ...scope, variables: new Map(scope.variables), streams: { ...scope.streams, ...streams }, traps: [] };
}

/** After one of several branches has run, only what they agree on is known. */
export function merge(scope: Scope, branches: readonly Scope[]): void {
  const [first, ...others] = branches;
  if (!first) return;
  const variables = new Map(first.variables);
  for (const other of others)
    for (const name of new Set([...variables.keys(), ...other.variables.keys()])) {
      const [mine, theirs] = [variables.get(name), other.variables.get(name)];
      const same = mine === theirs || (mine?.length === 1 && theirs?.length === 1 && mine[0]?.text === theirs[0]?.text);
      if (!same) variables.set(name, [unknown(sourcesOf([...(mine ?? []), ...(theirs ?? [])]))]);
    }
  scope.variables = variables;
  scope.cwd = others.every(({ cwd }) => cwd === first.cwd) ? first.cwd : UNKNOWN;
  for (const branch of branches) {
    if (branch.functions.size > scope.functions.size) scope.functions = branch.functions;
    if (branch.args !== scope.args) scope.args = undefined;
    if (branch !== scope) scope.traps.push(...branch.traps);
  }
}

/** A variable's items; undefined if neither the command nor the environment sets it. */
export function lookUp(scope: Scope, name: string): readonly Value[] | undefined {
  if (name === '@' || name === '*') return scope.args?.slice(1) ?? [unknown()];
  if (name.charAt(0) <= '9' && name.charAt(0) >= '0') {
    const given = scope.args?.slice(Number(name), Number(name) + 1) ?? [unknown()];
    return scope.tested && !given[0]?.text ? undefined : given;
  }
  const set = scope.variables.get(name);
  if (set) return set;
  const { world } = scope.analysis;
  const text =
    name === 'PWD' ? scope.cwd : name === 'HOME' ? world.home : name === 'IFS' ? ' \t\n' : world.variable(name);
  return text === undefined ? undefined : [known(text)];
}

/**
 * Tests are not evaluated, so what one may have ruled out is forgotten: that a variable is empty, and, unless the test
 * only asks whether a file is there, that it stands for every file of a folder.
 */
export function afterTest(scope: Scope, operator = ''): void {
  const { variables, analysis } = scope;
  scope.tested = true;
  spend(analysis, variables.size >> 2);
  const narrows = operator !== '-e' && operator !== '-d' && operator !== '-f';
  for (const [name, [item]] of variables) {
    const last = baseName(item?.text ?? '');
    if (!item?.text || (narrows && (last === STAR || last === DEEP))) variables.set(name, [unknown()]);
  }
}
