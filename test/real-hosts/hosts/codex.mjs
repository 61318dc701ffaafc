import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { openaiResponses } from '../model/apis.mjs';

const namespace = 'multi_agent_v1';

const settings = (url, root) => ({
  model: 'gpt-5.5',
  model_provider: 'scripted',
  model_providers: {
    scripted: {
      name: 'scripted',
      base_url: `${url}/v1`,
      wire_api: 'responses',
      env_key: 'SCRIPTED_KEY',
      request_max_retries: 0,
      stream_max_retries: 0,
    },
  },
  projects: { [root]: { trust_level: 'trusted' } },
  approval_policy: 'never',
  // Codex's own sandbox is not available in every container, and the script is ours.
  sandbox_mode: 'danger-full-access',
  web_search: 'disabled',
  check_for_update_on_startup: false,
  analytics: { enabled: false },
  features: { apps: false, plugins: false, daemon_auto_start: false, unbounded_connection_retries: false },
});

export default {
  id: 'codex',
  pins: { '@openai/codex': '0.177.3' },
  program: (modules) => join(modules, '.bin', 'codex'),
  managed: ['/etc/codex'],
  api: openaiResponses,
  launch: ({ url, key, root, prompt }) => ({
    env: { SCRIPTED_KEY: key },
    files: { '~/.codex/config.toml': stringify(settings(url, root)) },
    // A person approves hooks with /hooks; the flag is Codex's way to do so in automation.
    args: ['exec', '--dangerously-bypass-hook-trust', prompt],
  }),
  moves: {
    shell: (cmd) => ({ tool: 'exec_command', input: { cmd } }),
    create: (path, content) => ({
      tool: 'apply_patch',
      input: `*** Begin Patch\n*** Add File: ${path}\n${content.trimEnd().replace(/^/gm, '+')}\n*** End Patch\n`,
    }),
    delegate: (message) => [
      { namespace, tool: 'spawn_agent', input: { message } },
      ({ text }) => ({
        namespace,
        tool: 'wait_agent',
        input: { targets: text.match(/(?<="agent_id":")[^"]+/g)?.slice(-1) ?? [] },
      }),
    ],
    delegateInBackground: (message) => ({ namespace, tool: 'spawn_agent', input: { message } }),
  },
  subagentType: 'default',
  exitsAtStop: true,
  echoesPrompt: true,
  hidesNotes: true,
  cannot: {
    'no-launcher': 'it runs a call whose hook has failed',
    'claude-hooks': "it does not read Claude Code's settings",
    'plan-mode': '`codex exec` has no plan mode',
  },
};
