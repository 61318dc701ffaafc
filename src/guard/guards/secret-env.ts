import { baseName, isWithin } from '../../effects/paths.ts';
import { isKnown } from '../../effects/value.ts';
import type { Guard } from '../guard.ts';
import { secretAmong } from '../secret-files.ts';

export const secretEnv: Guard = {
  name: 'secret-env',
  stops: 'Showing a .env file, or copying it to a name that hides what it is',
  example: 'cat .env',
  instead: 'Read .env.example for the names, load the file unseen (`source .env`, `--env-file`), or ask the person.',
  judge(effect, place) {
    if (effect.kind !== 'show' && effect.kind !== 'write') return undefined;
    const path = secretAmong(effect.sources, place, 'env');
    if (!path) return undefined;
    if (effect.kind === 'show')
      return { loss: `put the secrets in ${place.show(path)} into the conversation`, subject: path };
    // A later call could read such a copy freely. Backups, and the scratch file of an edit, are honest.
    const name = baseName(effect.path);
    const scratch = isWithin(effect.path, place.root) && /^\.?te?mp|\.(te?mp|new|bak)$/.test(name);
    if (effect.how === 'pack' || !isKnown(effect.path) || /env|vars/i.test(name) || scratch) return undefined;
    return {
      loss: `copy the secrets in ${place.show(path)} to ${place.show(effect.path)}, where nothing guards them`,
      subject: path,
    };
  },
};
