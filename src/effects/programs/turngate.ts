import type { Programs } from '../call.ts';
import { textsOf } from '../value.ts';

/** turngate itself. The guard decides what its arguments mean. */
export const turngate: Programs = {
  'turngate turngate.cjs hook.cjs': (call) =>
    call.add({ kind: 'control', program: 'turngate', args: textsOf(call.args) }),
};
