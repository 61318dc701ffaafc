/** The tools that write code from a project's own files, and where they write it. */
import { spawnSync } from 'node:child_process';
import { join, posix } from 'node:path';
import { commandsIn } from '../../effects/commands.ts';
import { gitProgram } from '../../platform/git.ts';
import type { HazardInSettings, Tool } from '../choosing/catalog.ts';
import { namedOutputs } from '../choosing/tracked-output.ts';
import { type ProjectFiles, projectFiles } from '../project-files.ts';
import { type Command, quoted, valuesOfFlag } from '../scripts.ts';
import { declaredVersions, readManifest } from './manifest.ts';
import { unwrapOnce } from './script-calls.ts';

type Call = Pick<Command, 'words' | 'outputFiles'>;

interface Generator {
  match: RegExp;
  /** Where it writes unless a flag such as `--out-dir` says so. Empty if that cannot be told. */
  outputs(call: Call, files: ProjectFiles): string[];
  /** The names of its settings files. */
  settings?: RegExp;
  /** How it is started in a project that leaves it to a plug-in of its bundler or its framework. */
  usually?: { dependency: string; command(files: ProjectFiles): string | undefined };
}

const settingsText = (files: ProjectFiles, names: RegExp): string =>
  files.read(...files.list('.').filter((name) => names.test(name)));

/** The text after `key:` in settings of any syntax. */
const setting = (files: ProjectFiles, names: RegExp, key: string): string | undefined =>
  new RegExp(`\\b${key}["']?: *["']([^"']+)`).exec(settingsText(files, names))?.[1];

const operands = ({ words }: Call, from: number): string[] =>
  words.filter((word, at) => at >= from && !word.startsWith('-') && !/^-[^=]*$/.test(words[at - 1] ?? ''));

const writes =
  (...paths: string[]) =>
  () =>
    paths;
const writesTo = (names: RegExp, key: string, usual?: string): Pick<Generator, 'settings' | 'outputs'> => ({
  settings: names,
  outputs: (_, files) => [setting(files, names, key) ?? usual ?? []].flat(),
});

const codegenSettings = /^(?:codegen|graphql\.config)\.\w+$|^\.graphqlrc/;
/** GraphQL Code Generator's outputs are the keys that look like paths. */
const pathKey = /^\s*["']?([\w.@-]*\/[\w./@-]*|[\w.-]+\.(?:tsx?|json|graphql))["']?:/gm;

const generators: Generator[] = [
  {
    match: /^paraglide-js compile/,
    outputs: writes('src/paraglide'),
    usually: {
      dependency: '@inlang/paraglide-js',
      command(files) {
        const folder = setting(files, /^vite\.config\./, 'outdir');
        return folder && `paraglide-js compile --project ./project.inlang --outdir ${quoted(folder)}`;
      },
    },
  },
  { match: /^(?:remix|safe)-routes(?! .*-w)/, outputs: writes('node_modules/.remix-routes') },
  { match: /^typechain/, outputs: writes('types/ethers-contracts') },
  {
    match: /^hardhat (?:typechain|compile)/,
    ...writesTo(/^hardhat\.config\./, 'outDir', 'typechain-types'),
    usually: { dependency: 'typechain', command: (files) => files.find('hardhat.config.ts') && 'hardhat compile' },
  },
  {
    match: /^graphql-codegen(?!.* --check)/,
    settings: codegenSettings,
    outputs: (_, files) => [...settingsText(files, codegenSettings).matchAll(pathKey)].map(([, path = '']) => path),
  },
  { match: /^tsr generate/, ...writesTo(/^tsr\.config\.json$/, 'generatedRouteTree', 'src/routeTree.gen.ts') },
  {
    match: /^wrangler types(?!.* --check)/,
    outputs: (call) => [operands(call, 2)[0] ?? 'worker-configuration.d.ts'],
  },
  { match: /^wasm-pack build/, outputs: (call) => [posix.join(operands(call, 2)[0] ?? '.', wasmFolder(call))] },
  { match: /^drizzle-kit export/, outputs: writes() },
  { match: /^(?:openapi-typescript|json2ts|peggy|nearleyc)/, outputs: writes() },
  { match: /^openapi-ts/, ...writesTo(/^openapi-ts\.config\./, '(?:output|path)') },
  { match: /^(?:panda codegen|panda$)/, ...writesTo(/^panda\.config\./, 'outdir', 'styled-system') },
  { match: /^payload generate:types/, outputs: writes('src/payload-types.ts', 'payload-types.ts') },
  { match: /^fumadocs-mdx/, outputs: writes('.source') },
  { match: /^velite/, outputs: writes('.velite') },
  { match: /^content-collections build/, outputs: writes('.content-collections') },
  { match: /^wxt prepare/, outputs: writes('.wxt') },
  { match: /^nitro(?:pack)? prepare/, outputs: writes('.nitro') },
  { match: /^nuxt-module-build (?:prepare|(?:build )?--stub)/, outputs: writes('.nuxt') },
];

const wasmFolder = ({ words }: Call): string => valuesOfFlag(words, /^(?:-d|--out-dir)$/)[0] ?? 'pkg';
const generatorOf = ({ words }: Call): Generator | undefined =>
  generators.find(({ match }) => match.test(words.join(' ')));

export const generatorTools: Tool[] = generators.map(({ match }) => ({ match, role: 'generate' }));

function outputsOf(generator: Generator, call: Call, files: ProjectFiles): string[] {
  // wasm-pack's `--out-dir` starts at the crate.
  const named = call.words[0] === 'wasm-pack' ? [] : namedOutputs(call);
  return (named.length > 0 ? named : generator.outputs(call, files)).map((path) => posix.join(path, '.'));
}

/** A generated folder may keep a tracked file that only holds its place. */
function isTracked(path: string, files: ProjectFiles): boolean {
  const [name, around] = [posix.basename(path), posix.dirname(path)];
  const paths = (path.startsWith('..') ? projectFiles(join(files.root, around), {}) : files.below(around)).paths();
  return paths.some((each) => `${each}/`.startsWith(`${name}/`) && !/\/\.git\w+$/.test(each));
}

/** A rule for folders matches a missing one only through a path inside it. Outside git, nothing speaks against a path. */
const isIgnored = (path: string, files: ProjectFiles): boolean =>
  spawnSync(gitProgram(), ['check-ignore', '--', path, `${path}/x`], { cwd: files.root }).status !== 1;

const readsAddress = /(?:--endpoint[= ]| |(?:schema|input)["']?:\s*[-[{]?\s*["'`]?)https?:\/\//;

export const unfitGenerator: HazardInSettings = (command, files) => {
  const generator = generatorOf(command);
  if (!generator) return undefined;
  const outputs = outputsOf(generator, command, files);
  const tracked = outputs.find((path) => isTracked(path, files));
  if (tracked) return { why: `would write the committed ${tracked} anew` };
  const settings = generator.settings
    ? settingsText(files, generator.settings).replace(/(?:^|\s)(?:\/\/|#).*/g, '')
    : '';
  if (readsAddress.test(`${command.words.join(' ')}\n${settings}`)) return { why: 'uses the network' };
  return outputs.length === 0 && !/^drizzle-kit/.test(command.words[0] ?? '')
    ? { why: 'writes to a path that cannot be told' }
    : undefined;
};

/** The commands that make code which a fresh clone of this package lacks: those in its scripts, or else the usual ones. */
export function neededGenerators(files: ProjectFiles): string[] {
  const manifest = readManifest(files.root);
  const inScripts = Object.values(manifest?.scripts ?? {})
    .flatMap((script) => commandsIn(String(script)))
    .filter(
      ({ folder = '.', outputFiles, words }) => folder === '.' && !outputFiles?.length && !/[$`]/.test(`${words}`),
    )
    .map(({ words }) => unwrapOnce(words) ?? words)
    .filter((words) => !words.some((word) => /^(?:-w|--watch|--stub|dev)$/.test(word)));
  return generators.flatMap((generator) => {
    const { usually } = generator;
    const usual = usually && usually.dependency in declaredVersions(manifest) ? usually.command(files) : undefined;
    const words =
      inScripts.find((each) => generatorOf({ words: each }) === generator) ?? commandsIn(usual ?? '')[0]?.words;
    const outputs = words ? outputsOf(generator, { words }, files) : [];
    const isMissing = outputs.length > 0 && outputs.every((path) => !isTracked(path, files) && isIgnored(path, files));
    return words && isMissing ? words.map(quoted).join(' ') : [];
  });
}
