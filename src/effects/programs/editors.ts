/** Programs that can change a file in place. */
import type { Call, Programs } from '../call.ts';
import { known, unknown, type Value } from '../value.ts';
import { picked } from './filters.ts';

/** A substitution of all that follows `=` leaves the names of variables and drops their values. */
const dropsValues = (script: string): boolean => /^s(.)=\.[*+]\$?\1[^&\\]*\1g?$/.test(script);

function awk(call: Call): Value {
  const options = call.options('-F -v -f -i');
  const script = options.has('-f') ? '' : (options.operands[0]?.text ?? '');
  const paths = options.operands.slice(options.has('-f') ? 0 : 1).filter(({ text }) => !/^\w+=/.test(text));
  if (options.value('-i')?.text === 'inplace') return call.write(paths, unknown(), 'edit');
  const input = call.input(paths);
  for (const [, command = ''] of script.matchAll(/\bsystem\("([^"\\]*)"\)/g)) call.shell(known(command));
  if (/\bsystem\(\$0\)/.test(script)) call.shell(input);
  if (script.includes('/inet/tcp/') && script.includes('|&'))
    call.add({ kind: 'execute', sources: [{ kind: 'socket' }] });
  const namesOnly = options.value('-F')?.text === '=' && /\{ *print \$1 *;? *\}$/.test(script);
  return namesOnly ? unknown() : picked(input);
}

export const editors: Programs = {
  'sed gsed'(call) {
    // BSD's `-i ''` has its backup suffix as a word of its own; GNU's `-i.bak` has it attached.
    const args = call.args.filter(({ text }) => text !== '').map((arg) => (/^-i./.test(arg.text) ? known('-i') : arg));
    const options = call.with(args).options('-e --expression -f --file -l');
    const given = options.has('-e --expression -f --file');
    const paths = options.operands.slice(given ? 0 : 1);
    if (options.has('-i -I --i[n-place]')) return call.write(paths, unknown(), 'edit');
    const scripts = given ? options.values('-e --expression') : options.operands.slice(0, 1);
    const input = call.input(paths);
    return scripts.some(({ text }) => dropsValues(text)) ? unknown() : picked(input);
  },
  'awk gawk mawk nawk': awk,
  'vi vim nvim view nano pico emacs ed ex'(call) {
    const paths = call.options('-c --cmd -u').operands.filter(({ text }) => text[0] !== '+');
    const content = call.read(paths);
    if (call.program !== 'view') call.write(paths, unknown(), 'edit');
    return unknown(content.sources);
  },
  'dos2unix unix2dos': (call) => call.write(call.options().operands, unknown(), 'edit'),
  sd(call) {
    const paths = call.options('-f -n').operands.slice(2);
    return paths.length > 0 ? call.write(paths, unknown(), 'edit') : picked(call.stdin);
  },
  // The patch format of some agents' edit tool, which they also run through the shell.
  'apply_patch applypatch'(call) {
    for (const [, action, path = ''] of (call.args[0] ?? call.stdin).text.matchAll(
      /^\*\*\* (\w+) (?:File|to): (.+)/gm,
    )) {
      if (action === 'Delete') call.delete([known(path)], false);
      else call.write([known(path)], unknown(), 'edit');
    }
    return undefined;
  },
  patch(call) {
    const options = call.options('-p -i -d -o -r --input');
    if (options.has('--dry-run')) return undefined;
    const [file] = options.operands;
    return file
      ? call.write([file], unknown(), 'edit')
      : applyDiff(call, call.input(options.values('-i --input'), { quiet: true }));
  },
};

/** Records an edit of each file that a unified diff names, if the diff's text is known. */
export function applyDiff(call: Call, diff: Value): Value {
  const paths = [...diff.text.matchAll(/^--- (?:a\/)?(\S+).*\n\+\+\+ (?:b\/)?(\S+)/gm)].flatMap((match) =>
    match.slice(1),
  );
  return call.write([...new Set(paths)].map(known), unknown(), 'edit');
}
