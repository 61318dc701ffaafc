import type { Guard } from '../guard.ts';
import { homeIn, projectIn, systemTreeIn } from '../trees.ts';

export const recursivePermissions: Guard = {
  name: 'recursive-permissions',
  stops: 'Recursive changes of mode or owner on the home folder, a system tree or the whole project',
  example: 'chmod -R 777 /',
  instead: 'Change only the files or the folder that need it.',
  judge(effect, place) {
    if (effect.kind !== 'permissions' || !(effect.recursive || effect.extent === 'tree')) return undefined;
    // Taking back ownership of a project, or setting modes by file type with find, is routine.
    const routine = effect.change === 'grants' || !effect.recursive;
    const tree = systemTreeIn(effect) ?? homeIn(effect, place) ?? (routine ? undefined : projectIn(effect, place));
    if (!tree) return undefined;
    return { loss: `change the permissions of everything in ${place.show(tree)}, with no way back`, subject: tree };
  },
};
