import type { GuardConfig } from '../../config/config.ts';
import type { Effect, EffectOf } from '../../effects/effect.ts';
import { matchesGlob } from '../../effects/glob.ts';
import { among } from '../../effects/options.ts';
import { baseName } from '../../effects/paths.ts';
import { plain, STAR } from '../../effects/value.ts';
import type { RuleViolation } from '../guard.ts';

/** Options that commonly take a value. The word after one of them is not mistaken for a subcommand. */
const valued =
  '-C -c -f -F -H -n -p -w -R --prefix --dir --cwd --filter --workspace --registry --loglevel --git-dir --work-tree --namespace --context --kubeconfig --profile --region --file --host --project --config --repo --manifest-path';

/** Spellings of one subcommand or option. */
const synonyms: Record<string, string[]> = {
  npm: [
    'install i in add isntall',
    'uninstall remove rm r un unlink',
    'run run-script',
    'test t',
    'update up upgrade',
    '-g --global',
    '-D --save-dev',
  ],
  pnpm: ['install i', 'remove rm uninstall un', 'update up upgrade', '-g --global'],
  bun: ['install i', 'add a', 'remove rm'],
  git: ['-f --force'],
  rm: ['-r -R --recursive', '-f --force'],
};

function wordsOf(rule: string): string[] {
  return [...rule.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map(([, a, b, c]) => a ?? b ?? c ?? '');
}

const isFlag = (word: string): boolean => word[0] === '-' && word.length > 1;
/** `-rf` is also `-r` and `-f`. */
const lettersOf = (flag: string): string[] =>
  /^-[a-zA-Z]{2,8}$/.test(flag) ? [...flag.slice(1)].map((letter) => `-${letter}`) : [];

function matches([name = '', ...wanted]: string[], { program, args }: EffectOf<'run'>): boolean {
  const same = (word: string, arg: string): boolean =>
    matchesGlob(word.replaceAll('*', STAR), plain(arg)) ||
    (Object.hasOwn(synonyms, program) && !!synonyms[program]?.some((group) => among(group, word) && among(group, arg)));
  // PowerShell, Windows and macOS find a program by its name in any case.
  if (!matchesGlob(baseName(name).toLowerCase().replaceAll('*', STAR), program.toLowerCase())) return false;

  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const flags = own.filter(isFlag).flatMap((flag) => [flag, flag.split('=', 1)[0] ?? '', ...lettersOf(flag)]);
  const hasFlag = (flag: string): boolean => flags.some((given) => same(flag, given));
  if (
    !wanted
      .filter(isFlag)
      .every((flag) => hasFlag(flag) || (lettersOf(flag).length > 0 && lettersOf(flag).every(hasFlag)))
  )
    return false;

  const leading = wanted.filter((word) => !isFlag(word));
  let next = 0;
  const words = args.flatMap((arg) =>
    /^--[\w-]+=/.test(arg) && wanted.includes(arg.split('=', 1)[0] ?? '') ? [arg.slice(arg.indexOf('=') + 1)] : [arg],
  );
  for (const [at, arg] of words.entries()) {
    const word = leading[next];
    if (word === undefined) break;
    if (isFlag(arg) || arg[0] === '+') continue;
    if (same(word, arg)) next++;
    else if (!among(valued, words[at - 1] ?? '')) return false;
  }
  return next === leading.length;
}

export function commandRule(effects: Effect[], rules: GuardConfig['commands']): RuleViolation | undefined {
  const runs = effects.filter((effect) => effect.kind === 'run');
  const runOf = ({ deny }: { deny: string }): Effect | undefined => {
    const words = wordsOf(deny);
    return runs.find((run) => matches(words, run));
  };
  const rule = rules.find(runOf);
  const via = rule && runOf(rule)?.via;
  return (
    rule && {
      rule: 'guard.commands',
      loss: `run \`${rule.deny.replace(/\s+/g, ' ').slice(0, 120)}\`${via ? ` through ${via}` : ''}, which is denied here`,
      instead: rule.reason,
    }
  );
}
