/** What CI generates before its checks has to be generated before them here too. */
import type { CiLine } from './automation/jobs.ts';
import type { Chooser, Chosen } from './chooser.ts';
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
