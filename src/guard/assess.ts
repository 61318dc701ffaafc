/** From a tool call to its effects and the verdict on them. */
import type { GuardConfig } from '../config/config.ts';
import { type AnalysisResult, analyse } from '../effects/analyse.ts';
import type { Effect } from '../effects/effect.ts';
import { resolvePath } from '../effects/paths.ts';
import type { ToolCall } from '../protocol/event.ts';
import type { Denial } from './guard.ts';
import type { Place } from './place.ts';

interface Assessment extends AnalysisResult {
  denial?: Denial;
}

interface Policy {
  config: GuardConfig;
  /** A nap has paused self-protection. */
  napping: boolean;
}

/** Each import is put off until it is needed: a file tool must not start the Bash parser, nor `npm test` the guards. */
async function effectsOf(tool: ToolCall, cwd: string, place: Place): Promise<AnalysisResult> {
  if (tool.kind !== 'shell') return { effects: (await import('./tool-effects.ts')).toolEffects(tool, cwd, place) };
  return analyse(tool.command, tool.dialect ?? 'bash', resolvePath(tool.cwd ?? '.', cwd), place);
}

async function builtIn(effects: Effect[], place: Place, { config, napping }: Policy): Promise<Denial | undefined> {
  const telling = effects.filter(({ kind }) => kind !== 'run' && kind !== 'list');
  if (telling.length === 0) return undefined;
  for (const guard of (await import('./guards/index.ts')).guards) {
    if (config.off.includes(guard.name) || (guard.name === 'self-protection' ? napping : config.state === 'off'))
      continue;
    for (const effect of telling) {
      const judged = guard.judge(effect, place, effects);
      const finding = judged instanceof Promise ? await judged : judged;
      if (finding) return { rule: guard.name, instead: guard.instead, ...finding };
    }
  }
  return undefined;
}

async function teamRule(
  tool: ToolCall,
  effects: Effect[],
  place: Place,
  { config }: Policy,
): Promise<Denial | undefined> {
  const { state, commands, paths, domains, tools } = config;
  if (state === 'off' || [commands, paths, domains.deny, domains.allow, tools].every(({ length }) => length === 0))
    return undefined;
  return (await import('./rules/index.ts')).brokenRule(tool, effects, place, config);
}

export async function assess(
  tool: ToolCall,
  cwd: string | undefined,
  place: Place,
  policy: Policy,
): Promise<Assessment> {
  const findings = await effectsOf(tool, resolvePath(cwd ?? '.', place.root), place);
  const denial =
    (await builtIn(findings.effects, place, policy)) ?? (await teamRule(tool, findings.effects, place, policy));
  return { ...findings, denial };
}

/** What the agent is told. */
export function denialText({ rule, loss, instead }: Denial, id?: string): string {
  return `turngate denied this call (${rule}): it would ${loss}.\n${instead}${id ? `\nDetails: turngate why ${id}` : ''}`;
}
