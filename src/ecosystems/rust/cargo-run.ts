/** One call of Cargo, taken apart so that it can be compared with another. */
import { posix } from 'node:path';
import { type Command, resolveFrom, valuesOfFlag } from '../scripts.ts';

export interface CargoRun {
  /** The subcommand. `build` and `test --no-run` count as `check`, and `nextest` keeps its name. */
  tool: string;
  /** The folder of its manifest, from the root. */
  crate: string;
  /** Those that it names, with `default` unless that is switched off. */
  features: string[] | 'all';
  isWorkspace: boolean;
  /** Such as `--lib` and `--tests`. */
  targets: string[];
  /** What else decides its verdict: variables, the toolchain, packages, filters and lints. */
  rest: string[];
}

const takesValue = /^(?:-[pFDWAE]|--(?:features|package|exclude|manifest-path|test|example|bin|skip|deny|warn|allow))$/;
const targetFlag = /^--(?:lib|bins|tests|examples|benches|all-targets)$/;
const readApart = /^(?:-F|--(?:(?:all-|no-default-)?features|manifest-path|workspace|all)(?:=|$))/;
const leavesVerdict =
  /^(?:-[vq]+|--(?:locked|frozen|offline|verbose|quiet|no-fail-fast|no-run|color=.*|message-format=.*|))$/;

const levels: Record<string, string> = { deny: 'D', warn: 'W', allow: 'A', forbid: 'F' };

/** The compiler's flags, each as one word: `--deny warnings` is `-Dwarnings`. */
export function compilerFlags(text: string): Record<'lints' | 'others', string[]> {
  const short = text.replace(/--(deny|warn|allow|forbid)[= ]/g, (_, level: string) => `-${levels[level]}`);
  const words = (short.match(/(?:-[A-Z] +|--cfg +)?\S+/g) ?? []).map((word) =>
    word.replace(/ +/, word.startsWith('--') ? '=' : ''),
  );
  const setsLevel = (word: string): boolean => /^-[DWAF]/.test(word);
  return { lints: words.filter(setsLevel), others: words.filter((word) => !setsLevel(word)) };
}

export function cargoRunOf({ words, folder, variables = {} }: Command): CargoRun | undefined {
  const toolchain = words.slice(1, 2).filter((word) => word.startsWith('+'));
  const [tool, ...args] = words.slice(1 + toolchain.length);
  if (words[0] !== 'cargo' || !tool) return undefined;
  // `-D warnings`, `-Dwarnings` and `--deny warnings` are the same.
  const options = args.flatMap((word, at) => {
    if (takesValue.test(args[at - 1] ?? '')) return [];
    const option = takesValue.test(word) ? `${word}${word.startsWith('--') ? '=' : ''}${args[at + 1]}` : word;
    return compilerFlags(option).lints[0] ?? option;
  });
  const named = valuesOfFlag(args, /^(?:-F|--features)$/).flatMap((list) => list.match(/[^\s,]+/g) ?? []);
  const usual = args.includes('--no-default-features') ? [] : ['default'];
  const { RUSTFLAGS = '', ...otherVariables } = variables;
  const { lints, others } = compilerFlags(RUSTFLAGS);
  const buildsTests = tool === 'test' && args.includes('--no-run');
  return {
    tool: tool === 'build' || buildsTests ? 'check' : tool,
    crate: resolveFrom(folder, posix.dirname(valuesOfFlag(args, /^--manifest-path$/)[0] ?? '.')),
    features: args.includes('--all-features') ? 'all' : [...usual, ...named],
    isWorkspace: args.includes('--workspace') || args.includes('--all'),
    targets: [...options.filter((option) => targetFlag.test(option)), ...(buildsTests ? ['--tests'] : [])],
    rest: [
      ...lints,
      ...others,
      ...Object.entries(otherVariables).map((pair) => pair.join('=')),
      ...toolchain,
      ...options.filter((option) => ![targetFlag, readApart, leavesVerdict].some((flag) => flag.test(option))),
    ],
  };
}

/** The words by which a run picks tests by their names. */
export const filtersOf = ({ words }: Command): string[] =>
  words.filter(
    (word, at) =>
      at > 1 &&
      /^(?!(?:test|nextest|run)$)[a-z_]\w*$/i.test(word) &&
      !takesValue.test(words[at - 1] ?? '') &&
      !/^-(?:[PZ]|-(?:\w+-)?(?:profile|color|format|target|dir))$/.test(words[at - 1] ?? ''),
  );

const includesAll = (all: string[], some: string[]): boolean => some.every((each) => all.includes(each));
const areSame = (a: string[], b: string[]): boolean => includesAll(a, b) && includesAll(b, a);
/** A lint that is denied or warned of only adds to what a run finds. */
const isLint = (option: string): boolean => /^-[DW]/.test(option);

function compiledBy({ targets }: CargoRun): string[] {
  if (targets.includes('--all-targets')) return ['--lib', '--bins', '--tests', '--examples', '--benches'];
  return targets.length === 0 || targets.includes('--tests') ? ['--lib', '--bins', ...targets] : targets;
}

const picksTests = /^(?:--(?:test|bin|skip)=|-E|(?!run$)[a-z_][\w:]*$|--exact$)/i;
const showsTests = /^--(?:no-?capture|show-output)?$/;

/** A run over all of the tests takes in one that picks some by their target or their name. */
function testsAsMuch(run: CargoRun, other: CargoRun): boolean {
  const [own, others] = [run, other].map(({ rest }) => rest.filter((option) => !showsTests.test(option))) as [
    string[],
    string[],
  ];
  if (areSame(run.targets, other.targets) && areSame(own, others)) return true;
  // Only a run that names no target has the tests of the documentation.
  const namesTargets = other.targets.length > 0 || others.some((option) => /^--(?:test|bin)=/.test(option));
  const hasAllTests =
    run.targets.length === 0 || run.targets.some((target) => /^--(?:tests|all-targets)$/.test(target));
  const hasTargets = namesTargets && hasAllTests && includesAll([...compiledBy(run), '--tests'], other.targets);
  return (
    (hasTargets || areSame(run.targets, other.targets)) &&
    areSame(
      own,
      others.filter((option) => !picksTests.test(option)),
    )
  );
}

/** Whether `run` would find all that `other` does, given the same features. Clippy does all that `cargo check` does. */
export function findsAsMuch(run: CargoRun, other: CargoRun, hasMembers: boolean): boolean {
  if (run.crate !== other.crate || (hasMembers && other.isWorkspace && !run.isWorkspace)) return false;
  if (other.tool === 'test' || other.tool === 'nextest') return run.tool === other.tool && testsAsMuch(run, other);
  if (other.tool !== 'check' && other.tool !== 'clippy')
    return run.tool === other.tool && areSame(run.targets, other.targets) && areSame(run.rest, other.rest);
  const plain = run.rest.filter((option) => !isLint(option));
  return (
    (run.tool === other.tool || run.tool === 'clippy') &&
    includesAll(compiledBy(run), compiledBy(other)) &&
    includesAll(run.rest, other.rest) &&
    includesAll(other.rest, plain)
  );
}
