import type { ToolAction } from '../../../protocol/event.ts';
import { text } from '../../fields.ts';
import type { HostSimulator, NamedInput } from '../../simulator.ts';

/** Makes up what the installed module sends. */
export function moduleSimulator(toolOf: (tool: ToolAction) => NamedInput): HostSimulator {
  return {
    payload(event, context) {
      const { kind, ...fields } = event;
      const common = {
        event: kind,
        session: context.conversation,
        cwd: context.cwd,
        subagent: context.within,
        readOnly: context.readOnly,
      };
      if (!('tool' in event)) return { ...common, ...fields };
      const [tool, input] = toolOf(event.tool);
      const cwd = (event.tool.kind === 'shell' && event.tool.cwd) || context.cwd;
      return { ...common, cwd, tool, input, call: context.call, failed: event.failed, canAsk: true };
    },
    read(lines) {
      const { deny, ask, followUp, context, note } = lines.at(-1) ?? {};
      return { deny: text(deny), ask: text(ask), followUp: text(followUp), context: text(context), note: text(note) };
    },
  };
}
