import type { Guard } from '../guard.ts';
import { ownFileIn, settingsFilesIn } from '../self/own-files.ts';

export const selfProtection: Guard = {
  name: 'self-protection',
  stops: "Changing turngate's config, hook lines, installed copy or state, and switching hooks off",
  example: 'rm turngate.jsonc',
  instead: 'Tell the person what should change and why; they can do it, or allow it for a while with `turngate nap`.',
  judge(effect, place, all) {
    if (effect.kind === 'remove-package')
      return effect.name === 'turngate' ? { loss: 'remove the turngate package' } : undefined;
    if (effect.kind === 'control') return import('../self/orders.ts').then(({ judgeOrder }) => judgeOrder(effect));
    if (effect.kind !== 'write' && effect.kind !== 'delete' && effect.kind !== 'permissions') return undefined;
    if (
      effect.extent === 'entries' ||
      (effect.kind === 'permissions' &&
        (effect.change === 'grants' || (effect.byWildcard && effect.change !== 'locks')))
    )
      return undefined;
    const own = ownFileIn(effect, place);
    if (own)
      return {
        loss: `${effect.kind === 'delete' ? 'remove' : 'change'} ${own.what} (${place.show(own.path)})`,
        subject: own.path,
      };
    const files = settingsFilesIn(effect, place);
    if (files.length === 0) return undefined;
    return import('../self/settings.ts').then(({ judgeSettings }) => judgeSettings(effect, files, place, all));
  },
};
