/** git's own options, its aliases, and the subcommands that print files or start other commands. */
import type { Call, Programs } from '../call.ts';
import { among } from '../options.ts';
import {
  bothKindsOfFiles,
  DEEP,
  ignoredFiles,
  joined,
  known,
  quoted,
  UNKNOWN,
  unknown,
  untrackedFiles,
  type Value,
  withText,
} from '../value.ts';
import { applyDiff } from './editors.ts';
import { picked } from './filters.ts';
import { recordArrival, recordChange } from './git-changes.ts';
import { type GitConfig, gitLosses } from './git-losses.ts';

function printFiles(call: Call, subcommand: string): Value | undefined {
  const options = call.options('-e -S -G -L -n --grep --author --format --pretty');
  const { operands } = options;
  if (
    subcommand === 'diff' &&
    operands.length === 0 &&
    options.has('--name-only') &&
    options.given.every(({ name }) => among('--name-only -z', name))
  )
    return known(`${DEEP}\n`);
  const quiet = options.has('--stat --name-only --name-status --numstat --shortstat --quiet -q -l -c -s -t --no-patch');
  if (quiet || (subcommand === 'log' && !options.has('-p -u --patch'))) return undefined;
  const paths = operands
    .slice(subcommand === 'grep' && !options.has('-e') ? 1 : 0)
    .filter(({ text }) => !/^:[!^(]/.test(text));
  // `HEAD:path` names a file's stored content.
  const { sources } = picked(
    call.read(paths.map((path) => withText(path, path.text.slice(path.text.lastIndexOf(':') + 1)))),
  );
  const namesNoCommit = options.dashes === undefined ? operands.length === 1 : options.dashes === 0;
  const inIndex = subcommand === 'diff' && namesNoCommit && !options.has('--cached --staged');
  const stored = paths.some(({ text }) => text.includes(':')) ? 'named' : inIndex ? 'staged' : 'selected';
  return unknown(sources.map((source) => (source.kind === 'file' ? { ...source, stored } : source)));
}

function runSubcommand(call: Call, subcommand: string, settings: GitConfig): Value | undefined {
  if (among('show diff log blame cat-file grep', subcommand)) return printFiles(call, subcommand);
  recordArrival(call, subcommand);
  recordChange(call, subcommand);
  if (Object.hasOwn(gitLosses, subcommand))
    return call.options().has('-h --help') ? undefined : gitLosses[subcommand]?.(call, settings);
  const first = call.args[0]?.text;
  if (subcommand === 'rev-parse' && first === '--show-toplevel') return known(`${topOf(call)}\n`);
  if (subcommand === 'rev-parse' && among('--git-dir --absolute-git-dir --git-common-dir', first ?? ''))
    return known(`${topOf(call)}/.git\n`);
  if (subcommand === 'ls-files' && call.args.every(({ text }) => among('-z -m --modified', text)))
    return known(`${DEEP}\n`);
  if (subcommand === 'ls-files' && call.options().has('-o --others') && call.options().operands.length === 0) {
    const listing = call.options();
    if (listing.has('-i --ignored')) return known(`${ignoredFiles}\n`);
    return known(`${listing.has('--exclude-standard') ? untrackedFiles : bothKindsOfFiles}\n`);
  }
  if (subcommand.startsWith('credential') && call.args.some(({ text }) => text === 'fill' || text === 'get'))
    return unknown([{ kind: 'keychain' }]);
  if (subcommand === 'bisect' && first === 'run') return call.launch(call.args.slice(1));
  if (subcommand === 'rebase') for (const code of call.options('-x --exec').values('-x --exec')) call.shell(code);
  if (subcommand === 'apply' && !call.options().has('--check --cached --stat --numstat'))
    applyDiff(call, call.input(call.options().operands, { quiet: true }));
  const foreach = subcommand === 'submodule' ? call.args.findIndex(({ text }) => text === 'foreach') : -1;
  if (foreach < 0) return undefined;
  const inside = call.with(call.args.slice(foreach + 1), known(UNKNOWN));
  return inside.shell(joined(inside.leadingOptions().operands, ' '));
}

function topOf({ cwd, analysis }: Call): string {
  for (let folder = cwd; folder.includes('/'); folder = folder.slice(0, folder.lastIndexOf('/')))
    if (analysis.system.entries(folder).includes('.git')) return folder;
  return UNKNOWN;
}

export const git: Programs = {
  git(outer) {
    const options = outer.leadingOptions('-C -c --git-dir --work-tree --namespace --config-env');
    const [name, ...args] = options.operands;
    if (!name || options.has('-h --help')) return undefined;
    const gitDir = options.value('--git-dir');
    const call = options
      .values('-C --work-tree')
      .reduce((inner, folder) => inner.with(args, folder), outer.with(args, gitDir && known('.')));
    if (gitDir) call.caller.setVariable('GIT_DIR', gitDir);
    const settings: GitConfig = new Map(
      options
        .values('-c')
        .map(({ text }) => [text.split('=', 1)[0]?.toLowerCase() ?? '', text.slice(text.indexOf('=') + 1)]),
    );
    const alias = settings.get(`alias.${name.text.toLowerCase()}`);
    if (alias === undefined) return runSubcommand(call, name.text, settings);
    return call.shell(joined([known(alias[0] === '!' ? alias.slice(1) : `git ${alias}`), quoted(args)], ' '));
  },
  'git-lfs': (call) => runSubcommand(call, 'lfs', new Map()),
  bfg: (call) => (call.args.length > 1 ? call.add({ kind: 'git', action: 'rewrite', folder: call.cwd }) : undefined),
  'git-filter-repo': (call) => runSubcommand(call, 'filter-repo', new Map()),
};
