/** The commands for people: finds the command, parses its arguments and turns what it throws into an exit code. */
import { parseArgs } from 'node:util';
import { suggest } from '../platform/suggest.ts';
import { escapeControls, print, printError } from '../render/terminal.ts';
import { type Command, type Invocation, UsageError } from './command.ts';
import { commandHelp, overview } from './help.ts';

/** In the order of the help. Only the command that is run is loaded. */
const commands = new Map<string, () => Promise<{ default: Command }>>([
  ['init', () => import('./commands/init.ts')],
  ['check', () => import('./commands/check.ts')],
  ['accept', () => import('./commands/accept.ts')],
  ['install', () => import('./commands/install.ts')],
  ['uninstall', () => import('./commands/uninstall.ts')],
  ['status', () => import('./commands/status.ts')],
  ['doctor', () => import('./commands/doctor.ts')],
  ['simulate', () => import('./commands/simulate.ts')],
  ['test', () => import('./commands/test.ts')],
  ['guards', () => import('./commands/guards.ts')],
  ['allow', () => import('./commands/allow.ts')],
  ['context', () => import('./commands/context.ts')],
  ['diff', () => import('./commands/diff.ts')],
  ['undo', () => import('./commands/undo.ts')],
  ['log', () => import('./commands/log.ts')],
  ['why', () => import('./commands/why.ts')],
  ['stats', () => import('./commands/stats.ts')],
  ['trust', () => import('./commands/trust.ts')],
  ['untrust', () => import('./commands/untrust.ts')],
  ['nap', () => import('./commands/nap.ts')],
  ['wake', () => import('./commands/wake.ts')],
  ['hook', () => import('./commands/hook.ts')],
]);

function parse(name: string, command: Command, args: string[]): Invocation {
  const known = { ...command.options, help: { short: 'h', help: '' } } as NonNullable<Command['options']>;
  const options = Object.fromEntries(
    Object.entries(known).map(([option, { value, short }]) => [
      option,
      { type: value ? ('string' as const) : ('boolean' as const), ...(short && { short }) },
    ]),
  );
  const { tokens, positionals } = parseArgs({ args, options, strict: false, allowPositionals: true, tokens: true });
  const given = tokens.filter((token) => token.kind === 'option');
  const values = (option: string): string[] =>
    given.flatMap((token) => (token.name === option ? [token.value ?? ''] : []));

  for (const { name: option, rawName, value } of given) {
    const spec = Object.hasOwn(known, option) ? known[option] : undefined;
    if (!spec)
      throw new UsageError(
        `${name} has no option ${rawName}. ${suggest(
          rawName,
          Object.keys(known).map((other) => `--${other}`),
        )}`,
      );
    if (spec.value && (!value || value.startsWith('--')))
      throw new UsageError(`${rawName} needs a value: ${rawName} <${spec.value}>`);
    if (!spec.value && value !== undefined) throw new UsageError(`${rawName} takes no value.`);
    if (spec.value && !spec.multiple && values(option).length > 1)
      throw new UsageError(`${rawName} can be given only once.`);
  }
  if (!command.words && positionals.length > 0)
    throw new UsageError(`${name} takes no "${positionals[0]}". See turngate ${name} --help.`);
  return {
    words: positionals,
    has: (option) => values(option).length > 0,
    value: (option) => values(option)[0],
    values,
  };
}

async function dispatch([name = '--help', ...args]: string[]): Promise<number> {
  if (name === 'help') return dispatch([...args.slice(0, 1), '--help']);
  if (name === '--version' || name === '-v') print(TURNGATE_VERSION);
  else if (name === '--help' || name === '-h') {
    const all = [...commands].map(async ([each, load]): Promise<[string, Command]> => [each, (await load()).default]);
    print(overview(await Promise.all(all)));
  } else {
    const load = commands.get(name);
    if (!load) throw new UsageError(`"${name}" is not a command. ${suggest(name, [...commands.keys()])}`);
    const command = (await load()).default;
    const invocation = parse(name, command, args);
    if (!invocation.has('help')) return command.run(invocation);
    print(commandHelp(name, command));
  }
  return 0;
}

export async function runCli(args: string[]): Promise<void> {
  let outputLost = false;
  for (const stream of [process.stdout, process.stderr])
    stream.on('error', ({ code, message }: NodeJS.ErrnoException) => {
      // A reader that has seen enough, such as `head`, is no error: the command finishes and keeps its exit code.
      if (code === 'EPIPE' || stream === process.stderr || outputLost) return;
      outputLost = true;
      printError(`turngate: the output could not be written (${message}).`);
      process.exitCode = 2;
    });
  try {
    const exitCode = await dispatch(args);
    if (!outputLost) process.exitCode = exitCode;
  } catch (error) {
    const { message, stack, code } = error as NodeJS.ErrnoException;
    printError(escapeControls(`turngate: ${error instanceof UsageError || code ? message : stack}`));
    process.exitCode = 2;
  }
}
