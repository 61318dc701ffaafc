/** Where the JavaScript compilers and bundlers write, as far as their settings show it without being run. */
import { posix } from 'node:path';
import type { Catalog, ToolUse } from '../choosing/catalog.ts';
import { anywhere, namedOutputs } from '../choosing/changed-files.ts';
import type { ProjectFiles } from '../project-files.ts';
import { type Command, type ScriptReader, valuesOfFlag } from '../scripts.ts';
import { compilerSettingsOf } from './compiler-settings.ts';
import { hasVersion, isMadeByBuild } from './frameworks.ts';
import { parseManifest } from './manifest.ts';
import { outputsOfExecutor } from './nx-targets.ts';
import { entryPointBuilders, oneOf } from './programs.ts';

const usualFolders: Record<string, string[]> = {
  'react-scripts': ['build'],
  docusaurus: ['build'],
  'wp-scripts': ['build'],
  'build-adapter': ['build'],
  'expo-module': ['build'],
  asc: ['build'],
  eleventy: ['_site'],
  encore: ['public/build'],
  hexo: ['public'],
  gatsby: ['public'],
  'style-dictionary': ['build'],
  tz: ['tokens'],
  terrazzo: ['tokens'],
  ladle: ['build'],
  ice: ['build'],
  plasmo: ['build'],
  remotion: ['build'],
  remix: ['build', 'public/build'],
  'react-router': ['build'],
  'electron-vite': ['out'],
  'build-storybook': ['storybook-static'],
  storybook: ['storybook-static'],
  expo: ['dist', 'web-build'],
  wxt: ['.output'],
  next: [],
  nuxt: [],
  nuxi: [],
  wrangler: [],
  cem: [],
};
/** Plug-ins have a `path` too. */
const pathOfOutput = /\w*[oO]utput\w*["']?\s*[:=]\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*?\bpath/.source;
const outputKeys: Record<string, string> = {
  rollup: 'file|dir',
  rolldown: 'file|dir',
  webpack: pathOfOutput,
  rspack: pathOfOutput,
  next: 'distDir',
  vite: 'outDir',
  ng: 'outputPath|base',
  'vue-cli-service': 'outputDir',
  nuxt: 'publicDir',
  nuxi: 'publicDir',
  rsbuild: 'distPath(?:: *\\{\\s*root)?',
  eleventy: 'output',
  'style-dictionary': 'buildPath',
};
const otherSettings: Record<string, string[]> = {
  'style-dictionary': ['config.json', 'config.js'],
  ng: ['angular.json'],
  'vue-cli-service': ['vue.config.js'],
  nuxi: ['nuxt.config.ts'],
  vite: ['svelte.config.js', 'svelte.config.ts'],
};
/** The settings by which a framework writes to a folder of its own, and the keys that move it. It empties that folder. */
const frameworkFolders: [sign: RegExp, usual: string, keys?: string][] = [
  [/@sveltejs\/adapter-(?:static|node)/, 'build', 'pages|out'],
  [/laravel-vite-plugin/, 'public/build'],
  [/\boutput:[^,}]*["']export["']/, 'out', 'distDir'],
];

/** Without a folder for its output, the compiler writes beside the sources. */
function compiled(command: Command, files: ProjectFiles, reader: ScriptReader): string[] {
  const { noEmit, outDir, outFile, declarationDir, declaration } = compilerSettingsOf(command, reader).options;
  if (noEmit || namedOutputs(command).length > 0) return [];
  const named = [outFile ?? outDir, declarationDir].filter((path) => path !== undefined);
  if (named.length > 0) return named.map((path) => posix.relative(`/${command.folder}`, `/${path}`));
  return files.paths().flatMap((path) => {
    if (/(?<!\.d)\.[cm]?ts$/.test(path)) return path.replace(/ts$/, 'js');
    return declaration && path.endsWith('.js') ? path.replace(/js$/, 'd.ts') : [];
  });
}

/** Vite empties a folder outside its project only if it is told to. */
function emptiesFolder(bundler: string, folder: string, settings: string): boolean {
  if (/\b(?:emptyOutDir|clean): *false|--no-(?:clean|emptyOutDir)/.test(settings)) return false;
  if (/\b(?:emptyOutDir|clean): *true|--(?:emptyOutDir|clean)\b/.test(settings)) return true;
  const byDefault =
    /^(?:vite|expo|astro|tsdown|unbuild|rsbuild|react-scripts|craco|docusaurus|vue-cli-service|svelte-package)$/;
  return byDefault.test(bundler) && !folder.startsWith('..');
}

function settingsOf(command: Command, files: ProjectFiles): string {
  const [bundler = ''] = command.words;
  const usual = files.list('.').filter((name) => name.startsWith(`${bundler}.config.`) || name === `.${bundler}.js`);
  const given = valuesOfFlag(command.words, /^(?:-c|--config)$/).filter((name) => files.find(name));
  return files.read(...(given.length > 0 ? given : usual), ...(otherSettings[bundler] ?? []));
}

/** A path in quotes, its parts in a call such as `resolve(__dirname, '..', 'docs')`, or a field of package.json. */
const pathValue =
  /(?:(?:new )?[\w.]+\((?:[\w.]+(?:\(\))?, *)?)*(?:["'`]([^"'`$]+(?:(?<=\([^()]*)["'`], *["'`][^"'`$]+)*)|\w+\.(\w+))/
    .source;

/** The flags by which a bundler writes a file apart from its output, or names files so that they may lie elsewhere. */
const sideFileFlag = /^--(?:metafile(?:-md)?|mangle-cache|stats-out)$/;
const namingFlag = /^--(?:entry|chunk|asset)-nam(?:es|ing)$/;

/** What esbuild and Bun write below a folder that holds other files too, such as the project's own. */
function namedFiles({ words }: Command): string[] {
  const [folder] = valuesOfFlag(words, /^--outdir$/);
  if (!folder) return [];
  const patterns = valuesOfFlag(words, namingFlag);
  const entries = words.filter((word) => /^[^-].*\.[cm]?[jt]sx?$/.test(word)).map((path) => posix.parse(path).name);
  return [
    ...patterns.map((pattern) => posix.dirname(pattern.replace(/\[.*/, 'x'))),
    ...entries.map(
      (name) => `${(patterns[0] ?? '[name]').replace('[name]', name).replace(/\[dir\]|\.\[ext\]/g, '')}.js`,
    ),
  ].map((path) => posix.join(folder, path));
}

/** A value for one of the keys that shows no path: it has no text, or one that starts with a variable, and is no field of package.json. */
const computedAt = (keys: string): RegExp =>
  new RegExp(
    `\\b(?:${keys})"?:(?! *(?:pkg|package\\w*|false)\\b|\\s*[^\\n"'\`]*["'\`][^$]|\\s*[[{])|[{,]\\s*outDir\\s*[,}]`,
  );

function bundled(command: Command, files: ProjectFiles): string[] {
  const [bundler = ''] = command.words;
  const settings = settingsOf(command, files);
  const manifest = Object(parseManifest(files.read('package.json')));
  const pathsAt = (keys: string): string[] =>
    [...settings.matchAll(new RegExp(`\\b(?:${keys})"?: *${pathValue}`, 'g'))]
      .map(([, parts, field = '']) => parts?.replace(/["'`], *["'`]/g, '/') ?? manifest[field])
      .filter((path) => typeof path === 'string');
  // Vite's output may start at its root.
  const [root = '.'] = bundler === 'vite' ? pathsAt('root') : [];
  // Any bundler's may start at the file with its settings.
  const besideSettings = posix.dirname(valuesOfFlag(command.words, /^(?:-c|--config)$/)[0] ?? '.');
  const keys = outputKeys[bundler] ?? 'outDir|outdir|outfile';
  const outputs = [
    ...frameworkFolders
      .filter(([sign]) => sign.test(settings))
      .map(([, usual, keys]) => `${(keys && pathsAt(keys)[0]) || usual}/**`),
    ...valuesOfFlag(command.words, /^(?:-d|--(?:bundle-output|sourcemap-output|assets-dest))$/),
    ...pathsAt(keys).flatMap((path) => [path, posix.join(root, path), posix.join(besideSettings, path)]),
  ];
  if (oneOf(entryPointBuilders).test(bundler))
    outputs.push(...[manifest.main, manifest.module].filter((path) => typeof path === 'string'));
  const named = namedOutputs(command);
  const all = outputs.length + named.length > 0 ? [...outputs, ...named] : (usualFolders[bundler] ?? ['dist']);
  const paths = all.map((path) =>
    !path.endsWith('/**') && emptiesFolder(bundler, path, `${command.words.join(' ')} ${settings}`)
      ? `${path}/**`
      : path,
  );
  return named.length === 0 && computedAt(keys).test(settings) ? [...paths, anywhere] : paths;
}

/** The files that a tool keeps up to date on the side. */
function regenerated(command: Command, tool: ToolUse, files: ProjectFiles, reader: ScriptReader): string[] {
  const line = command.words.join(' ');
  const generated = (): string[] => files.paths().filter(isMadeByBuild);
  // From 15.5 on, the first names the types of routes, and depends on whether the dev server or the build ran last.
  if (
    /^next (?:build|typegen)/.test(line) &&
    (hasVersion(files, 'next', '15.5.0') || files.read('next-env.d.ts').includes('routes.d.ts'))
  ) {
    const correctsSettings =
      hasVersion(files, 'next', '16.0.0') && /"jsx": *"preserve"/.test(files.read('tsconfig.json'));
    return ['next-env.d.ts', ...(correctsSettings ? ['tsconfig.json'] : []), ...generated()];
  }
  // It enters its output in package.json.
  if (/^(?:custom-elements-manifest|cem) /.test(line))
    return [
      posix.join(valuesOfFlag(command.words, /^--outdir$/)[0] ?? '.', 'custom-elements.json'),
      ...(files.read('package.json').includes('"customElements"') ? [] : ['package.json']),
    ];
  if (tool.name === 'tsc') {
    const { incremental, composite } = compilerSettingsOf(command, reader).options;
    const keepsRecords = incremental || composite || / (?:-[bi]|--build|--incremental)\b/.test(line);
    return keepsRecords ? files.paths().filter((path) => /^[^/]*\.tsbuildinfo$/.test(path)) : [];
  }
  const usesPlugins = (): boolean =>
    /tanstack|unplugin/i.test(settingsOf(command, files) || settingsOf({ ...command, words: ['vite'] }, files));
  const mayUsePlugins = tool.readsSources || /^(?:vp|rspack|webpack|vinxi)\b/.test(line);
  return (tool.role === 'build' && mayUsePlugins) ||
    (tool.role === 'test' && /^(?:vitest|vp)\b/.test(line) && usesPlugins())
    ? generated()
    : [];
}

/** Beside the addon, napi writes its loader and its types, which many projects commit. */
function bindingsOf({ words }: Command): string[] {
  const folders = ['.', ...words.slice(2).filter((word) => /^[\w.][\w./-]*$/.test(word))];
  const names = ['index.js', 'index.d.ts', ...valuesOfFlag(words, /^--(?:js|dts)$/)];
  const crates = valuesOfFlag(words, /^--manifest-path$/).map((path) => posix.dirname(path));
  return [...folders, ...crates].flatMap((folder) => names.map((name) => posix.join(folder, name)));
}

function built(command: Command, tool: ToolUse, files: ProjectFiles, reader: ScriptReader): string[] {
  if (tool.name === 'nx build') return outputsOfExecutor(command, { read: (path) => reader.read(path) });
  if (command.words[0] === 'napi') return bindingsOf(command);
  if (tool.emits) return compiled(command, files, reader);
  return tool.role === 'build'
    ? [...bundled(command, files), ...namedFiles(command), ...valuesOfFlag(command.words, sideFileFlag)]
    : [];
}

export const outputsOf: Catalog['outputsOf'] = (command, tool, files, reader) => {
  if (tool) return [...built(command, tool, files, reader), ...regenerated(command, tool, files, reader)];
  const isOwnBuild = /^(?:node|tsx|ts-node|bun) \S*(?:build|bundle)[\w.-]*$/;
  return isOwnBuild.test(command.words.slice(0, 2).join(' ')) ? ['dist'] : [];
};
