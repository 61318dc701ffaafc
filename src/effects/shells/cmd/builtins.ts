/** The commands that are part of cmd.exe and work on files. */
import type { Call, Programs } from '../../call.ts';
import { isGlob } from '../../glob.ts';
import { baseName, childOf, parentOf } from '../../paths.ts';
import { copy, transfer } from '../../programs/copiers.ts';
import { files } from '../../programs/files.ts';
import { DEEP, known, nothing, STAR, unknown, type Value, withText } from '../../value.ts';
import { switchesOf } from './programs.ts';

/** Moves a file or folder to another name in the same folder. */
export function rename(call: Call, from: Value, name: Value): Value {
  const to = known(childOf(parentOf(call.resolve(from)), baseName(name.text)));
  return move(call, [from], to);
}

export function move(call: Call, from: readonly Value[], to: Value): Value {
  return call.launch([known('mv'), known('--'), ...from, to]);
}

export const builtins: Programs = {
  'rd rmdir'(call) {
    const { operands, has } = switchesOf(call.args);
    // It takes no wildcards, and without /s only empty folders.
    return has('?')
      ? undefined
      : call.delete(
          operands.filter(({ text }) => !isGlob(text)),
          has('s'),
        );
  },
  'del erase'(call) {
    const { operands, has } = switchesOf(call.args);
    for (const path of has('?') ? [] : operands) {
      // A folder stands for the files in it.
      const isFolder = call.analysis.system.isFolder(call.resolve(path));
      call.delete([isFolder ? withText(path, `${path.text}/${has('s') ? DEEP : STAR}`) : path], has('s'));
    }
    return nothing;
  },
  'type more': (call) => call.input(switchesOf(call.args).operands),
  copy(call) {
    const paths = switchesOf(call.args).operands.flatMap((path) => path.text.split('+').filter(Boolean).map(known));
    const [first, second] = paths;
    if (second && /^nul:?$/i.test(first?.text ?? '')) return call.write([second], nothing);
    if (first && /^con:?$/i.test(second?.text ?? '')) return call.read([first]);
    return copy(call, transfer(call, second ? paths : [...paths, known('.')]), false);
  },
  move(call) {
    const [from, to = known('.')] = switchesOf(call.args).operands;
    return from && move(call, [from], to);
  },
  'ren rename'(call) {
    const [from, name] = switchesOf(call.args).operands;
    return from && name && rename(call, from, name);
  },
  'md mkdir': (call) => files.mkdir?.(call),
  mklink(call) {
    const [link, target] = switchesOf(call.args).operands;
    return link && target && call.launch([known('ln'), known('-s'), target, link]);
  },
  dir(call) {
    const { operands } = switchesOf(call.args);
    for (const path of operands.length > 0 ? operands : [known('.')])
      call.add({ kind: 'list', path: call.resolve(path) });
    return unknown();
  },
};
