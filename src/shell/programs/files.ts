/** Programs that delete files or change who may use them. */
import type { Call, Programs } from '../call.ts';
import { lookUp } from '../scope.ts';
import { locate } from '../streams.ts';
import { isKnown, nothing, unknown, type Value } from '../value.ts';

export function changePermissions(call: Call, paths: readonly Value[], tree: boolean, mild: boolean): Value {
  for (const { text } of paths)
    for (const target of locate(call.scope, text, { tree }))
      call.add({ kind: 'permissions', ...target, recursive: tree, mild });
  return nothing;
}

export const files: Programs = {
  'rm grm srm unlink'(call) {
    const options = call.options();
    return options.has('--help --version')
      ? undefined
      : call.delete(options.operands, options.has('-r -R --r[ecursive]'));
  },
  'rimraf del del-cli premove trash trash-put'(call) {
    const options = call.options();
    return options.has('--dry-run --help') ? undefined : call.delete(options.operands, true);
  },
  shred(call) {
    const options = call.options('-n -s --iterations --size');
    call.write(options.operands);
    return call.delete(options.operands, false);
  },
  truncate: (call) => call.write(call.options('-s --size -r --reference').operands, nothing),
  touch: (call) => call.write(call.options('-d -t -r --date --reference').operands, nothing, 'append'),
  mkdir(call) {
    for (const path of call.options('-m --mode').operands) call.scope.analysis.folders.add(call.resolve(path));
    return nothing;
  },
  chmod(call) {
    // A mode may look like an option: `chmod -x file`.
    const isFlag = ({ text }: Value): boolean => /^-(-.*|[RcfvhHLP]+)$/.test(text);
    const options = call.with(call.args.filter(isFlag)).options();
    const words = call.args.filter((arg) => !isFlag(arg));
    const mode = options.has('--reference') ? unknown() : words.shift();
    const mild = (mode?.text ?? '')
      .split(',')
      .every((clause) => /^(u\+[rwxX]+|g?\+[rwxX]+|[ugoa]+\+[rxX]+|[go]+-w)$/.test(clause));
    return changePermissions(call, words, options.has('-R --rec[ursive]'), mild);
  },
  'chown chgrp'(call) {
    const options = call.options();
    const [owner = '', ...rest] = options.has('--reference') ? [] : (options.operands[0]?.text ?? '').split(':');
    const mild = !isKnown(owner + rest.join('')) || owner === lookUp(call.scope, 'USER')?.[0]?.text;
    return changePermissions(
      call,
      options.operands.slice(options.has('--reference') ? 0 : 1),
      options.has('-R --rec[ursive]'),
      mild,
    );
  },
  'chattr chflags setfacl'(call) {
    const options = call.options('-m -x -M -X --modify --set');
    return changePermissions(call, options.operands, options.has('-R --recursive'), false);
  },
};
