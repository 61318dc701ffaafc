import { moduleSimulator } from '../installers/module-hooks/simulate.ts';
import { asCommand } from '../simulator.ts';

export default moduleSimulator((tool) => {
  switch (tool.kind) {
    case 'read':
      return ['read', { path: tool.paths[0] }];
    case 'write':
      return ['write', { path: tool.path, content: tool.content }];
    case 'edit':
      return [
        'edit',
        {
          path: tool.path,
          edits: tool.replacements?.map(({ before, after }) => ({ oldText: before, newText: after })),
        },
      ];
    case 'mcp':
      return [`mcp__${tool.server}__${tool.tool}`, {}];
    // It has no tools of these kinds, but an extension may add any.
    case 'subagent':
    case 'other':
      return ['extension_tool', {}];
    default:
      return ['bash', { command: asCommand(tool) }];
  }
});
