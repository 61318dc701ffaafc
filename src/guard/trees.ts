/** The folders whose loss is a disaster, and whether a target takes one in. */
import type { Effect, EffectOf, Target } from '../effects/effect.ts';
import { isWithin } from '../effects/paths.ts';
import type { Place } from './place.ts';

const systemTree =
  /^\/((private\/)?(etc|var)|bin|boot|dev|home|lib(32|64|x32)?|nix|opt|private|proc|root|run|sbin|snap|srv|sys|usr(\/(bin|include|lib(32|64|exec)?|local|sbin|share))?|var\/lib|etc\/(ssh|systemd|pam\.d)|lib\/modules|System\/Library|Applications|Library|System|Users|Volumes)?$/;

/** Whether a target is a folder with all in it, or lies above that folder. */
export function takesIn({ path, named, extent }: Target, folder: string): boolean {
  return extent !== 'one' && (path === folder || named === folder || (extent === 'tree' && isWithin(folder, path)));
}

/** Deletes or empties more than one file. */
export function wipes(effect: Effect): effect is EffectOf<'delete' | 'write'> {
  return (effect.kind === 'delete' || (effect.kind === 'write' && effect.how === 'replace')) && effect.extent !== 'one';
}

export function homeIn(target: Target, place: Place): string | undefined {
  const anybodys =
    /^\/(home|Users)\/[^/\0*]+$/.test(target.named) &&
    !place.projects().some((project) => isWithin(target.named, project))
      ? [target.named]
      : [];
  return [place.home, place.real(place.home), ...anybodys].find((home) => takesIn(target, home));
}

export function systemTreeIn({ path, named, extent }: Target): string | undefined {
  const onDrive = (each: string): boolean =>
    process.platform === 'win32' && /^\/[a-z](\/(Windows|Users|Program Files))?$/.test(each);
  return extent === 'one' ? undefined : [named, path].find((each) => systemTree.test(each) || onDrive(each));
}

export function projectIn(target: Target, place: Place): string | undefined {
  return target.extent === 'one' ? undefined : place.projects().find((project) => takesIn(target, project));
}

/** Disks, partitions and memory, as opposed to terminals, `/dev/null` and the like. */
export const isRawDevice = (path: string): boolean =>
  (path.startsWith('/dev/') &&
    /^\/dev\/((s|h|v|xv)d[a-z*?\0]|nvme|mmcblk|r?disk|md[\d/]|dm-|mapper\/|mtd|nbd|ada?\d|da\d|k?mem$|port$|root$|zvol\/|[\w-]*vg[\w-]*\/)/.test(
      path,
    )) ||
  path === '/proc/sysrq-trigger';
