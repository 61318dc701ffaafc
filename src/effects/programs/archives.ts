/** Programs that pack files. An archive holds the secrets of the files in it. */
import type { Programs } from '../call.ts';
import { known, nothing, unknown } from '../value.ts';
import { recoded } from './decoders.ts';

const packing = { tree: true, quiet: true };

export const archives: Programs = {
  'tar gtar bsdtar'(outer) {
    // The first word may be options without a dash: `tar czf out.tgz dir`.
    const args = outer.args.map((arg, at) =>
      at === 0 && arg.text[0] !== '-' ? known(`-${arg.text.replace(/f(.+)/, '$1f')}`) : arg,
    );
    const options = outer
      .with(args)
      .options('-f --file -C --directory --exclude -X -T --files-from --exclude-from --transform');
    const archive = options.value('-f --file');
    if (options.has('-O --to-stdout')) return unknown(outer.input(archive ? [archive] : [], packing).sources);
    if (options.has('-x --extract')) return outer.write(options.values('-C --directory'), unknown(), 'edit');
    if (!options.has('-c --create -r --append -u')) return undefined;
    const call = outer.with(args, options.value('-C --directory'));
    const content = unknown(call.read(options.operands, packing).sources);
    if (options.has('--remove-files')) call.delete(options.operands, true);
    return outer.output(archive, content, 'pack');
  },
  unzip: (call) => call.write(call.options('-d').values('-d'), unknown(), 'edit'),
  'zip 7z 7za'(call) {
    const end = call.args.findIndex(({ text }) => text === '-x' || text === '--exclude');
    const options = call.with(end < 0 ? call.args : call.args.slice(0, end)).options('-P');
    if (call.program !== 'zip' && options.operands.shift()?.text !== 'a') return undefined;
    const [archive, ...paths] = options.operands;
    if (call.program === 'zip' && options.has('-m --move')) call.delete(paths, true);
    return call.output(archive, unknown(call.read(paths, packing).sources), 'pack');
  },
  'gzip gunzip zcat gzcat bzip2 bunzip2 bzcat xz unxz xzcat zstd unzstd zstdcat'(call) {
    const options = call.options('-S -o');
    const unpacks = /un|cat/.test(call.program) || options.has('-d --decompress');
    if (options.has('-t -l --test --list')) return undefined;
    if (options.operands.length === 0 || call.program.endsWith('cat') || options.has('-c --stdout'))
      return recoded(call.input(options.operands), unpacks);
    for (const path of options.operands) {
      const result = known(unpacks ? path.text.replace(/\.\w+$/, '') : `${path.text}.gz`);
      call.write([result], unknown(call.read([path], packing).sources), 'pack');
    }
    return options.has('-k --keep') ? nothing : call.delete(options.operands, options.has('-r --recursive'));
  },
};
