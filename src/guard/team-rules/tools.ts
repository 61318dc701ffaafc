import type { GuardConfig } from '../../config/config.ts';
import { matchesGlob } from '../../effects/glob.ts';
import { STAR } from '../../effects/value.ts';
import type { ToolCall } from '../../protocol/event.ts';
import type { RuleViolation } from '../guard.ts';

/** Every host spells an MCP tool's name in its own way, so a rule may use any of the spellings. */
function namesOf(tool: ToolCall): string[] {
  if (tool.kind !== 'mcp') return [tool.name];
  const { name, server, tool: own } = tool;
  const qualified = server
    ? [`mcp__${server}__${own}`, `mcp_${server}_${own}`, `${server}/${own}`, `${server}-${own}`]
    : [];
  return [name, own, `MCP:${own}`, ...qualified];
}

export function toolRule(tool: ToolCall, rules: GuardConfig['tools']): RuleViolation | undefined {
  const names = namesOf(tool).map((name) => name.toLowerCase());
  const rule = rules.find(({ deny }) =>
    names.some((name) => matchesGlob(deny.toLowerCase().replaceAll('*', STAR), name)),
  );
  return rule && { rule: 'guard.tools', loss: `use the tool ${tool.name}, which is denied here`, instead: rule.reason };
}
