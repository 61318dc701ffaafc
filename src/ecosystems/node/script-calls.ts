/** Reads the commands in a package script, and which other scripts they call. */
import picomatch from 'picomatch/posix';
import { commandsIn } from '../../effects/commands.ts';

/** Programs that only start the command after them. */
const WRAPPER = /^(?:npx|bunx|cross-env|cross-env-shell|env|time|c8|nyc|dotenv)$/;
const WRAPPED_SUBCOMMAND = /^(?:npm|pnpm|yarn|bun) (?:exec|dlx|x)$/;

/** The words of each command in a script, without wrappers such as `npx` and without the program's folder. */
export function unwrappedCommands(script: string): string[][] {
  return commandsIn(script).flatMap(({ words }) => {
    const unwrapped = unwrap(words);
    const [program, flag, code] = unwrapped;
    if ((program !== 'sh' && program !== 'bash') || flag !== '-c' || code === undefined) return [unwrapped];
    // `commandsIn` lists the commands of `sh -c` itself, unless a wrapper hides the shell from it.
    return unwrapped.length < words.length ? unwrappedCommands(code) : [];
  });
}

/** The command that a wrapper starts, or nothing if this is no wrapper. */
export function unwrapOnce([program = '', ...rest]: string[]): string[] | undefined {
  if (WRAPPED_SUBCOMMAND.test(`${program} ${rest[0]}`)) rest.shift();
  else if (!WRAPPER.test(program)) return undefined;
  const start = rest.includes('--') ? rest.indexOf('--') + 1 : rest.findIndex((word) => !/^-|^\w+=/.test(word));
  return start < 0 || start === rest.length ? undefined : rest.slice(start);
}

function unwrap([first = '', ...rest]: string[]): string[] {
  const words = [first.slice(first.lastIndexOf('/') + 1), ...rest];
  const inner = unwrapOnce(words);
  return inner ? unwrap(inner) : words;
}

/** A command's request to run package scripts. */
export interface ScriptCall {
  /** Script names or patterns. */
  names: string[];
  /** Whether it runs them in the workspace's packages. */
  inPackages: boolean;
  /** Words passed on to each script. */
  args: string[];
}

const FLAG_WITH_VALUE =
  /^(?:--filter|-F|--workspace|--prefix|-C|--dir|--cwd|--include|--exclude|--from|--jobs|-j|--workspace-concurrency|--reporter)$/;
const IN_PACKAGES = /^(?:-r|--recursive|-F|-ws|--filter|--workspaces?|--prefix|-C|--dir|--cwd|workspaces?)(?:=|$)/;
const RUN_WORD = /^(?:run|run-script|recursive|workspaces|foreach)$/;
const isFlag = (word: string) => word.startsWith('-');

export function scriptCall([program = '', ...words]: string[]): ScriptCall | undefined {
  if (/^(?:npm|pnpm|yarn|bun)$/.test(program)) return managerCall(program, words);
  if (program === 'node' && words[0] === '--run') {
    return { names: words.slice(1, 2), inPackages: false, args: words.slice(3) };
  }
  const dashes = words.includes('--') ? words.indexOf('--') : words.length;
  const names = words.slice(0, dashes).filter((word) => !isFlag(word));
  const args = words.slice(dashes + 1);
  if (/^(?:run-[sp]|npm-run-all2?)$/.test(program)) {
    const [withArgs = []] = names.map((name) => name.split(' ').slice(1)).filter((extra) => extra.length > 0);
    return { names: names.map((name) => name.split(' ')[0] ?? ''), inPackages: false, args: [...withArgs, ...args] };
  }
  if (/^(?:turbo|lerna|nx)$/.test(program) && names[0] !== 'watch') {
    const targets = words.flatMap((word) => /^--targets?=(.*)/.exec(word)?.[1] ?? []);
    return { names: [...names, ...targets].flatMap((name) => name.split(',')), inPackages: true, args };
  }
  return undefined;
}

function managerCall(program: string, words: string[]): ScriptCall | undefined {
  const isInPackages = (word: string) => IN_PACKAGES.test(word) || (program === 'npm' && word === '-w');
  const takesValue = (word = '') =>
    FLAG_WITH_VALUE.test(word) || word === 'workspace' || (program === 'npm' && word === '-w');
  const at = words.findIndex(
    (word, index) => !isFlag(word) && !RUN_WORD.test(word) && !takesValue(word) && !takesValue(words[index - 1]),
  );
  const name = words[at];
  // `bun test` and `bun build` are Bun's own tools, not scripts.
  if (!name || (program === 'bun' && at === 0 && /^(?:test|build)$/.test(name))) return undefined;
  const after = words.slice(at + 1);
  const dashes = after.includes('--') ? after.indexOf('--') : after.length;
  // npm keeps the flags before `--` for itself.
  const own = program === 'npm' ? [...words.slice(0, at), ...after.slice(0, dashes)] : words.slice(0, at);
  const args = program === 'npm' ? after.slice(dashes + 1) : after.filter((word) => word !== '--');
  return { names: [name], inPackages: own.some(isInPackages), args };
}

/** Patterns are globs with `:` between their parts, or pnpm's /regular expressions/. */
export function scriptsMatching(pattern: string, names: string[]): string[] {
  const source = /^\/(.+)\/$/.exec(pattern)?.[1];
  try {
    if (source) return names.filter((name) => new RegExp(source).test(name));
  } catch {
    return [];
  }
  if (!pattern.includes('*')) return names.filter((name) => name === pattern);
  const matches = picomatch(pattern.replaceAll(':', '/'));
  return names.filter((name) => matches(name.replaceAll(':', '/')));
}
