/** The ways in which package managers and TypeScript can do less for the same verdict. */
import { posix } from 'node:path';
import type { Command, Expansion } from '../scripts.ts';
import type { Shortcuts, TuningSite } from '../tuning/index.ts';
import { type CompilerSettings, compilerSettingsOf, readCompilerSettings } from './compiler-settings.ts';

/** One script in every package. A filter, an argument or a task runner makes it more than that. */
const everyPackage = [
  /^(?<manager>pnpm)(?=.* (?:-r|--recursive) )(?: (?:-r|--recursive|--no-bail|--parallel|--if-present|--stream))+(?: run)? (?<name>\w[\w:.-]*)$/,
  /^(?<manager>npm)(?: run)? (?<name>\w[\w:.-]*)(?=.* (?:--workspaces|-ws))(?: (?:--workspaces|-ws|--if-present))+$/,
  /^(?<manager>bun) run --filter ["']\*["'] (?<name>\w[\w:.-]*)$/,
];

const scriptRun = /^(?<manager>npm|pnpm|yarn|bun) run [\w:.-]+$/;
const compiler = /^(?:(?:vue-)?tsc|tsgo)$/;
const cacheFolder = 'node_modules/.cache/turngate';

const buildsReferences = ({ words }: Command): boolean => words.includes('-b') || words.includes('--build');

function emitsNothing(command: Command, site: TuningSite): boolean {
  const { words } = command;
  if (!compiler.test(words[0] ?? '') || /--noEmit false|--outDir|--emit/.test(words.join(' '))) return false;
  const isSilent = ({ options, references, isEmpty }: CompilerSettings, depth: number): boolean =>
    (isEmpty || options.noEmit === true) &&
    (!buildsReferences(command) ||
      (depth < 5 && references.every((file) => isSilent(readCompilerSettings(file, site.reader), depth + 1))));
  return words.includes('--noEmit') || isSilent(compilerSettingsOf(command, site.reader), 0);
}

/** Whether the type check would gain from a cache, and git would not see it. */
function wantsCache({ commands, scripts }: Expansion, site: TuningSite): boolean {
  const [command] = commands;
  const isAlone = commands.length === 1 && scripts.length <= 1 && scripts.every(({ text }) => /^[\w ./-]+$/.test(text));
  if (!command || !isAlone || buildsReferences(command) || !emitsNothing(command, site)) return false;
  if (/--(?:incremental|composite|tsBuildInfoFile)/.test(command.words.join(' '))) return false;
  const { file, options } = compilerSettingsOf(command, site.reader);
  const [own, ours] = [
    posix.join(posix.dirname(file), options.tsBuildInfoFile ?? 'tsconfig.tsbuildinfo'),
    posix.join(command.folder, cacheFolder, 'cache'),
  ];
  const ignored = site.ignored([own, ours]);
  return ignored.has(ours) && !((options.incremental || options.composite) && ignored.has(own));
}

export const shortcuts: Shortcuts = {
  emitsNothing,

  inEachPackage({ run, cwd = '.' }, { reader }) {
    const own = reader.expand(run, cwd).scripts.filter(({ inWorkspace }) => !inWorkspace);
    const text = own.length === 1 && scriptRun.test(run) ? (own[0]?.text ?? '') : run;
    const { manager, name } = everyPackage.map((pattern) => pattern.exec(text)?.groups).find(Boolean) ?? {};
    const hasScripts = reader.expand(text, cwd).scripts.length > 0;
    return manager && hasScripts ? `${manager} run ${name}` : undefined;
  },

  withCache({ name, run, cwd = '.' }, expansions, site) {
    const manager = scriptRun.exec(run)?.groups?.manager;
    // Before TypeScript 4, a check that writes nothing cannot be incremental.
    const isOld = /"typescript": "[~^]?[0-3]\./.test(site.files.read(posix.join(cwd, 'package.json')));
    const takesArguments = manager !== undefined || (compiler.test(run.split(' ')[0] ?? '') && /^[\w ./-]+$/.test(run));
    if (isOld || !takesArguments || !expansions.every((expansion) => wantsCache(expansion, site))) return undefined;
    const file = `${cacheFolder}/${name.replace(/\W+/g, '-')}.tsbuildinfo`;
    return `${run}${manager === 'npm' ? ' --' : ''} --incremental --tsBuildInfoFile ${file}`;
  },
};
