// Packs esbuild's chunks into one file, in parts that are read and compiled separately. So an event pays only for the
// code that it imports, however much else there is. src/entry/load-bundle.ts describes the format and reads it.
import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { decode, encode } from '@jridgewell/sourcemap-codec';
import { build } from 'esbuild';

/** esbuild leaves regular expressions as they are, and one wide character doubles a part's size in memory. */
const inAscii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

/**
 * esbuild splits only ES modules, and V8's code cache takes only scripts, so each part is bundled again as one CommonJS
 * function. It gives a function for each of its chunks, which copies that chunk's exports into a plain object, because
 * esbuild's getters would slow every start. So a module must not export a variable that it later reassigns.
 */
async function asFunction(chunks) {
  const byName = new Map(chunks.map((chunk) => [chunk.name, chunk]));
  const onlyTheseChunks = (plugin) => {
    plugin.onResolve({ filter: /./ }, ({ path, kind }) =>
      kind === 'import-statement' && byName.has(path) ? { path, namespace: 'chunk' } : { external: true },
    );
    // For an import(), esbuild would wrap each export in a getter again.
    plugin.onLoad({ filter: /./, namespace: 'chunk' }, ({ path }) => ({
      contents: inAscii(byName.get(path).text).replace(
        /(?<![\w.'"`])import(\("(?:\.\/|node:)[^"]+"\))/g,
        '(async () => require$1)()',
      ),
    }));
  };
  const imports = chunks.map(({ name }, at) => `import * as chunk${at} from '${name}';`);
  const getters = chunks.map(
    ({ name, exports }, at) => `'${name}': () => ({ ${exports.map((each) => `${each}: chunk${at}.${each}`).join()} })`,
  );
  const { outputFiles } = await build({
    stdin: { contents: `${imports.join('')} part.chunks = { ${getters.join()} };` },
    plugins: [{ name: 'only these chunks', setup: onlyTheseChunks }],
    bundle: true,
    format: 'cjs',
    platform: 'neutral',
    target: 'node20',
    supported: { 'dynamic-import': false },
    minify: true,
    sourcemap: 'external',
    sourcesContent: false,
    outfile: 'part.js',
    write: false,
    // The parentheses make V8 compile the function at once, instead of parsing it twice.
    banner: { js: '(function(part,require,__dirname){"use strict";' },
    footer: { js: '})' },
  });
  const [map, code] = outputFiles.map((file) => file.text);
  return { names: [...byName.keys()], code, map: JSON.parse(map) };
}

/**
 * Each part has a fixed price, so chunks that are loaded together share one. A group lists source files, and its part
 * holds them and all that they import, unless an earlier part does. A pattern stands for only what the matching files
 * import, where one of them is loaded with the group. Every other chunk is a part of its own.
 */
function groupIntoParts(chunks, { outputs }, groups) {
  const outputOf = (source) => {
    const found = Object.keys(outputs).find((path) => outputs[path].entryPoint === source);
    if (!found)
      throw new Error(`scripts/build.mjs names ${source}, but nothing loads it with import(). Update the list.`);
    return found;
  };
  const importsOf = (path) =>
    outputs[path].imports.flatMap(({ kind, external, path }) => (kind === 'import-statement' && !external ? path : []));
  const importedBy = (pattern) =>
    Object.keys(outputs)
      .filter((path) => pattern.test(outputs[path].entryPoint ?? ''))
      .flatMap(importsOf);
  const left = new Map(chunks.map((chunk) => [chunk.name, chunk]));
  const parts = groups.map((sources) => {
    const paths = new Set(
      sources.flatMap((source) => (source instanceof RegExp ? importedBy(source) : outputOf(source))),
    );
    for (const path of paths) for (const imported of importsOf(path)) paths.add(imported);
    const part = [...paths].flatMap((path) => left.get(`./${basename(path)}`) ?? []);
    for (const { name } of part) left.delete(name);
    return part;
  });
  return [...parts, ...[...left.values()].map((chunk) => [chunk])];
}

const countLines = (text) => text.split('\n').length - 1;

/** One map for the whole file. It keeps files and lines but no columns, which makes it small enough to vendor. */
function joinSourceMaps(placed) {
  const sources = [];
  const lines = [];
  for (const { map, line } of placed) {
    const indexes = map.sources.map((path) => {
      const source = path.replace(/^(\.\.\/)+/, '').replace(/^.*node_modules\//, 'node_modules/');
      return sources.includes(source) ? sources.indexOf(source) : sources.push(source) - 1;
    });
    decode(map.mappings).forEach((segments, offset) => {
      lines[line + offset] = segments
        .filter(([, source, at], index) => source !== segments[index - 1]?.[1] || at !== segments[index - 1]?.[2])
        .map(([column, source, at]) => (source === undefined ? [column] : [column, indexes[source], at, 0]));
    });
  }
  return { version: 3, sources, names: [], mappings: encode(Array.from(lines, (segments) => segments ?? [])) };
}

/** Takes the result of a build in ES module format with inline source maps, whose entry is main.js. */
export async function packBundle({ outputFiles, metafile }, groups = []) {
  const index = { parts: [], chunks: {} };
  const placed = [];
  let body = '';
  // The index takes the file's first line.
  let line = 1;
  const exportsOf = new Map(Object.entries(metafile.outputs).map(([path, { exports }]) => [basename(path), exports]));
  const chunks = outputFiles.map(({ path, text }) => ({
    name: `./${basename(path)}`,
    text,
    exports: exportsOf.get(basename(path)),
  }));
  for (const { names, code, map } of await Promise.all(groupIntoParts(chunks, metafile, groups).map(asFunction))) {
    for (const name of names) index.chunks[name] = index.parts.length;
    placed.push({ map, line });
    index.parts.push([Buffer.byteLength(body), Buffer.byteLength(code), line]);
    body += code;
    line += countLines(code);
  }
  const id = createHash('sha256').update(body).digest('hex').slice(0, 20);
  const map = JSON.stringify(joinSourceMaps(placed));
  return `${JSON.stringify({ id, ...index, map: [Buffer.byteLength(body), Buffer.byteLength(map)] })}\n${body}${map}\n`;
}
