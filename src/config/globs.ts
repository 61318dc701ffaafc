import type picomatch from 'picomatch';

/** Why a glob is invalid, if it is. The matcher would take such text literally and silently match nothing. */
export function globProblem(glob: string): string | undefined {
  if (/\\(?![[\]{}()*?!+@|\\])/.test(glob)) return 'write folders with "/", not "\\"';
  const bare = glob.replace(/\\./g, '').replace(/\[[^\]]+\]/g, '');
  if (bare.includes('[')) return '"[" is never closed';
  for (const [open, close] of ['{}', '()']) {
    let depth = 0;
    for (const char of bare) {
      if (char === open) depth++;
      else if (char === close && --depth < 0) return `"${close}" closes nothing`;
    }
    if (depth > 0) return `"${open}" is never closed`;
  }
  for (const [, from = '', to = ''] of (glob.match(/\[[^\]]+\]/g) ?? []).flatMap((set) => [
    ...set.matchAll(/([^[])-([^\]])/g),
  ])) {
    if (from > to) return `the range ${from}-${to} runs backwards`;
  }
  return undefined;
}

export const isNegated = (glob: string): boolean => glob.startsWith('!') && !glob.startsWith('!(');

/**
 * Tests paths (forward slashes, relative to the project root) against globs. Dot files match, a glob that names a
 * folder covers what is in it, and a glob that starts with "!" takes paths out again.
 */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  // Loaded here and not at the top: most tool calls meet no glob, and the library costs start-up time.
  const compile: typeof picomatch = require('picomatch/posix');
  const anyOf = (list: string[]): ((path: string) => boolean) => {
    const patterns = list
      .map((glob) => glob.normalize().replace(/^\.\/|\/+$/g, ''))
      .map((glob) => (/^\.?$/.test(glob) ? '**' : glob));
    // Parentheses without a leading operator are folder names, as in app/(shop)/page.tsx.
    const literal = patterns.map((glob) => glob.replace(/(?<![\\!?*+@])\(([^()|]*)\)/g, '\\($1\\)'));
    const inside = literal.filter((glob) => !glob.slice(glob.lastIndexOf('/') + 1).includes('*'));
    return compile([...literal, ...inside.map((glob) => `${glob}/**`)], { dot: true, flags: 's' });
  };
  const wanted = globs.filter((glob) => !isNegated(glob));
  const included = anyOf(wanted.length > 0 || globs.length === 0 ? wanted : ['**']);
  const excluded = anyOf(globs.filter(isNegated).map((glob) => glob.slice(1)));
  return (path) => {
    // "é" can be stored as one character or as two, and macOS takes both for the same name.
    const name = path.normalize();
    return included(name) && !excluded(name);
  };
}
