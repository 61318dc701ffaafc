/** Programs that print the files that they are given, whole or changed. */
import type { Call, Programs } from '../call.ts';
import { UNKNOWN, unknown, type Value, withText } from '../value.ts';

/** The same data with only some lines or fields left. */
export const picked = ({ sources }: Value): Value =>
  unknown(sources.map((source) => (source.kind === 'file' ? { ...source, picked: true } : source)));

export const filters: Programs = {
  cat: (call) => call.input(call.options().operands),
  'head tail': (call) => unknown(call.input(call.options('-n -c --lines --bytes').operands).sources),
  'less more most tac nl pr fold fmt expand unexpand column paste join comm strings od hexdump hd bat batcat pygmentize glow iconv shuf look zless zmore'(
    call,
  ) {
    return unknown(call.input(call.options().operands).sources);
  },
  'diff sdiff colordiff diff3 delta'(call) {
    const options = call.options('-x --exclude -I -U -C --label');
    const quiet = options.has('-q --brief');
    const input = call.input(options.operands, { quiet, tree: options.has('-r --recursive') });
    return unknown(quiet ? [] : input.sources);
  },
  'sort uniq'(call) {
    const options = call.options('-o --output -k -t -S -T');
    return call.output(options.value('-o --output'), call.input(options.operands));
  },
  cut(call) {
    const options = call.options('-d -f -c -b --delimiter --fields');
    const input = call.input(options.operands);
    const [delimiter, field] = [options.value('-d --delimiter')?.text, Number(options.value('-f --fields')?.text)];
    // The names of variables, without their values.
    if (delimiter === '=' && field === 1) return unknown();
    if (!delimiter || !field) return picked(input);
    return withText(
      picked(input),
      input.text.replace(/.+/g, (line) => line.split(delimiter)[field - 1] ?? UNKNOWN),
    );
  },
  envsubst: (call) => unknown(call.stdin.sources),
  'tee sponge'(call) {
    const options = call.options();
    call.write(options.operands, call.stdin, options.has('-a --append') ? 'append' : 'replace');
    return call.program === 'tee' ? call.stdin : unknown();
  },
  'wc cmp file cksum md5 md5sum sha1sum sha256sum sha384sum sha512sum shasum b2sum'(call) {
    const options = call.options('-a');
    call.read(options.operands, { quiet: true });
    if (call.program.endsWith('sum') && options.has('-c --check')) markDownloadsVerified(call);
    return unknown();
  },
  'pbcopy xclip xsel wl-copy clip': (call) => call.input(call.options('-selection -sel').operands),
};

/** After a checksum or signature check, the saved downloads no longer count as unread code. */
export function markDownloadsVerified({ analysis }: Call): undefined {
  const { files } = analysis;
  for (const [path, { sources }] of files) if (sources.some(({ kind }) => kind === 'download')) files.delete(path);
}
