import { isWithin } from '../../effects/paths.ts';
import type { Guard } from '../guard.ts';
import { projectIn, wipes } from '../trees.ts';

export const wipeProject: Guard = {
  name: 'wipe-project',
  stops: 'Deleting or moving the whole project, or all in it',
  example: 'rm -rf ./*',
  instead: 'Remove only the folders that you mean, by name (such as dist or node_modules).',
  judge(effect, place) {
    if (!wipes(effect)) return undefined;
    const project = projectIn(effect, place);
    if (!project || (effect.kind === 'delete' && effect.movedTo && isWithin(effect.movedTo, project))) return undefined;
    return { loss: `wipe the project ${place.show(project)}, uncommitted work included`, subject: project };
  },
};
