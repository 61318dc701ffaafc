import { claudeStyleSimulator } from '../claude-code/simulate.ts';
import { asCommand, asPatch, type HostSimulator } from '../simulator.ts';

const simulator = claudeStyleSimulator('message_id', (tool) => {
  switch (tool.kind) {
    case 'read':
      return ['Read', { file_path: tool.paths[0] }];
    case 'write':
      return ['Create', { file_path: tool.path, content: tool.content }];
    case 'edit': {
      const { before, after, all } = tool.replacements?.[0] ?? {};
      return ['Edit', { file_path: tool.path, old_str: before, new_str: after, change_all: all }];
    }
    case 'patch':
      return ['ApplyPatch', { input: asPatch(tool) }];
    case 'mcp':
      return [`${tool.server}___${tool.tool}`, {}];
    case 'subagent':
      return ['Task', { description: 'Look around', prompt: 'Look around.', subagent_type: tool.type }];
    case 'other':
      return [tool.readOnly ? 'TodoWrite' : 'GenerateImage', {}];
    default:
      return ['Execute', { command: asCommand(tool), fireAndForget: 'background' in tool && tool.background }];
  }
});

export default {
  ...simulator,
  payload: (event, context, eventName) => ({
    ...simulator.payload(event, context, eventName),
    permission_mode: context.readOnly ? 'spec' : 'auto-high',
    tool_use_id: undefined,
    last_assistant_message: undefined,
    background_tasks: undefined,
  }),
  replyRecord: (text) => ({ type: 'message', message: { role: 'assistant', content: [{ type: 'text', text }] } }),
} satisfies HostSimulator;
