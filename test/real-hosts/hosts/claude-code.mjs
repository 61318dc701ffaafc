import { join } from 'node:path';
import { anthropicMessages } from '../model/apis.mjs';

// The main package only copies this binary into place, in an install script.
const binary = `@anthropic-ai/claude-code-${process.platform}-${process.arch}`;

export default {
  id: 'claude-code',
  pins: { [binary]: '2.1.358' },
  program: (modules) => join(modules, binary, 'claude'),
  managed: ['/etc/claude-code', '/Library/Application Support/ClaudeCode'],
  api: anthropicMessages,
  launch: ({ url, key, prompt, plan }) => ({
    env: {
      ANTHROPIC_API_KEY: key,
      ANTHROPIC_BASE_URL: url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '0',
    },
    args: [
      ...['--print', prompt, '--verbose', '--output-format', 'stream-json'],
      ...['--permission-mode', plan ? 'plan' : 'default', '--allowedTools', 'Bash,Write,Agent,EnterWorktree'],
    ],
  }),
  moves: {
    shell: (command) => ({ tool: 'Bash', input: { command } }),
    create: (path, content) => ({ tool: 'Write', input: { file_path: path, content } }),
    delegate: (prompt) => ({
      tool: 'Agent',
      input: { subagent_type: 'general-purpose', description: 'An errand', prompt, run_in_background: false },
    }),
    delegateInBackground: (prompt) => ({
      tool: 'Agent',
      input: { subagent_type: 'general-purpose', description: 'An errand', prompt },
    }),
    enterWorktree: () => [
      { tool: 'ToolSearch', input: { query: 'select:EnterWorktree' } },
      { tool: 'EnterWorktree', input: { name: 'second' } },
    ],
  },
  subagentType: 'general-purpose',
  // As the user's message, and again as a system message.
  followUpCopies: 2,
  cannot: {
    'claude-hooks': 'they are its own',
    subfolder: 'it reads project hooks only from the folder that it starts in',
  },
};
