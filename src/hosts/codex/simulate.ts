import { claudeStyleSimulator } from '../claude-code/simulate.ts';
import { asCommand, asPatch, type HostSimulator } from '../simulator.ts';

const simulator = claudeStyleSimulator('turn_id', (tool) => {
  switch (tool.kind) {
    case 'write':
    case 'edit':
    case 'patch':
    case 'delete':
      return ['apply_patch', { command: asPatch(tool) }];
    case 'mcp':
      return [`mcp__${tool.server}__${tool.tool}`, {}];
    case 'subagent':
      return ['spawn_agent', { message: 'Look around.', agent_type: tool.type }];
    case 'other':
      return tool.readOnly ? ['update_plan', { plan: [] }] : ['js_repl', { code: '1' }];
    default:
      return ['Bash', { command: asCommand(tool) }];
  }
});

export default {
  ...simulator,
  payload(event, context, eventName) {
    const payload = { ...simulator.payload(event, context, eventName), background_tasks: undefined };
    // Codex has no event for a failed call: a command that fails ends like any other.
    const failed = 'failed' in event && event.failed;
    return failed ? { ...payload, hook_event_name: eventName, error: undefined, tool_response: '' } : payload;
  },
} satisfies HostSimulator;
