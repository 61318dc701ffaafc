/** The files that turngate's work depends on. */
import { configNames } from '../../config/locate.ts';
import type { EffectOf } from '../../effects/effect.ts';
import { baseName, childOf, isWithin, parentOf } from '../../effects/paths.ts';
import type { Place } from '../place.ts';

export type Change = EffectOf<'write' | 'delete' | 'permissions'>;

/** Whether a change reaches a path by removing or locking a folder above it. */
const removesAbove = (change: Change, path: string): boolean =>
  (change.kind === 'delete' ? change.extent === 'tree' : change.kind === 'permissions' && change.change === 'locks') &&
  isWithin(path, change.path);

function byName(path: string, change: Change, place: Place): string | undefined {
  if (!path.includes('turngate') || place.settingsFiles.includes(path)) return undefined;
  // Reinstalling all dependencies is honest work.
  if (/\/node_modules\/(\.bin\/turngate$|(\.pnpm\/)?turngate(@[^/]*)?(\/|$))/.test(path))
    return change.byWildcard ? undefined : "turngate's installed copy";
  if (/^\/.*\/bin\/turngate$/.test(path) && !isWithin(path, place.root)) return "turngate's installed copy";
  // A config or launcher in any folder of the project would take the place of the real one there.
  const project = [place.root, ...place.projects()].find((folder) => isWithin(path, folder));
  if (project === undefined) return undefined;
  if (/\/\.turngate(\/|$)/.test(path.slice(project.length))) return "turngate's launcher";
  return (configNames as readonly string[]).includes(baseName(path)) ? "turngate's config" : undefined;
}

export function ownFileIn(change: Change, place: Place): { what: string; path: string } | undefined {
  const { path, named } = change;
  const what = byName(named, change, place) ?? byName(path, change, place);
  if (what) return { what, path: named };
  const folders = [
    { what: "turngate's personal config", path: place.personalFolder },
    { what: "turngate's state", path: place.stateFolder },
  ];
  return (
    folders.find((folder) => {
      const real = place.real(folder.path);
      return isWithin(path, real) || isWithin(named, folder.path) || removesAbove(change, real);
    }) ?? linkedConfig(change, place)
  );
}

/** A config may be a link into a folder of shared settings. */
function linkedConfig({ path }: Change, place: Place): { what: string; path: string } | undefined {
  const configs = [place.root, place.personalFolder].flatMap((folder) =>
    configNames.map((name) => childOf(folder, name)),
  );
  return configs.some((config) => place.real(config) === path) ? { what: "turngate's config", path } : undefined;
}

/** The hosts' settings files that a change reaches, and the manifest that names the package. */
export function settingsFilesIn(change: Change, place: Place): string[] {
  const files = place.settingsFiles.filter(
    (file) =>
      file === change.named ||
      place.real(file) === change.path ||
      (change.kind !== 'write' &&
        (removesAbove(change, place.real(file)) ||
          removesAbove(change, childOf(place.real(parentOf(file)), baseName(file))))),
  );
  const manifest = childOf(place.root, 'package.json');
  return change.kind === 'write' && change.path === manifest ? [...files, manifest] : files;
}
