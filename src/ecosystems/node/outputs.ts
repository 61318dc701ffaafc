/** Where the JavaScript compilers and bundlers write, as far as their settings show it without being run. */
import { posix } from 'node:path';
import type { Catalog } from '../choosing/catalog.ts';
import { namedOutputs } from '../choosing/tracked-output.ts';
import type { ProjectFiles } from '../project-files.ts';
import { type Command, type ScriptReader, valuesOfFlag } from '../scripts.ts';
import { compilerSettingsOf } from './compiler-settings.ts';
import { parseManifest } from './manifest.ts';

const usualFolders: Record<string, string[]> = {
  'react-scripts': ['build'],
  docusaurus: ['build'],
  next: [],
  nuxt: [],
  nuxi: [],
};
const outputKeys: Record<string, string> = {
  rollup: 'file|dir',
  rolldown: 'file|dir',
  webpack: 'path',
  rspack: 'path',
};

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

function bundled(command: Command, files: ProjectFiles): string[] {
  const [bundler = ''] = command.words;
  const usual = files.list('.').filter((name) => name.startsWith(`${bundler}.config.`));
  const named = valuesOfFlag(command.words, /^(?:-c|--config)$/).filter((name) => files.find(name));
  const settings = files.read(...(named.length > 0 ? named : usual));
  const manifest = Object(parseManifest(files.read('package.json')));
  const key = `\\b(?:${outputKeys[bundler] ?? 'outDir|outdir|outfile'}): *`;
  const values = settings.matchAll(
    new RegExp(`${key}(?:[\\w.]+\\([\\w.]+, *)?(?:["'\`]([^"'\`$]+)|\\w+\\.(\\w+))`, 'g'),
  );
  const outputs = [
    ...valuesOfFlag(command.words, /^-d$/),
    ...[...values].map(([, path, field = '']) => path ?? manifest[field]).filter((path) => typeof path === 'string'),
  ];
  return outputs.length + namedOutputs(command).length > 0 ? outputs : (usualFolders[bundler] ?? ['dist']);
}

export const outputsOf: Catalog['outputsOf'] = (command, tool, files, reader) => {
  if (tool?.emits) return compiled(command, files, reader);
  if (tool) return tool.role === 'build' ? bundled(command, files) : [];
  const isOwnBuild = /^(?:node|tsx|ts-node|bun) \S*(?:build|bundle)[\w.-]*$/;
  return isOwnBuild.test(command.words.slice(0, 2).join(' ')) ? ['dist'] : [];
};
