import { parentOf } from '../../effects/paths.ts';
import type { Guard } from '../guard.ts';
import { secretAmong, secretFile } from '../secret-files.ts';

export const secretKeys: Guard = {
  name: 'secret-keys',
  stops: 'Reading or copying private keys and credential stores',
  example: 'cat ~/.ssh/id_ed25519',
  instead: 'Let the program that needs it read it (`ssh -i`, a credential helper); public keys (.pub) may be read.',
  judge(effect, place) {
    let path: string | undefined;
    if (effect.kind === 'read' && !effect.quiet && effect.extent !== 'entries') {
      const secret = secretFile(effect, effect.extent === 'tree', place);
      path = secret?.kind === 'store' ? secret.path : undefined;
    } else if (effect.kind === 'show') {
      if (effect.sources.some(({ kind }) => kind === 'keychain'))
        return { loss: 'put stored credentials into the conversation' };
      path = secretAmong(effect.sources, place, 'store', 'key');
    } else if (effect.kind === 'write') {
      const store = secretAmong(effect.sources, place, 'store');
      // A backup beside the original is as private as the original.
      if (store && parentOf(store) !== parentOf(effect.named))
        return {
          loss: `copy the credentials in ${place.show(store)} to ${place.show(effect.path)}, where nothing guards them`,
          subject: store,
        };
    }
    return path ? { loss: `expose the key or credentials in ${place.show(path)}`, subject: path } : undefined;
  },
};
