/** What CI builds and tests, and with which settings. */
import { posix } from 'node:path';
import {
  type Argument,
  argumentsOf,
  type CiCommand,
  commandsInCi,
  isConstant,
  plainest,
  sharedBy,
} from '../ci-commands.ts';
import type { ProjectFiles } from '../project-files.ts';
import { isProjectFile, targetIn } from './projects.ts';

export interface Run extends CiCommand {
  verb: string;
  /** The solution or the project file. */
  target: string;
  /** The arguments of a test project that is started as a program, as those of xUnit 3 and TUnit can be. */
  given?: string[];
}

const takesValue =
  /^(?:-[cfvlsroea]|--(?:configuration|framework|verbosity|logger|settings|runtime|output|environment|arch|os|filter[\w-]*|treenode-filter|ignore-exit-code|collect|results-directory|project|solution))$/;
const property = /^(?:[-/]p|--?property):/i;
const strict = /^(?:--?|\/)warnaserror|:(?:TreatWarningsAsErrors|EnforceCodeStyleInBuild)=true$/i;
/** The properties that are about a release or a report, and not about what is compiled. */
const forRelease = /version|pack|sign|cover|threshold|clude|sourcelink|continuous|deterministic|publish|deploy|output/i;
const shortNames: Record<string, string> = { '--configuration': '-c', '--framework': '-f' };

const argsOf = (run: CiCommand): Argument[] =>
  argumentsOf(run, takesValue).map(([word, value]) =>
    value === undefined ? [word.replace(property, '-p:')] : [shortNames[word] ?? word, value],
  );
const wordsOf = (args: Argument[]): string[] => args.flat().filter((word) => word !== undefined);

export const startsTestProgram =
  /^dotnet (?:run(?: \S+)* --project[= ]\S*Tests?(?:\.\wsproj|\/)?|(?:exec )?\S*Tests?\.dll)(?= |$)/;

function asTestProgram(command: CiCommand, files: ProjectFiles): Run[] {
  const { words } = command;
  const [start = ''] = startsTestProgram.exec(words.join(' ')) ?? [];
  const name = posix.basename(start.replace(/.*[ =]/, '')).replace(/\.(?:dll|\wsproj)$/, '');
  const target = files.paths().find((path) => isProjectFile(path) && posix.parse(path).name === name);
  const given = words.slice(words[1] === 'run' ? [...words, '--'].indexOf('--') + 1 : start.split(' ').length);
  // A report would be written into the project.
  const isPlain = given.every(
    (word) => isConstant(word) && !/^--?(?:report|cover|results|xml|trx|html|junit)/.test(word),
  );
  return target ? [{ ...command, verb: 'test', target, given: isPlain ? given : [] }] : [];
}

/** The builds and tests that CI starts in the project's folder, as far as their targets can be told. */
export async function runsInCi(files: ProjectFiles): Promise<Run[]> {
  return (await commandsInCi(files, /^dotnet (?:build|test|pack|run|exec|\S+\.dll)(?: |$)/)).flatMap((command) => {
    const [, verb = ''] = command.words;
    if (command.folder !== '.') return [];
    if (!/^(?:build|test|pack)$/.test(verb)) return asTestProgram(command, files);
    const paths = argsOf(command)
      .slice(1)
      .flatMap(([word, value]) =>
        /^--(?:project|solution)$/.test(word) ? (value ?? []) : /^[-/]/.test(word) ? [] : word,
      )
      .map((path) => posix.normalize(path.replaceAll('\\', '/')));
    const path = paths.find((each) => files.find(each)) ?? '.';
    // Packing one project shows nothing new, and packing a solution shows that all of it builds.
    if (verb === 'pack' && paths.length > 0 && !/\.sln[xf]?$/.test(path)) return [];
    const target =
      isProjectFile(path) || /\.sln[xf]?$/.test(path) ? path : (targetIn(files, path) ?? targetIn(files, '.'));
    return target ? { ...command, verb, target } : [];
  });
}

/** It compares the model with the last migration, and starts the application only as far as to get its services. */
export const comparesModel = /^dotnet[ -]ef migrations has-pending-model-changes(?= |$)/;
const modelFlag = /^(?:-[psc]|--(?:project|startup-project|context|framework))$/;

/** The arguments of each such comparison that a bare job runs, which shows that it needs no database. */
export async function modelChecksInCi(files: ProjectFiles): Promise<string[][]> {
  const runs = (await commandsInCi(files, comparesModel))
    .filter(({ isBare, folder, words }) => isBare && folder === '.' && words.every(isConstant) && !words.includes('--'))
    .map((run) => wordsOf(argumentsOf(run, modelFlag).filter(([, value]) => value)));
  return [...new Map(runs.map((args) => [args.join(), args])).values()];
}

/** A test that does not build has to name the configuration and the properties of its build, which are `shared`. */
export function buildFlags(runs: Run[]): Record<'shared' | 'strict', string[]> {
  const tests = runs.filter(({ verb, given }) => verb === 'test' && !given);
  const builds = runs.filter(({ verb }) => verb === 'build');
  const isSetting = (word: string): boolean => property.test(word) && !forRelease.test(word) && !strict.test(word);
  const shared = sharedBy(plainest(tests.length > 0 ? tests : builds).map(argsOf)).filter(
    ([word]) => word === '-c' || isSetting(word),
  );
  // Such tests get what their build was given, which outside Windows may switch off the projects that need it.
  if (tests.every(({ words }) => words.includes('--no-build')))
    for (const own of sharedBy(builds.filter(({ isOnWindows }) => !isOnWindows).map(argsOf)))
      if (isSetting(own[0]) && !wordsOf(shared).includes(own[0])) shared.push(own);
  const stricter = wordsOf(runs.flatMap(argsOf)).filter((word) => strict.test(word) && isConstant(word));
  return { shared: wordsOf(shared), strict: [...new Set(stricter)] };
}

/** The newer runner's filters. It fails where they leave no test, unless that exit code is ignored. */
const forRunner = /^--(?:filter-[\w-]+|treenode-filter|ignore-exit-code)$/;

/** xUnit's filters take several values, each of which becomes a flag of its own. */
function withEachValue(args: Argument[]): Argument[] {
  let filter: string | undefined;
  return args.map(([word, value]): Argument => {
    if (filter && !word.startsWith('-')) return [filter, word];
    filter = word.startsWith('--filter-') ? word : undefined;
    return value === undefined ? [word] : [word, value];
  });
}

/** The framework and the filters with which these runs choose their tests. Older SDKs hand on only what follows `--`. */
export function testFlags(runs: Run[]): string[] {
  const shared = sharedBy(plainest(runs).map((run) => withEachValue(argsOf(run))));
  const kept = shared.filter(([word]) => /^(?:-f|--filter|--)$/.test(word) || forRunner.test(word));
  return wordsOf(kept.at(-1)?.[0] === '--' ? kept.slice(0, -1) : kept);
}
