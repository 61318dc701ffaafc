/** Node's package managers, as runners of other programs and as removers of packages. */
import type { Call, Programs } from '../call.ts';
import { among } from '../options.ts';
import { joined, known, quoted, type Value } from '../value.ts';

const valued = '-C --prefix --dir --cwd --filter -F --workspace --registry --loglevel -p --package -c --call';
const removals = 'uninstall remove rm r un unlink';
const ownCommands =
  'install i add update up upgrade list ls why outdated audit link pack publish version config set env patch store cache info init test start';
/** pnpm, yarn and bun run an installed program by its bare name. No script is likely to have one of these names. */
const barePrograms = 'turngate rimraf shx del-cli trash cross-env dotenv concurrently node tsx';

/** `@scope/name@1.2` without its version. */
const packageName = (text: string): string => (text.indexOf('@', 1) > 0 ? text.slice(0, text.indexOf('@', 1)) : text);

function runPackage(call: Call, shellMode = false): Value {
  const options = call.leadingOptions(call.program === 'pnpm' ? '--package --filter' : `${valued} -w`);
  const code = options.value('-c --call');
  if (code) return call.shell(code);
  if (shellMode || options.has('-c --shell-mode')) return call.shell(joined(options.operands, ' '));
  const [name, ...args] = options.operands;
  return call.launch(name ? [known(packageName(name.text)), ...(args[0]?.text === '--' ? args.slice(1) : args)] : []);
}

function manage(outer: Call): Value | undefined {
  const { program } = outer;
  const options = outer.leadingOptions(program === 'npm' ? `${valued} -w` : valued.replace(' -c', ''));
  const [first, ...rest] = options.operands;
  const subcommand = first?.text ?? '';
  // In another workspace package, relative paths mean something else.
  const elsewhere = options.value('--filter -F --workspace -w') ?? (options.has('-r --recursive') || undefined);
  const call = outer.with(rest, elsewhere ? known('\0') : options.value('-C --prefix --dir --cwd'));
  if (among('exec x dlx', subcommand))
    return program === 'yarn' && rest.length === 1
      ? call.shell(joined(rest))
      : runPackage(call, options.has('-c --shell-mode'));
  if (among(removals, subcommand)) {
    for (const { text } of call.options(valued).operands) call.add({ kind: 'remove-package', name: packageName(text) });
  } else if (among('create init', subcommand) && rest[0] && rest[0].text[0] !== '-') {
    return call.launch([
      known(`create-${packageName(rest[0].text)}`),
      ...rest.slice(1).filter(({ text }) => text !== '--'),
    ]);
  } else if (subcommand === 'pkg' && rest[0]?.text === 'delete') {
    for (const { text } of rest)
      if (/dependencies\./i.test(text)) call.add({ kind: 'remove-package', name: text.slice(text.indexOf('.') + 1) });
  } else if (program !== 'npm') {
    if (subcommand === 'global') return manage(call);
    if (subcommand === 'workspace') return manage(call.with(rest.slice(1), known('\0')));
    const words = subcommand === 'run' ? rest : options.operands;
    if (among(barePrograms, words[0]?.text ?? '')) return call.launch(words);
    if (program === 'bun' && (options.has('-e --eval --print') || /^-$|\.[cm]?[jt]s$/.test(words[0]?.text ?? '')))
      return call.shell(quoted([known('node'), ...(subcommand === 'run' ? rest : outer.args)]));
    // Any other word is a script or a program. Which, only the manifest tells; the packs and a team's rules judge both.
    if (words[0] && !among(ownCommands, subcommand)) call.run(words[0].text, words[0].text, words.slice(1), true);
  }
  return undefined;
}

export const packageManagers: Programs = {
  'npm pnpm yarn bun': manage,
  'npx pnpx bunx': (call) => runPackage(call),
  corepack: (call) => runPackage(call),
};
