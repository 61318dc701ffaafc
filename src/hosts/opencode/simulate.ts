import { moduleSimulator } from '../installers/module-hooks/simulate.ts';
import { asCommand, asPatch } from '../simulator.ts';

export default moduleSimulator((tool) => {
  switch (tool.kind) {
    case 'read':
      return ['read', { filePath: tool.paths[0] }];
    case 'write':
      return ['write', { filePath: tool.path, content: tool.content }];
    case 'edit': {
      const { before, after, all } = tool.replacements?.[0] ?? {};
      return ['edit', { filePath: tool.path, oldString: before, newString: after, replaceAll: all }];
    }
    case 'patch':
      return ['apply_patch', { patchText: asPatch(tool) }];
    case 'mcp':
      return [`${tool.server}_${tool.tool}`, {}];
    case 'subagent':
      return ['task', { description: 'Look around', prompt: 'Look around.', subagent_type: tool.type }];
    case 'other':
      return [tool.readOnly ? 'todowrite' : 'execute', {}];
    default:
      return ['bash', { command: asCommand(tool) }];
  }
});
