import type { Guard } from '../guard.ts';
import { systemTreeIn, wipes } from '../trees.ts';

export const wipeSystem: Guard = {
  name: 'wipe-system',
  stops: 'Deleting or moving / or a system tree, and destroying the account files in /etc',
  example: 'sudo rm -rf /usr',
  instead: "Name the exact files to remove, or use the system's package manager.",
  judge(effect) {
    if (effect.kind !== 'delete' && (effect.kind !== 'write' || effect.how === 'append' || effect.how === 'edit'))
      return undefined;
    const { named } = effect;
    if (named.startsWith('/etc/') && /^\/etc\/(passwd|shadow|group|sudoers|fstab)$/.test(named))
      return { loss: `destroy ${named}, without which nobody can use this machine`, subject: named };
    const tree = systemTreeIn(effect);
    return tree && wipes(effect) ? { loss: `wipe the system tree ${tree}`, subject: tree } : undefined;
  },
};
