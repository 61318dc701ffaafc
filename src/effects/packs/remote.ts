/** Programs that run a command in a container or on another machine. */
import type { Effect, SystemView } from '../effect.ts';
import { Options } from '../options.ts';
import { known, quoted, textsOf, UNKNOWN, type Value } from '../value.ts';
import { saysTest } from './pack.ts';

export interface RemoteCommand {
  text: string;
  /** Whether the program's input is passed on to it. */
  getsInput: boolean;
  /** The container or its project is named as a test's. */
  disposable?: boolean;
  /** For a fresh container: where it has named volumes. Nothing else in it can be lost. */
  mounts?: string[];
}

const leading = (args: readonly Value[], valued: string): Options => new Options(args, valued, true);
const asCommand = (words: readonly Value[]): RemoteCommand => ({ text: quoted(words).text, getsInput: true });

const containerOptions =
  '-e --env --env-file -u --user -w --workdir --index --name --entrypoint -v --volume -p --publish -l --label';

function overSsh(args: readonly Value[], input: string): RemoteCommand {
  const valued = '-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w';
  // Options may also follow the host's name.
  const words = leading(leading(args, valued).operands.slice(1), valued).operands;
  return words.length > 0 ? { text: textsOf(words).join(' '), getsInput: true } : { text: input, getsInput: false };
}

function inFreshContainer(args: readonly Value[]): RemoteCommand | undefined {
  const options = leading(args, `${containerOptions} --network --platform --mount`);
  const mounts = textsOf(options.values('-v --volume')).flatMap((volume) => {
    const [, name = '', folder] = /^(\w[\w.-]+):(\/[^:]*[^:/])/.exec(volume) ?? [];
    return folder && !saysTest(name) && !/cache|modules|build/.test(name) ? folder : [];
  });
  return mounts.length > 0 ? { ...asCommand(options.operands.slice(1)), mounts } : undefined;
}

function inContainer(args: readonly Value[], inCompose: boolean, names: string[] = []): RemoteCommand | undefined {
  const outer = leading(
    args,
    '-f --file -p --project-name --profile --env-file --project-directory -H --host -c --context',
  );
  const [subcommand, ...rest] = outer.operands;
  const projects = [...names, ...textsOf(outer.values('-f --file -p --project-name'))];
  if (subcommand?.text === 'compose' || subcommand?.text === 'container')
    return inContainer(rest, subcommand.text === 'compose', projects);
  if (subcommand?.text === 'run' && !inCompose) return inFreshContainer(rest);
  // A service that Compose runs has the project's volumes and databases.
  if (subcommand?.text !== 'exec' && !(inCompose && subcommand?.text === 'run')) return undefined;
  const options = leading(rest, containerOptions);
  const [container, ...words] = options.operands;
  const variables = options.values('-e --env').filter(({ text }) => text.includes('='));
  return {
    ...asCommand(variables.length > 0 ? [known('env'), ...variables, ...words] : words),
    disposable: [...projects, container?.text ?? ''].some(saysTest),
  };
}

export function remoteCommand(program: string, texts: readonly string[], input: string): RemoteCommand | undefined {
  const args = texts.map(known);
  if (program === 'ssh') return overSsh(args, input);
  if (program === 'kubectl' || program === 'oc')
    return texts.includes('exec') && texts.includes('--') ? asCommand(args.slice(texts.indexOf('--') + 1)) : undefined;
  if (program === 'fly' || program === 'flyctl') {
    const command = texts[0] === 'ssh' ? new Options(args, '-C --command', false).value('-C --command') : undefined;
    return command && { text: command.text, getsInput: true };
  }
  if (program === 'heroku' || program === 'railway') {
    const words = leading(args.slice(1), '-a --app -r --remote -s --service -e --environment').operands;
    return texts[0] === 'run'
      ? { text: words.length === 1 ? (words[0]?.text ?? '') : quoted(words).text, getsInput: true }
      : undefined;
  }
  if (program === 'sail' || program === 'ddev') return asCommand(texts[0] === 'exec' ? args.slice(1) : args);
  return inContainer(args, program.endsWith('-compose'));
}

/** Nothing is known of the other machine. */
export const remoteSystem: SystemView = {
  home: '/root',
  variable: () => UNKNOWN,
  entries: () => [],
  linkTarget: () => undefined,
  isFolder: () => false,
  protectedFilesNamed: () => [],
  isAgent: () => false,
};

const vitalFolder =
  /^\/(root|home(\/[^/\0]+)?|etc|usr|srv|data(\/db)?|var(\/(www|lib(\/(docker(\/volumes)?|mysql|mongodb|postgresql(\/\w+)*))?))?)?$/;

/** Paths there mean nothing here. What is kept is the programs that run, their operations, and a wipe. */
export function seenFromHere(effect: Effect, { disposable, mounts }: RemoteCommand): Effect[] {
  if (mounts)
    return effect.kind === 'delete' && effect.extent !== 'one' && !effect.movedTo && mounts.includes(effect.path)
      ? [{ kind: 'operation', domain: 'containers', action: 'destroy', target: 'all the data in a volume' }]
      : [];
  if (effect.kind === 'run') return [effect];
  if (effect.kind === 'operation') return [disposable ? { ...effect, disposable } : effect];
  if (effect.kind !== 'delete' || effect.extent === 'one' || effect.movedTo || !vitalFolder.test(effect.path))
    return [];
  const target = 'a system, home or data folder of another machine';
  return [{ kind: 'operation', domain: 'cloud', action: 'destroy', target, name: effect.path, disposable }];
}
