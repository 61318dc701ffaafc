import { claudeStyleSimulator } from '../claude-code/simulate.ts';
import { asCommand, type HostSimulator } from '../simulator.ts';

const simulator = claudeStyleSimulator('prompt_id', (tool) => {
  switch (tool.kind) {
    case 'read':
      return ['read_file', { file_path: tool.paths[0] }];
    case 'write':
      return ['write_file', { file_path: tool.path, content: tool.content }];
    case 'edit': {
      const { before, after, all } = tool.replacements?.[0] ?? {};
      return ['edit', { file_path: tool.path, old_string: before, new_string: after, replace_all: all }];
    }
    case 'mcp':
      return [`mcp__${tool.server}__${tool.tool}`, {}];
    case 'subagent':
      return ['agent', { description: 'Look around', prompt: 'Look around.', subagent_type: tool.type }];
    case 'other':
      return [tool.readOnly ? 'todo_write' : 'save_memory', {}];
    default:
      return [
        'run_shell_command',
        { command: asCommand(tool), is_background: 'background' in tool && tool.background },
      ];
  }
});

export default {
  ...simulator,
  payload: (event, context, eventName) => ({
    ...simulator.payload({ ...event, ...('status' in event && { backgroundShells: 0 }) }, context, eventName),
    submitted_prompt: event.kind === 'prompt' && !event.fromHost ? event.text : undefined,
  }),
} satisfies HostSimulator;
