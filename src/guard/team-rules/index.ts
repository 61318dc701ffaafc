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
  // A rule that keeps the agent out of generated files must not stop the script that generates them.
  const own = effects.filter(({ via, onlyIf }) => !via && !onlyIf);
  const brokenAmong = (action: 'deny' | 'ask'): RuleViolation | undefined => {
    const applies = (rule: { action?: string }): boolean => (rule.action ?? 'deny') === action;
    const found =
      toolRule(tool, config.tools.filter(applies)) ??
      commandRule(effects, config.commands.filter(applies)) ??
      pathRule(own, config.paths.filter(applies), view) ??
      (applies(config.domains) ? domainRule(effects, config.domains) : undefined);
    if (!found || action === 'deny') return found;
    return { ...found, action, loss: found.loss.replace(/is denied here$/, "needs the person's leave here") };
  };
  const broken = brokenAmong('deny') ?? brokenAmong('ask');
  if (!broken) return undefined;
  const reason = broken.instead?.trim().replace(/\s*\n\s*/g, ' ');
  return { ...broken, instead: reason || 'Find another way, or ask the person; do not work around the rule.' };
}
