import { claudeCode } from '../claude-code/profile.ts';
import { copilotCli } from '../copilot-cli/profile.ts';
import type { HostProfile } from '../host.ts';
import { pathIn } from '../user-folders.ts';

/** The editor's own agent, the Local harness. Its Copilot, Claude and Codex harnesses are those hosts. */
export const vscode = {
  id: 'vscode',
  title: 'VS Code',
  programs: [],
  credentialPaths: [],
  editorFolders: /[\\/]\.vscode-server(-insiders)?([\\/]|$)/i,
  offSwitches: { inSettings: [/chat\.use(Claude)?Hooks\W{1,8}false/g], inArguments: [] },
  switchFiles: (root) => [pathIn(root, '.vscode', 'settings.json')],
  borrowsFrom: [copilotCli, claudeCode],
  recognisedBy: [
    // To an entry with a camel-case event name, Copilot CLI never sends the event's name.
    { has: ['hook_event_name', 'timestamp'], entryEvent: '^[a-z]' },
    { has: ['hookEventName', 'timestamp'] },
    // On Claude Code's entries both send a time. Copilot CLI gives a call no id, and a stop a reason.
    { has: ['timestamp', 'tool_use_id'], lacks: ['permission_mode'] },
    { has: ['timestamp', 'stop_hook_active'], lacks: ['permission_mode', 'stop_reason', 'stopReason'] },
    { has: ['timestamp', 'transcript_path'], lacks: ['permission_mode', 'stop_reason', 'parent_agent_id', 'trigger'] },
  ],
} satisfies HostProfile;
