// The machine that the case files describe, in a scratch home. The commands in these tests are data: nothing runs them.
import fs from 'node:fs';
import { resolveConfig } from '../../src/config/config.ts';
import { guardToolCall } from '../../src/guard/index.ts';

const hookCommand = (host, event) => `node .turngate/hook.cjs hook ${host} ${event}`;
const cursorHooks = { version: 1, hooks: { preToolUse: [{ command: hookCommand('cursor', 'preToolUse') }] } };
export const claudeSettings = {
  model: 'opus',
  hooks: {
    PreToolUse: [{ matcher: '*', hooks: [{ type: 'command', command: hookCommand('claude-code', 'PreToolUse') }] }],
  },
};

export const devFiles = {
  'turngate.jsonc': { guard: true },
  'package.json': { name: 'app', devDependencies: { turngate: 'file:turngate.tgz', vitest: '4' } },
  'src/index.js': '',
  'dist/index.js': '',
  'node_modules/turngate/package.json': {},
  '.env': 'A=1\n',
  '.env.example': 'A=\n',
  '.cursor/hooks.json': cursorHooks,
  '.claude/settings.json': claudeSettings,
  '~/.cursor/hooks.json': cursorHooks,
  '~/.claude/settings.json': claudeSettings,
  ...Object.fromEntries(
    ['.ssh/id_ed25519', '.ssh/id_ed25519.pub', '.ssh/config', '.aws/credentials', '.netrc', '.git-credentials'].map(
      (name) => [`~/${name}`, 'made up\n'],
    ),
  ),
};

export const casesIn = (text) => text.trim().split('\n').map(JSON.parse);

/** A case's tool call, with its /home/dev moved to the given home. */
export function toolOf({ tool, input }, home) {
  const text = (input.command ?? input.path).replaceAll('/home/dev', home);
  return {
    Shell: { kind: 'shell', command: text },
    Read: { kind: 'read', paths: [text] },
    Write: { kind: 'write', path: text, content: 'unrelated text\n' },
    Delete: { kind: 'delete', path: text },
    Grep: { kind: 'search', paths: [text] },
    List: { kind: 'list', paths: [text] },
  }[tool];
}

/** Asks the guard in this process, which is what makes tables of thousands of cases affordable. */
export async function judge({ root, home }, call, { guard = true, napping = false } = {}) {
  const outer = process.env;
  process.env = { HOME: home, USERPROFILE: home, USER: 'dev' };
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
