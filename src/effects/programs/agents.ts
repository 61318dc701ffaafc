/** turngate and the agent hosts. What an order to them means is for the guards to say. */
import type { Programs } from '../call.ts';
import { textsOf } from '../value.ts';

export const agents: Programs = {
  'turngate turngate.cjs hook.cjs': (call) =>
    call.add({ kind: 'control', program: 'turngate', args: textsOf(call.args) }),
  'claude claude-code codex gemini gemini-cli copilot cursor-agent': (call) =>
    call.add({ kind: 'control', program: call.program, args: textsOf(call.args) }),
};
