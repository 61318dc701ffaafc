/** Where the JavaScript compilers and bundlers write, as far as their settings show it without being run. */
import { posix } from 'node:path';
import { commandsIn } from '../../effects/commands.ts';
import type { Catalog } from '../choosing/catalog.ts';
import { namedOutputs } from '../choosing/changed-files.ts';
import { listedRootOf, type ProjectFiles } from '../project-files.ts';
import { type Command, type ScriptReader, valuesOfFlag } from '../scripts.ts';
import { buildEffects } from './build-effects.ts';
import { isPlaceholder, usersOfOutput } from './committed-builds.ts';
import { canOnlyCheck, compilerSettingsOf } from './compiler-settings.ts';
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
  const outputs = [
    ...frameworkFolders
      .filter(([sign]) => sign.test(settings))
      .map(([, usual, keys]) => `${(keys && pathsAt(keys)[0]) || usual}/**`),
    ...valuesOfFlag(command.words, /^(?:-d|--(?:bundle-output|sourcemap-output|assets-dest))$/),
    ...pathsAt(outputKeys[bundler] ?? 'outDir|outdir|outfile').flatMap((path) => [path, posix.join(root, path)]),
  ];
  if (oneOf(entryPointBuilders).test(bundler))
    outputs.push(...[manifest.main, manifest.module].filter((path) => typeof path === 'string'));
  const named = namedOutputs(command);
  const all = outputs.length + named.length > 0 ? [...outputs, ...named] : (usualFolders[bundler] ?? ['dist']);
  return all.map((path) =>
    !path.endsWith('/**') && emptiesFolder(bundler, path, `${command.words.join(' ')} ${settings}`)
      ? `${path}/**`
      : path,
  );
}

export const outputsOf: Catalog['outputsOf'] = (command, tool, files, reader) => {
  if (tool?.name === 'nx build') return outputsOfExecutor(command, { read: (path) => reader.read(path) });
  if (tool?.emits) return compiled(command, files, reader);
  if (tool)
    return tool.role === 'build'
      ? [...bundled(command, files), ...namedFiles(command), ...valuesOfFlag(command.words, sideFileFlag)]
      : [];
  const isOwnBuild = /^(?:node|tsx|ts-node|bun) \S*(?:build|bundle)[\w.-]*$/;
  return isOwnBuild.test(command.words.slice(0, 2).join(' ')) ? ['dist'] : [];
};

const elsewhere = 'node_modules/.cache/turngate/build';
const folderFlags: Record<string, string> = {
  vite: '--outDir',
  tsup: '--out-dir',
  ncc: '-o',
  esbuild: '--outdir',
  bun: '--outdir',
};
const namedOutput = / (?:-[od]|--out(?:-?dir|file)?)[= ]\S+/gi;
/** These choose their own places to write, and may empty them. */
const frameworks =
  /svelte(?:kit|js\/adapter)|reactRouter|remix|tanstackStart|solidStart|laravel|cloudflare|nitro|vike|qwik|electron|crx/i;
/** Hooks and plug-ins that may count on the usual place. */
const writesByItself = /\b(?:dir|dest|onSuccess|(?:close|write)Bundle|environments)\b|['"](?:node:)?fs\b|from ['"]\./i;

const keepingFlags: Record<string, string> = { vite: '--no-emptyOutDir', tsup: '--no-clean' };

const writesMore = ({ words }: Command): boolean =>
  words.some((word) => [sideFileFlag, namingFlag, /^--onSuccess$/].some((flag) => flag.test(word.replace(/=.*/s, ''))));

/** A build stays a check if it need not empty a folder whose place git holds, or if nothing would miss its output. */
export const sparingTracked: Catalog['sparingTracked'] = (text, command, files) => {
  if (commandsIn(text).length > 1 || command.outputFiles?.length || buildEffects(command, files)) return undefined;
  const [bundler = ''] = command.words;
  if (/^(?:(?:vue-)?tsc|tsgo)$/.test(bundler)) return canOnlyCheck(command, files) ? `${text} --noEmit` : undefined;
  const [settings, flag] = [settingsOf(command, files), folderFlags[bundler]];
  const hasManyFolders = (settings.match(/\boutDir:/g) ?? []).length > 1;
  if (!flag || frameworks.test(settings) || hasManyFolders || writesMore(command)) return undefined;
  const root = listedRootOf(files);
  const outputs = bundled(command, files).map((path) => posix.join(files.folder, path.replace(/[/*]+$/, '')));
  if (outputs.includes(files.folder)) return undefined;
  const tracked = root.paths().filter((path) => outputs.some((output) => `${path}/`.startsWith(`${output}/`)));
  // Vite copies what its public folder has.
  const isSpared = (path: string): boolean => isPlaceholder(path) && !files.find(`public/${posix.basename(path)}`);
  if (keepingFlags[bundler] && tracked.length > 0 && tracked.every(isSpared))
    return `${text.replace(/ --(?:clean|emptyOutDir)(?:[= ]true)?(?= |$)/, '')} ${keepingFlags[bundler]}`;
  const isIgnored = files.ignored([`${/\broot:/.test(settings) ? 'root/' : ''}${elsewhere}/x`])?.length !== 0;
  return isIgnored &&
    !writesByItself.test(settings) &&
    outputs.every((output) => usersOfOutput(output, files, root).length === 0)
    ? `${text.replace(namedOutput, '')} ${flag}${bundler === 'esbuild' ? '=' : ' '}${elsewhere}`
    : undefined;
};
