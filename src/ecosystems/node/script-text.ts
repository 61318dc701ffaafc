import { parse } from 'unbash';

/** Programs that only start the command after them. */
const WRAPPER = /^(?:npx|bunx|cross-env|cross-env-shell|env|time|c8|nyc|dotenv)$/;
const WRAPPED_SUBCOMMAND = /^(?:npm|pnpm|yarn|bun) (?:exec|dlx|x)$/;

/** The words of every simple command in a script, wherever it stands. */
export function commandsIn(script: string): string[][] {
  const commands: string[][] = [];
  const visit = (node: unknown): void => {
    if (typeof node !== 'object' || node === null) return;
    const { type, name, suffix } = node as { type?: string; name?: Word; suffix?: Word[] };
    if (type === 'Command' && name) {
      commands.push(unwrap([name, ...(suffix ?? [])].flatMap((word) => (word.type === 'Word' ? word.value : []))));
    }
    for (const child of Object.values(node)) visit(child);
  };
  visit(parse(script));
  return commands;
}

interface Word {
  type: string;
  value: string;
}

function unwrap(words: string[]): string[] {
  const [first = '', ...rest] = words;
  const program = first.slice(first.lastIndexOf('/') + 1);
  if (WRAPPED_SUBCOMMAND.test(`${program} ${rest[0]}`)) rest.shift();
  else if (!WRAPPER.test(program)) return [program, ...rest];
  const start = rest.includes('--') ? rest.indexOf('--') + 1 : rest.findIndex((word) => !/^-|^\w+=/.test(word));
  return start < 0 || start === rest.length ? [program] : unwrap(rest.slice(start));
}

/** The steps of `a && b && c`. Any other script, and one whose steps share the shell's state, is a single step. */
export function chainOf(script: string): string[] {
  const { commands } = parse(script);
  const chain = commands.length === 1 ? commands[0]?.command : undefined;
  if (chain?.type !== 'AndOr' || chain.operators.includes('||')) return [script];
  const steps = chain.commands.map(({ pos, end }) => script.slice(pos, end));
  return steps.some((step) => /^(?:cd|export|source|set|\.)\s/.test(step)) ? [script] : steps;
}
