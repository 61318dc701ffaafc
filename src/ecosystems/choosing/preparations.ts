/** What CI prepares for its checks has to be there for them here too: generated code, and the tests' variables. */
import type { CiLine } from './automation/jobs.ts';
import { neededVariables } from './automation/test-variables.ts';
import type { Catalogs, ToolUse } from './catalog.ts';
import type { Chooser, Chosen } from './chooser.ts';
import { pathWithin } from './project-folders.ts';
import type { Step, StepReader } from './steps.ts';

const generates = ({ role, tools, script = '' }: Step): boolean =>
  tools.length > 0 ? role === 'generate' : role === undefined && /(?:^|[:_-])(?:code)?gen(?:erate)?\b/.test(script);

export function addPreparations(lines: CiLine[], chooser: Chooser, reader: StepReader): void {
  for (const [at, line] of lines.entries()) {
    const { steps, isWhole } = reader.split(line, undefined);
    if (!isWhole || steps.length === 0 || !steps.every(generates)) continue;
    const runsIt = (check: Chosen): boolean => steps.every((step) => chooser.runs(check, step));
    if (chooser.checks.some((check) => check.role === 'generate' && runsIt(check))) continue;
    const later = lines
      .slice(at + 1)
      .filter(({ job }) => job !== undefined && job === line.job)
      .flatMap((each) => reader.split(each, undefined).steps.flatMap(({ tools }) => tools));
    const users = chooser.checks.filter(
      (check) =>
        !['format', 'generate'].includes(check.role) &&
        check.tools.some((tool) => later.some(({ name, folder }) => name === tool.name && folder === tool.folder)),
    );
    if (users.every(runsIt)) continue;
    const made = chooser.take({ ...line, role: 'generate', name: 'generate' });
    for (const user of users) user.after = [...user.after, ...made];
  }
}

/** CI may enter the folder of the tests first. */
const isPlaced = (own: string, inCi: string): boolean => /^(?:\.|tests?|specs?)$/.test(pathWithin(own, inCi) ?? '');

/** Each check of tests gets the variables of the first step that starts its runner in its folder. */
export function addVariables(lines: CiLine[], { checks }: Chooser, reader: StepReader, catalogs: Catalogs): void {
  const withVariables = lines.filter(({ variables = {} }) => Object.keys(variables).length > 0);
  const runs = withVariables.map((line) => ({ line, tools: reader.toolsOf(line) }));
  for (const check of checks.filter(({ role }) => role === 'test')) {
    const runner = check.commands.findLast((command) => catalogs.toolOf(command)?.role === 'test');
    const own = runner && catalogs.toolOf(runner);
    const isAlike = ({ name, folder, settings }: ToolUse): boolean =>
      name === own?.name && settings === own.settings && isPlaced(own.folder, folder);
    const { line } = runs.find(({ tools }) => tools.some(isAlike)) ?? {};
    if (!runner || !line) continue;
    const needed = neededVariables(line, runner.folder, (name) => catalogs.namesVariable(runner, name));
    check.variables = needed.filter(([name]) => !Object.hasOwn(runner.variables ?? {}, name));
  }
}
