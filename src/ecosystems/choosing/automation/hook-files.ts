/** The files that pre-commit gives a hook, as the few paths that a tool needs to reach them and no others. */
import { posix } from 'node:path';
import { quoted } from '../../scripts.ts';
import { type Table, textsIn } from '../../tables.ts';

/** The endings of pre-commit's types, where they are not just the type's name. */
const endingsOfType: Record<string, string[]> = {
  python: ['py'],
  jupyter: ['ipynb'],
  javascript: ['js', 'cjs', 'mjs'],
  ts: ['ts', 'cts', 'mts'],
  markdown: ['md'],
  yaml: ['yaml', 'yml'],
  shell: ['sh', 'bash'],
  rust: ['rs'],
  ruby: ['rb'],
};

export const endingOf = (path: string): string => (posix.extname(path) || `.${posix.basename(path)}`).slice(1);

export function hasType(path: string, type: string): boolean {
  if (type === 'file' || type === 'text') return true;
  return (endingsOfType[type] ?? [type]).includes(endingOf(path).toLowerCase());
}

/** Python's regular expression as JavaScript's. One that cannot be read matches nothing. */
function patternOf(source: string): RegExp {
  const [, flags = '', body = ''] = /^\s*(?:\(\?([a-z]+)\))?(.*)$/s.exec(source) ?? [];
  // In verbose mode, spaces and comments do not count.
  const compact = flags.includes('x') ? body.replace(/(?<!\\)(?:#.*|\s)/g, '') : body;
  try {
    return new RegExp(compact.replaceAll('(?P<', '(?<'), flags.includes('i') ? 'i' : '');
  } catch {
    return /(?!)/;
  }
}

/** Those of the paths that a hook, or the config as a whole, lets through. */
export function pathsFor({ files, exclude, types, types_or, exclude_types }: Table, paths: string[]): string[] {
  const [wanted, unwanted] = [files, exclude].map((each) => textsIn(each).map(patternOf)[0]);
  return paths.filter((path) => {
    const is = (type: string): boolean => hasType(path, type);
    return (
      (wanted?.test(path) ?? true) &&
      !unwanted?.test(path) &&
      textsIn(types).every(is) &&
      (textsIn(types_or).length === 0 || textsIn(types_or).some(is)) &&
      !textsIn(exclude_types).some(is)
    );
  });
}

/** The folders around a path, outermost first, and then the path itself. */
const stepsTo = (path: string): string[] => path.split('/').map((_, at, names) => names.slice(0, at + 1).join('/'));

/** The outermost folders and files below the root that hold all of `wanted` and none of `others`. */
export function outermost(wanted: string[], others: string[]): string[] {
  const mixed = new Set(others.flatMap(stepsTo));
  return [...new Set(wanted.map((path) => stepsTo(path).find((step) => !mixed.has(step)) ?? path))];
}

/** For the shell: a pattern for a file and the others of its kind beside it, which lasts when files come and go. */
export function withSiblings(path: string, wanted: string[], others: string[]): string {
  const patternFor = (each: string): string => posix.join(posix.dirname(each), `*${posix.extname(each)}`);
  const pattern = patternFor(path);
  const matches = (each: string): boolean => patternFor(each) === pattern;
  const fits = /^[\w./-]*\*\.\w+$/.test(pattern) && wanted.filter(matches).length > 1 && !others.some(matches);
  return fits ? pattern : quoted(path);
}
