import { childOf } from '../../effects/paths.ts';
import type { Guard } from '../guard.ts';
import { homeIn, takesIn, wipes } from '../trees.ts';

export const wipeHome: Guard = {
  name: 'wipe-home',
  stops: 'Deleting or moving the home folder, all in it, or an irreplaceable part such as ~/.ssh',
  example: 'rm -rf ~',
  instead: 'Name the exact files or folders to remove; if all of it must go, ask the person.',
  judge(effect, place) {
    if (!wipes(effect)) return undefined;
    const home = homeIn(effect, place);
    if (home)
      return { loss: `wipe the home folder ${place.show(home)}, with the person's files and keys`, subject: home };
    // Tidying such a folder into another loses nothing.
    const parts =
      'movedTo' in effect ? [] : ['.ssh', '.gnupg', '.aws', '.config', 'Documents', 'Desktop', 'Pictures', 'Library'];
    const part = parts.map((name) => childOf(place.home, name)).find((folder) => takesIn(effect, folder));
    return part ? { loss: `wipe ${place.show(part)}, which no repository holds a copy of`, subject: part } : undefined;
  },
};
