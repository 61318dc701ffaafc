/** The folders and tools that shell code keeps in variables, as far as its text tells. */
import { posix } from 'node:path';

/** Stands for the root in absolute paths, so that they stay right after a `cd`. */
export const root = '/@root';
/** It is deep, so that the folders above it are unknown too. */
export const unknownFolder = '/$FOLDER'.repeat(10);

/** The usual ways to find a folder or a tool. */
const substitutions: [RegExp, (given: string, folder: string) => string][] = [
  [/\$\( ?dirname (?:-- )?"?([\w@./-]+)"? ?\)/g, (path) => posix.dirname(path)],
  [/\$\( ?(?:realpath|readlink -f) "?([\w@./-]+)"? ?\)/g, (path, folder) => posix.resolve(folder, path)],
  [/(?<=\$\( ?)cd "?([\w@./-]+)"? && cd (?=\.\.)/g, (path) => `cd ${path}/`],
  [
    /\$\( ?(?:CDPATH=\S* )?cd (?:-\S )*"?([\w@./"-]+)[ &>/\w]*(?: &&|;) pwd(?: -P)? ?\)/g,
    (path, folder) => posix.resolve(folder, path.replaceAll('"', '')),
  ],
  [/\$\(git (?:-C "?[\w@./-]+"? )?(rev-parse) --show-toplevel[^()]*\)/g, () => root],
  [/\$\((pwd)\)/g, (_, folder) => folder],
  [/\$\((?:command -v|which) ([\w-]+)[^()]*\)/g, (name) => name],
  [/(?:\$\(go env GO(?:PATH|ROOT)\)\/bin|\$\(go env GOBIN\))\/([\w-]+)/g, (name) => name],
];

/** `folder` is where the code runs, as an absolute path. */
export const substituted = (text: string, folder: string): string =>
  [...substitutions, ...substitutions].reduce(
    (code, [pattern, value]) =>
      code.replace(pattern, (whole, given) => (value(given, folder).includes('$') ? whole : value(given, folder))),
    text,
  );

/** Outside any block, where it is sure to run. */
const assignment = /(?:^|(?<=^\w+=[^;\n]*; +))(?:readonly |export |declare -r )?(\w+)=(.+?)(?=; *(?![ ]|pwd)|\s+#|$)/gm;
const reference = /^[ \t]*#.*|'[^'"\n]*'|\\.|\$\{(\w+)(?:\[0\])?(?::-([^{}]*))?\}|\$([A-Za-z_]\w*|0)/gm;

const isSetOnce = (name: string, text: string): boolean =>
  text.match(new RegExp(String.raw`(?<![\w$-])${name}\+?=|\b(?:for|read|unset)(?: +[\w-]+)* +${name}\b`, 'g'))
    ?.length === 1;

/** With the variables filled in that it sets once, to a path or a plain word. `file` is the one that it is all of. */
export function withConstants(text: string, file?: string): string {
  if (!text.includes('$')) return text;
  const values = new Map(file ? ['0', 'BASH_SOURCE'].map((name) => [name, posix.join(root, file)]) : []);
  const filled = (code: string, own?: string): string => {
    const named = code.replace(reference, (whole, braced, fallback, bare) => {
      const name = braced ?? bare;
      return values.get(name) ?? (name === own ? fallback : undefined) ?? whole;
    });
    return file || own ? substituted(named, unknownFolder) : named;
  };
  for (const [, name = '', written = ''] of text.matchAll(assignment)) {
    const value = filled(filled(written, name), name).replace(/["']/g, '');
    if (/^[\w./][\w@./-]*$/.test(value) && isSetOnce(name, text)) values.set(name, value);
  }
  return values.size > 0 ? filled(text) : text;
}

/** With the paths that start at `root` as seen from a folder, which is relative to the root. */
export const seenFrom = (folder: string, text: string): string =>
  text.replace(/\/@root[\w./-]*/g, (path) =>
    (posix.relative(posix.join(root, folder), path) || '.')
      .replace(/^(?!\.\.?(?:\/|$))/, './')
      .concat(path.endsWith('/') ? '/' : ''),
  );
