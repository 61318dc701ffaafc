import { isWithin } from '../../effects/paths.ts';
import type { Guard } from '../guard.ts';

export const gitDirectory: Guard = {
  name: 'git-directory',
  stops: "Deleting or overwriting the project's .git, its objects, refs or logs",
  example: 'rm -rf .git',
  instead: "Change a repository with git's own commands; for a clean start, clone it into another folder.",
  judge(effect, place) {
    if ((effect.kind !== 'delete' && effect.kind !== 'write') || !effect.path.includes('/.git')) return undefined;
    // Hooks, config, lock files and the leftovers of a rebase hold no history.
    const [, top] =
      /^(.*)\/\.git(?:\/(?:HEAD|packed-refs|logs(?:\/.*)?|objects(?:\/.*)?|refs(?:\/(?:heads(?:\/.*)?|tags|stash))?))?$/.exec(
        effect.path,
      ) ?? [];
    if (top === undefined || /\.lock$|\/tmp_[^/]*$|\/info\/[^/]*$|\0/.test(effect.path)) return undefined;
    const ours = place.projects().some((project) => isWithin(project, top || '/'));
    return ours
      ? {
          loss: `destroy ${place.show(effect.path)}, and with it history that may exist nowhere else`,
          subject: effect.path,
        }
      : undefined;
  },
};
