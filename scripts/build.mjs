// Builds dist/: the entry, the two bundles that it loads, the config's JSON Schema and the licence notices.
import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { buildConstants } from './build-constants.mjs';
import { packBundle } from './pack-bundle.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const manifestOf = (folder) => JSON.parse(readFileSync(resolve(root, folder, 'package.json'), 'utf8'));
const bundledPackages = new Set();

/**
 * The decoding library's variant for browsers calls the runtime's own decoder, where the one for Node sets up its
 * tables. It also names two stream classes that turngate never uses, and naming them makes Node load all its streams.
 */
const runtimeDecoder = {
  name: "the runtime's decoder",
  setup: (plugin) =>
    plugin.onLoad({ filter: /@exodus.bytes.encoding-browser\.js$/ }, ({ path }) => ({
      contents: readFileSync(path.replace(/js$/, 'browser.js'), 'utf8').replaceAll(/, Text\w+Stream/g, ''),
    })),
};

const options = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  mainFields: ['module', 'main'],
  plugins: [runtimeDecoder],
  legalComments: 'none',
  write: false,
  metafile: true,
  define: buildConstants(),
};

const forPacking = { format: 'esm', outdir: dist, sourcemap: 'inline', sourcesContent: false };

/**
 * What most tool calls load, and what is added by a shell call, a quiet turn, a stop with a verdict, the search for
 * weakened checks, and the check engine.
 * Besides the price of each part, this saves a garbage collection: V8 keeps a source of over 128 KB outside its small
 * space for new objects.
 */
const loadedTogether = [
  [
    'src/hook/main.ts',
    /^src\/hosts\/[^/]+\/index\.ts$/,
    'src/guard/index.ts',
    'src/guard/tool-effects.ts',
    'src/guard/packs/index.ts',
    'src/turn/calls.ts',
  ],
  ['src/effects/shells/bash/index.ts', 'src/guard/project-scripts.ts'],
  ['src/turn/index.ts', 'src/journal/index.ts'],
  [
    'src/turn/authors/index.ts',
    'src/turn/early/outcome.ts',
    'src/turn/known.ts',
    'src/turn/conclude.ts',
    'src/journal/record-turn.ts',
  ],
  ['src/turn/weakenings.ts', /^src\/ecosystems\/[^/]+\/weakenings\.ts$/],
  ['src/checks/run-checks.ts', /^src\/ecosystems\/[^/]+\/(?:scripts|packages)\.ts$/],
];

async function bundle(entry, name, extra, pack = ({ outputFiles }) => outputFiles[0].contents) {
  const built = await build({ ...options, entryPoints: [entry], ...extra });
  for (const input of Object.keys(built.metafile.inputs)) {
    const folder = input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0];
    if (folder) bundledPackages.add(folder);
  }
  writeFileSync(join(dist, name), await pack(built));
}

async function writeJsonSchema() {
  const contents = `
    import { toJsonSchema } from '@valibot/to-json-schema';
    import { configSchema } from './src/config/schema.ts';
    export default toJsonSchema(configSchema, { ignoreActions: ['check', 'raw_check'] });`;
  const { outputFiles } = await build({ ...options, format: 'esm', stdin: { contents, resolveDir: root } });
  const source = Buffer.from(outputFiles[0].contents).toString('base64');
  const { default: schema } = await import(`data:text/javascript;base64,${source}`);
  const forEditors = { ...schema, title: 'turngate', allowComments: true, allowTrailingCommas: true };
  writeFileSync(join(dist, 'schema.json'), `${JSON.stringify(forEditors, null, 2)}\n`);
}

function writeNotices() {
  const notices = [...bundledPackages].sort().map((folder) => {
    const { name, version } = manifestOf(folder);
    const licence = readdirSync(resolve(root, folder)).find((file) => /^licen[cs]e/i.test(file));
    if (!licence) throw new Error(`${name} is bundled but has no licence file`);
    return `${name} ${version}\n\n${readFileSync(resolve(root, folder, licence), 'utf8').trim()}`;
  });
  const own = `turngate\n\n${readFileSync(join(root, 'LICENSE'), 'utf8').trim()}`;
  writeFileSync(join(dist, 'NOTICES.txt'), `${[own, ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
}

mkdirSync(dist, { recursive: true });
// The bundles do not end in .js, so that a project's linters and formatters pass over a vendored copy.
await Promise.all([
  // An old Node must be able to parse the entry, to say that it is too old.
  bundle('src/entry/main.ts', 'turngate.cjs', { minify: true, target: 'node8', banner: { js: '#!/usr/bin/env node' } }),
  bundle('src/hook/main.ts', 'hook.code', { ...forPacking, splitting: true }, (built) =>
    packBundle(built, loadedTogether),
  ),
  bundle('src/cli/main.ts', 'cli.code', forPacking, packBundle),
  writeJsonSchema(),
]);
chmodSync(join(dist, 'turngate.cjs'), 0o755);
writeNotices();
