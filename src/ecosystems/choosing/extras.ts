/** What CI does not run is nobody's promise, so it is taken only if it is plainly harmless and plainly able to start. */
import { programOf } from '../harm.ts';
import type { ProjectFiles } from '../project-files.ts';
import type { Command, ScriptReader } from '../scripts.ts';
import type { Catalogs } from './catalog.ts';
import type { Omission, Split } from './steps.ts';

const waits = /^[^#\n]*\bsleep \d/m;

/** A program that reads a variable, and gives up if it is empty. */
const demandsVariable = /\b(\w+) =\s+process\.env\b[\s\S]*\bif \(!\1\)[\s{]*throw\b/;

/** Tests give way to another runner that CI starts in their place, over the whole folder. In words that follow "it". */
export function doubtAboutRunner({ steps }: Split, catalogs: Catalogs): string | undefined {
  const [command, ...others] = steps.flatMap((step) => step.commands);
  const own = command && others.length === 0 ? catalogs.toolOf(command) : undefined;
  if (!command || own?.role !== 'test' || catalogs.ci.startsProgramOf(command)) return undefined;
  const rival = catalogs.ci.spelledOut.find((each) => {
    const { role, folder, ecosystem, settings, targets = [] } = catalogs.toolOf(each) ?? {};
    const isAlike = role === 'test' && folder === own.folder && ecosystem === own.ecosystem;
    return isAlike && !settings && targets.every((path) => path === '.') && !catalogs.hazardOf(each);
  });
  return rival && `gives way to CI's \`${catalogs.toolOf(rival)?.name}\``;
}

/** In words that follow "it". */
export function doubtAboutBuild(
  { steps, omitted }: Split,
  catalogs: Catalogs,
  root: ProjectFiles,
  reader: ScriptReader,
): string | undefined {
  const commands = steps.flatMap((step) => step.commands);
  if (commands.every((command) => catalogs.ci.includes(command))) return undefined;
  const bundlerOf = ({ words }: Command): string | undefined =>
    words.find((word) => /^--(?:webpack|turbo(?:pack)?)$/.test(word));
  const inCi = commands
    .filter((each) => !bundlerOf(each) && catalogs.toolOf(each)?.readsSources)
    .flatMap((each) => catalogs.ci.runOf(each).runs);
  const bundler = inCi.map(({ command }) => command.words[1] === 'build' && bundlerOf(command)).find(Boolean);
  if (bundler) return `gives way to CI's build with \`${bundler}\``;
  // A workspace's other packages can be built without one that is excluded as a whole.
  const isExcluded = ({ folder = '.' }: Omission): boolean =>
    folder !== '.' && commands.length > 1 && commands.every((command) => command.folder !== folder);
  const [doubt] = omitted.filter((each) => each.isDoubt && !isExcluded(each));
  if (doubt) return `needs \`${doubt.command}\`, which ${doubt.why}`;
  if (steps.some(({ scripts }) => scripts.some(({ isWholeFile, text }) => isWholeFile && waits.test(text))))
    return 'starts a shell file that waits for something';
  const codeOf = (command: Command): string => root.below(command.folder).read(programOf(command, reader) ?? '');
  if (commands.some((command) => demandsVariable.test(codeOf(command)))) return 'may not start without a variable';
  // With flags, such as `-b`, other settings may decide where a compiler writes.
  const [compiler, ...others] = commands;
  if (!compiler || others.length > 0 || compiler.words.length > 1 || !catalogs.toolOf(compiler)?.emits)
    return undefined;
  const besideSources = catalogs.outputsOf(compiler).filter((path) => /\.[cm]?js$/.test(path));
  return besideSources.length > 0 && root.below(compiler.folder).ignored(besideSources)?.length === 0
    ? 'writes files that git does not ignore'
    : undefined;
}
