// Asks the guard about calls on a scratch machine. The commands in these tests are data: nothing runs them.
import fs from 'node:fs';
import { resolveConfig } from '../../src/config/config.ts';
import { guardToolCall } from '../../src/guard/index.ts';

export * from '../support/guard-cases.js';

/** Asks the guard in this process, which is what makes tables of thousands of cases affordable. */
export async function judge({ root, home }, call, { guard = true, napping = false } = {}) {
  const outer = process.env;
  process.env = { PATH: outer.PATH, GIT_CONFIG_NOSYSTEM: '1', HOME: home, USERPROFILE: home, USER: 'dev' };
  try {
    const tool = { name: 'Tool', ...(typeof call === 'string' ? { kind: 'shell', command: call } : call) };
    const made = { tool, cwd: root, roots: fs.existsSync(root) ? [] : [root] };
    return await guardToolCall(made, { root, config: resolveConfig({}, { guard }).guard, napping });
  } finally {
    process.env = outer;
  }
}

/** The rule that denies a call, or undefined. */
export const ruleFor = async (...args) => (await judge(...args)).facts.rules?.[0];
