/** The files on which the checks of a project below the root depend, so that a change elsewhere does not run them. */
import { posix } from 'node:path';
import { foldersAbove } from '../../platform/paths.ts';
import { isManifest } from '../index.ts';
import type { ProjectFiles } from '../project-files.ts';

const isText =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|s?css|py|go|rs|rb|php|java|kts?|cs|gradle|xml|\w*proj|json|toml|ya?ml|txt|cfg|ini|mod|sh)$|file$/;
/** Code that climbs to a folder above its own by other means than a written path. */
const climbs = /['"]\.\.['"]\s*,\s*['"]\.\.['"]|parents\[[2-9]\]|(?:\.parent){3}/;
const maxFiles = 5000;

/** Its folder, what its files name by `../`, and the settings above it. Nothing if it may read anything. */
export function inputsOf(project: ProjectFiles, root: ProjectFiles): string[] | undefined {
  const reached = new Set([project.folder]);
  const all = root.paths();
  for (const folder of reached) {
    const sources = all.filter((path) => path.startsWith(`${folder}/`) && isText.test(path) && !/lock/.test(path));
    if (sources.length > maxFiles) return undefined;
    for (const path of sources) {
      const text = root.read(path);
      if (climbs.test(text)) return undefined;
      for (const [written] of text.matchAll(/(?<![\w./])(?:\.\.[/\\])+[\w.@/\\-]*/g))
        for (const from of [posix.dirname(path), folder]) {
          const target = posix.join(from, written.replaceAll('\\', '/'));
          if (`${target}/`.startsWith(`${folder}/`)) break;
          const depth = target.split('/').findIndex((name, at) => name !== folder.split('/')[at]);
          const outer = target.split('/', depth + 1).join('/');
          if (outer && outer !== '.' && !outer.startsWith('..') && root.find(outer))
            reached.add(outer.replace(/\/$/, ''));
        }
    }
  }
  const above = foldersAbove(project.folder).slice(1);
  const settings = all.filter(
    (path) =>
      above.includes(posix.dirname(path)) &&
      (isManifest(path) || /(?:^|\/)(?:\.(?!git)[^/]*|[^/]*\.(?:toml|ini|cfg|props)|[^/]*config[^/]*)$/.test(path)),
  );
  const globs = [...reached].flatMap((path) =>
    all.includes(path) ? path : all.some((each) => each.startsWith(`${path}/`)) ? `${path}/**` : [],
  );
  return [...new Set([...globs, ...settings])];
}
