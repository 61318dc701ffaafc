/** A script with which a project sets up its tests and starts them, such as runtests.py. */
import type { HazardInSettings } from '../choosing/catalog.ts';
import { commandsStartedBy, doubtAboutWrites } from '../choosing/own-programs.ts';
import type { ProjectFiles } from '../project-files.ts';
import type { Command } from '../scripts.ts';

export const runnerScript = String.raw`(?:[\w./-]+/)?(?:run[_-]?(?:all_|unit_?)?tests?|quick_?test|test_?runner)\.py`;
export const isRunnerScript = (word = ''): boolean => new RegExp(`^${runnerScript}$`).test(word);

const startsRunner =
  /\b(?:Discover|TextTest)Runner\b|\b(?:get_runner|pytest\.main|unittest\.main)\(|\b(?:execute_from_command_line|call_command)\b[\s\S]*["']test["']|["']test["'][\s\S]*\bexecute_from_command_line\(|["'](?:pytest|unittest)["']/;

/** From the command's folder. */
export const runnerScriptOf = ({ words: [program, first], path }: Command): string | undefined =>
  [program?.startsWith('python') ? first : path].find(isRunnerScript);

export const findRunnerScript = (files: ProjectFiles): string | undefined =>
  [...files.list('.'), ...files.list('tests').map((name) => `tests/${name}`)].find(
    (path) => isRunnerScript(path) && startsRunner.test(files.read(path)),
  );

/** Its name alone has made it a known tool, so what else it starts and writes has not been looked at. */
export const doesMoreThanTest: HazardInSettings = (command, files) => {
  const path = runnerScriptOf(command);
  if (!path) return undefined;
  const program = { path, code: files.read(path) };
  const others = commandsStartedBy(program)?.filter((line) => !/^(?:python\S* -m )?(?:pytest|unittest)\b/.test(line));
  const why =
    startsRunner.test(program.code) && others?.length === 0
      ? doubtAboutWrites(program, { ...command, folder: '.' }, files.paths())?.why
      : 'is not known to only start tests';
  return why ? { why } : undefined;
};
