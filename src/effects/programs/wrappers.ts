/** Programs that start another program. */
import type { Call, Programs } from '../call.ts';
import { baseName, crontabFile } from '../paths.ts';
import { isKnown, joined, known, nothing, quoted, UNKNOWN, type Value } from '../value.ts';

/** Starts what follows the wrapper's own options and its first `skip` operands. */
function wrap(call: Call, valued = '', skip = 0): Value {
  const words = call.leadingOptions(valued).operands.slice(skip);
  return call.launch(words[0]?.text === '--' ? words.slice(1) : words);
}

/** Sets variables from files, in the process of `call`. Which files they were tells the packs which database is meant. */
export function loadEnvFiles(call: Call, files: readonly Value[]): Call {
  if (files[0]) call.caller.setVariable('DOTENV_CONFIG_PATH', files[0]);
  call.caller.load(call.read(files, { quiet: true }).sources);
  return call;
}

/** Starts what follows `NAME=value` words. An unknown word counts as one of those, as in `env $(cat vars) make`. */
function withVariables(call: Call, words: readonly Value[], folder?: Value): Value {
  const untrusted = ({ sources }: Value): boolean =>
    sources.some(({ kind }) => kind === 'download' || kind === 'decoded');
  const start = words.findIndex(
    (word, at) =>
      !/^\w+=|^-$/.test(word.text) && (word.text !== UNKNOWN || (at === words.length - 1 && untrusted(word))),
  );
  const inner = call.with(words, folder ?? known('.'));
  inner.assign(start < 0 ? words : words.slice(0, start));
  if (start < 0) return call.program === 'env' ? inner.caller.environment() : nothing;
  return inner.launch(words.slice(start));
}

/** Starts what follows `run`, `exec` or another such subcommand. */
function afterSubcommand(outer: Call, valued: string): Value | undefined {
  const call = outer.with(outer.args, known('.'));
  const [subcommand, ...rest] = call.leadingOptions(valued).operands;
  if (!['run', 'exec', 'x'].includes(subcommand?.text ?? '')) return undefined;
  const envFiles = call.with(rest).leadingOptions(valued).values('-f --env-file');
  loadEnvFiles(call, call.program === 'dotenvx' && envFiles.length === 0 ? [known('.env')] : envFiles);
  if (call.program === 'doppler' || call.program === 'infisical' || call.program === 'aws-vault')
    call.caller.load([{ kind: 'keychain' }]);
  const dashes = rest.findIndex(({ text }) => text === '--');
  const ownsDashes = dashes >= 0 && ['mise', 'doppler', 'op', 'infisical', 'aws-vault'].includes(call.program);
  return ownsDashes
    ? call.launch(rest.slice(dashes + 1))
    : wrap(call.with(rest), valued, call.program === 'direnv' ? 1 : 0);
}

export const wrappers: Programs = {
  'sudo doas pkexec run0'(call) {
    const options = call.leadingOptions('-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir');
    if (options.has('-l --list -v --validate')) return undefined;
    if (options.has('-e --edit')) return call.write(options.operands);
    if (options.has('-s -i --shell --login') && options.operands.length === 0) return call.launch([known('sh')]);
    return withVariables(call, options.operands, options.value('-D --chdir'));
  },
  'env cross-env'(call) {
    const options = call.leadingOptions('-u -C -S -P --unset --chdir --split-string');
    const line = options.value('-S --split-string');
    if (line) return call.shell(joined([known('env'), line, quoted(options.operands)], ' '));
    return withVariables(call, options.operands, options.value('-C --chdir'));
  },
  'nohup uvx spring symfony rtk setsid busybox toybox coreutils shx unbuffer chronic noglob nocorrect fakeroot eatmydata proxychains proxychains4 torsocks winpty':
    (call) => wrap(call),
  'nice ionice': (call) => wrap(call, '-n -c -p --adjustment --class'),
  'time gtime': (call) => wrap(call, '-f -o --format --output'),
  'timeout gtimeout': (call) => wrap(call, '-s -k --signal --kill-after', 1),
  'stdbuf strace ltrace': (call) => wrap(call, '-i -o -e -p -s'),
  'caffeinate xvfb-run systemd-run unshare': (call) => wrap(call, '-t -w -n -s -p -u --unit'),
  'taskset chrt chroot gosu su-exec': (call) => wrap(call, '', 1),
  'dotenv env-cmd'(call) {
    const valued = '-e -f -c -v --file';
    const files = call.leadingOptions(valued).values('-e -f --file');
    return wrap(loadEnvFiles(call.with(call.args, known('.')), files.length > 0 ? files : [known('.env')]), valued);
  },
  'uv poetry pipenv pdm hatch rye conda mamba micromamba pixi devbox volta fnm pipx bundle composer mise asdf direnv doppler op infisical dotenvx aws-vault':
    (call) => afterSubcommand(call, '--with -p --python -n --name -f --env-file --project --directory --group --extra'),
  go(call) {
    const [name, ...args] = call.with(call.args.slice(1)).leadingOptions('-tags -C').operands;
    // A package's last name is that of its program, which the packs may know.
    const program = baseName(name?.text.replace(/@.*|(\/main)?\.go$|\/$/, '') ?? '');
    if (call.args[0]?.text === 'run' && program) call.run(program, program, args, true);
    return undefined;
  },
  flock(call) {
    const [, ...rest] = call.leadingOptions('-w -E --timeout').operands;
    return rest[1] && ['-c', '--command'].includes(rest[0]?.text ?? '') ? call.shell(rest[1]) : call.launch(rest);
  },
  'watch cross-env-shell': (call) => call.shell(joined(call.leadingOptions('-n --interval').operands, ' ')),
  'su runuser sg nix-shell'(call) {
    const options = call.options('-c --command --run -s --shell -u -g');
    const code = options.value('-c --command --run');
    if (code) return call.shell(code);
    return call.launch(options.has('-u') ? options.operands : [known('sh')]);
  },
  script(call) {
    const code = call.options('-c --command').value('-c --command');
    // BSD's form is `script [-q] file command...`.
    const words = call.leadingOptions().operands.slice(1);
    if (code && (words.length === 0 || words[0]?.text[0] === '-' || call.leadingOptions('-c').has('-c --command')))
      return call.shell(code);
    return call.launch(words.length > 0 ? words : [known('sh')]);
  },
  'concurrently hyperfine'(call) {
    for (const code of call.options('-n --names -c --prefix-colors -p -s -w --warmup -r --runs').operands)
      call.shell({ ...code, text: code.text.replace(/^(npm|pnpm|yarn|bun):/, '$1 run ') });
    return nothing;
  },
  tmux(call) {
    const [subcommand, ...rest] = call.leadingOptions('-L -S -f').operands;
    if (!/^(new|split|send|run)/.test(subcommand?.text ?? '')) return undefined;
    const words = call.with(rest).leadingOptions('-s -n -t -c -x -y').operands;
    return call.shell(
      joined(
        words.filter(({ text }) => text !== 'Enter' && text !== 'C-m'),
        ' ',
      ),
    );
  },
  screen: (call) => wrap(call, '-S -t'),
  expect(call) {
    const script = call.options('-c').value('-c') ?? call.stdin;
    for (const [, line = ''] of script.text.matchAll(/\bspawn ([^;\n]+)/g)) call.shell(known(line));
    return undefined;
  },
  crontab(call) {
    const options = call.options('-u');
    const { text, sources } = call.input(options.operands, { quiet: true });
    const listed = call.analysis.effects.some(
      (effect) => effect.kind === 'run' && effect.program === 'crontab' && effect.args.includes('-l'),
    );
    // A table that the command spells out takes the place of the old one.
    if (!listed && (options.has('-r') || (!options.has('-e') && isKnown(text) && text !== '')))
      call.delete([known(crontabFile)], false);
    return call.add({ kind: 'execute', sources });
  },
  'at batch': (call) => call.shell(call.stdin),
};
