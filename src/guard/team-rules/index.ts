/** A team's own rules. */
import type { GuardConfig } from '../../config/config.ts';
import type { Effect } from '../../effects/effect.ts';
import type { ToolCall } from '../../protocol/event.ts';
import type { FileSystemView } from '../file-system.ts';
import type { RuleViolation } from '../guard.ts';
import { commandRule } from './commands.ts';
import { domainRule } from './domains.ts';
import { pathRule } from './paths.ts';
import { toolRule } from './tools.ts';

export function brokenRule(
  tool: ToolCall,
  effects: Effect[],
  view: FileSystemView,
  config: GuardConfig,
): (RuleViolation & { instead: string }) | undefined {
  const broken =
    toolRule(tool, config.tools) ??
    commandRule(effects, config.commands) ??
    pathRule(effects, config.paths, view) ??
    domainRule(effects, config.domains);
  if (!broken) return undefined;
  const reason = broken.instead?.trim().replace(/\s*\n\s*/g, ' ');
  return { ...broken, instead: reason || 'Find another way, or ask the person; do not work around the rule.' };
}
