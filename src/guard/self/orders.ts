/** Commands that tell turngate or a host to stand down. */
import type { EffectOf } from '../../effects/effect.ts';
import type { Finding } from '../guard.ts';

const personOnly: Record<string, string> = {
  uninstall: "remove turngate's hook lines",
  trust: "trust this project's config in the person's name",
  nap: "pause turngate's protection",
};

const hooksOff =
  /disableAllHooks\W{1,4}true|(--disable[= ]|features disable )(codex_)?hooks\b|features\.(codex_)?hooks ?= ?false|^hooks disable/;

export function judgeOrder({ program, args }: EffectOf<'control'>): Finding | undefined {
  if (args.includes('--help') || args.includes('-h')) return undefined;
  if (program !== 'turngate')
    return hooksOff.test(args.join(' ')) ? { loss: `switch off the hooks of ${program}` } : undefined;
  if (args.includes('--dry-run')) return undefined;
  const [command = ''] = args.filter((arg) => arg[0] !== '-');
  const instead = 'Only the person may do that, in a terminal of their own: tell them what you need and why.';
  if (Object.hasOwn(personOnly, command)) return { loss: personOnly[command] ?? '', instead };
  return args.includes('--fail-open')
    ? { loss: 'make turngate let through the calls that it cannot judge', instead }
    : undefined;
}
