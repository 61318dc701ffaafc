/** Summarises a shell call for the audit log. To keep secrets out, only known or narrowly shaped words are kept. */
import type { EffectOf } from '../effects/effect.ts';
import { among } from '../effects/options.ts';

const maxCommands = 20;
const maxFlags = 12;
const withSubcommands =
  'git npm pnpm yarn bun deno cargo go docker podman kubectl gh pip pip3 uv poetry brew apt apt-get terraform dotnet turngate';
const subcommands =
  'add apply audit branch build check checkout cherry-pick ci clean clone commit compose config create delete describe destroy diff dlx exec fetch filter-branch filter-repo fmt gc get grep init install issue lint list log logs merge mv nap plan pr prune publish pull push rebase reflog remote remove reset restore revert rm run show start stash status switch sync tag test trust uninstall update upgrade worktree';

/** A long or odd name may be a secret that was pasted as a command. */
const programName = (name: string): string =>
  /^[a-z][a-z+_.-]{0,19}[\d.]{0,5}(sum)?$|^[.:[]$/.test(name) ? name : '?';

function flagName(arg: string): string | undefined {
  if (arg[1] === '-') return /^--[a-z][a-z-]{0,28}(?==|$)/.exec(arg)?.[0];
  // What follows a letter may be its value (-pSECRET), so a cluster is kept only if it is short and of common switches.
  return /^-(?:[rRfdxvalnsS]{1,4}$|[a-zA-Z])/.exec(arg)?.[0];
}

function describe({ program, args }: EffectOf<'run'>): string {
  const hasSubcommands = among(withSubcommands, program);
  const words = [hasSubcommands ? program : programName(program)];
  const end = program === 'echo' || program === 'printf' ? 0 : args.indexOf('--');
  const own = end < 0 ? args : args.slice(0, end);
  if (hasSubcommands) {
    const first = own.find((arg, at) => arg[0] !== '-' && own[at - 1] !== '-C' && own[at - 1] !== '-c');
    if (first && among(subcommands, first)) words.push(first);
  }
  const flags = own.flatMap((arg) => (arg[0] === '-' && flagName(arg)) || []);
  return [...words, ...[...new Set(flags)].slice(0, maxFlags)].join(' ');
}

export const summariseCommands = (runs: readonly EffectOf<'run'>[]): string[] =>
  runs
    .filter(({ script, via }) => !script && !via)
    .slice(0, maxCommands)
    .map(describe);
