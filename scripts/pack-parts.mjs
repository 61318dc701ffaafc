// Packs the hook's code as parts that are read and compiled one by one, so that an event pays only for what it runs.
// The format is one line of JSON (a digest of the code, and for each chunk its part's offset and size), then the parts.
// A part is an object of chunks, each a function. src/entry/load-parts.ts reads it.
import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { transform } from 'esbuild';

const nameOf = (specifier) => (specifier.startsWith('./') ? basename(specifier, '.js') : specifier);

/**
 * esbuild splits only ES modules, and those cannot be run from a code cache. Its output is regular enough to be
 * turned into a function; esbuild's own conversion would put a getter behind every name, at a cost in start-up.
 */
async function asFunction(module) {
  const body = module
    .replace(
      /^import \{([^}]*)\} from "(.+)";$/gm,
      (_, names, from) => `const {${names.replaceAll(' as ', ': ')}} = require("${nameOf(from)}");`,
    )
    .replace(/^import (?:\* as )?([\w$]+) from "(.+)";$/gm, (_, name, from) => `const ${name} = require("${from}");`)
    .replace(/^import "(.+)";$/gm, (_, from) => `require("${nameOf(from)}");`)
    .replace(/\bimport\("(\.\/.+?)"\)/g, (_, from) => `Promise.resolve("${nameOf(from)}").then(require)`)
    .replace(/^export \{([^}]*)\};$/m, (_, names) => `return {${names.replace(/([\w$]+) as ([\w$]+)/g, '$2: $1')}};`);
  // What the patterns above missed is a syntax error here.
  const { code } = await transform(`part = function (require) {"use strict";\n${body}\n}`, {
    minify: true,
    target: 'node20',
  });
  // Only patterns still hold other letters than ASCII. Without them the part can be read as latin1, which is quicker.
  const ascii = code.replace(/[^\0-\x7f]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return `(${ascii.slice('part='.length).trimEnd().replace(/;$/, '')})`;
}

/** What every event loads, what a tool call adds, and what a prompt or a stop adds. */
const stages = [
  ['hook/main'],
  ['guard/index', 'guard/tool-effects', 'guard/packs/index', 'effects/shells/bash/index'],
  ['turn/index', 'jobs/prompt/index'],
];
const smallBytes = 16 * 1024;

/** Compiling has a fixed price for each part, so a stage's chunks share one, but for large ones that it may not need. */
function groupChunks({ outputs }) {
  const paths = Object.keys(outputs);
  const seen = new Set();
  const reach = (path) => {
    if (seen.has(path)) return [];
    seen.add(path);
    const needed = outputs[path].imports.filter(({ kind, external }) => kind === 'import-statement' && !external);
    return [path, ...needed.flatMap((inner) => reach(inner.path))];
  };
  const chunkOf = (name) => paths.find((path) => outputs[path].entryPoint === `src/${name}.ts`);
  const groups = stages.map((names, stage) =>
    names.flatMap((name) => reach(chunkOf(name))).filter((path) => stage === 0 || outputs[path].bytes < smallBytes),
  );
  const alone = paths.filter((path) => !groups.flat().includes(path)).map((path) => [path]);
  return [...groups, ...alone].map((group) => group.map((path) => basename(path, '.js')));
}

export async function packParts({ outputFiles, metafile }) {
  const textOf = new Map(outputFiles.map(({ path, text }) => [basename(path, '.js'), text]));
  const index = {};
  let code = '';
  for (const names of groupChunks(metafile)) {
    const members = await Promise.all(names.map(async (name) => `"${name}":${await asFunction(textOf.get(name))}`));
    const part = `({${members.join()}})`;
    for (const name of names) index[name] = [code.length, part.length];
    code += `${part}\n`;
  }
  const id = createHash('sha256').update(code).digest('hex').slice(0, 20);
  return `${JSON.stringify({ id, chunks: index })}\n${code}`;
}
