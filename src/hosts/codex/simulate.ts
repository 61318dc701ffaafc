import { claudeStyleSimulator } from '../claude-code/simulate.ts';
import { asCommand, asPatch } from '../simulator.ts';

export default claudeStyleSimulator('turn_id', (tool) => {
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
      return ['update_plan', { plan: [] }];
    default:
      return ['Bash', { command: asCommand(tool) }];
  }
});
