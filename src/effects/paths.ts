/** Path arithmetic on forward-slash paths that may hold unknown parts. */
import { isKnown, UNKNOWN } from './value.ts';

const maxLinks = 40;
/** No system resolves a longer path. */
const maxPath = 4096;

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
export const parentOf = (path: string): string => path.slice(0, Math.max(path.lastIndexOf('/'), 1));
export const childOf = (folder: string, name: string): string => (folder === '/' ? `/${name}` : `${folder}/${name}`);

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`);
}

/** `C:\a` as Git Bash spells it: `/c/a`. */
export function withoutDrive(path: string): string {
  if (path[1] !== ':' || (path[2] !== '/' && path[2] !== '\\')) return path;
  return `/${path[0]?.toLowerCase()}${path.slice(2).replaceAll('\\', '/')}`;
}

/** A path that PowerShell or cmd was given, with forward slashes. `\a` and `C:a` depend on the drive of `cwd`. */
export function fromWindows(given: string, cwd: string): string {
  const text = given.replaceAll('\\', '/');
  const drive = /^(?:\/mnt)?\/([a-z])(?:\/|$)/.exec(cwd)?.[1];
  if (/^[a-z]:(?!\/)/i.test(text))
    return text[0]?.toLowerCase() === drive ? `./${text.slice(2)}` : `${text.slice(0, 2)}/${text.slice(2)}`;
  return drive && /^\\(?!\\)/.test(given) ? `${drive}:${text}` : text;
}

/** The absolute form of a path. With `linkTarget`, links are followed: the last part's only under `followLast`. */
export function resolvePath(
  given: string,
  cwd: string,
  linkTarget?: (path: string) => string | undefined,
  followLast = true,
): string {
  if (given.length > maxPath || cwd.length > maxPath) return UNKNOWN;
  const text = withoutDrive(given);
  const whole = text[0] === '/' || text[0] === UNKNOWN ? text : `${cwd}/${text}`;
  const pending = whole.split('/').reverse();
  let path = whole[0] === UNKNOWN ? UNKNOWN : '/';
  if (path === UNKNOWN && pending.at(-1) === UNKNOWN) pending.pop();
  for (let links = 0, part = pending.pop(); part !== undefined; part = pending.pop()) {
    if (part === '' || part === '.') continue;
    if (part === '..') {
      path = isKnown(baseName(path)) ? parentOf(path) : UNKNOWN;
      continue;
    }
    const next = childOf(path, part);
    const target = (followLast || pending.length > 0) && links < maxLinks && isKnown(next) && linkTarget?.(next);
    if (target) {
      links++;
      pending.push(...target.split('/').reverse());
      if (target[0] === '/') path = '/';
    } else path = next;
  }
  return path;
}
