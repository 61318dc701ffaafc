/** The projects of a test runner that a command has to leave out whole, with the tests that are added to them later. */
import type { RunInCi, SuiteParts, TestProject, Unfitness } from './signs.ts';
import type { Suite } from './suite.ts';

function without(suite: Suite, { runs }: RunInCi, text: string, unwanted: string[]): string | undefined {
  const { projects } = suite.signs;
  const written = suite.settings.projects?.map(({ name }) => name) ?? [];
  return projects?.without(text, unwanted, [...written, ...runs.flatMap(({ command }) => projects.chosenBy(command))]);
}

/** The projects that CI runs by themselves beside a server, and that are unfit there. A wider command would run them too. */
export function projectsBesideServer(
  suite: Suite,
  ci: RunInCi,
  judge: (suite: Suite, ci: RunInCi) => Unfitness | undefined,
): Unfitness | undefined {
  const { projects } = suite.signs;
  if (!projects || projects.chosenBy(suite.command).length > 0 || ci.runs.some(({ isSame }) => isSame))
    return undefined;
  const alone = ci.runs.flatMap(({ command, hasServer }) => (hasServer ? [] : projects.chosenBy(command)));
  const unwanted = ci.runs.flatMap(({ command }) => {
    const names = projects.chosenBy(command).filter((name) => !alone.includes(name));
    const runs = ci.runs.map((run) => ({ ...run, isSame: run.command === command }));
    return names.length > 0 && judge(suite.under(command), { ...ci, runs }) ? names : [];
  });
  const names = [...new Set(unwanted)];
  const why = `has a project that CI runs only beside a server (${names.join(', ')})`;
  return names.length > 0 ? { why, narrow: (text) => without(suite, ci, text, names) } : undefined;
}

/** A project whose own set-up files run, and none of whose tests is fit, goes by its name. `gone` are the tests that go with it. */
export function lostProjects({ settings, tests }: Suite, unfit: string[]): { lost: TestProject[]; gone: string[] } {
  const { projects = [] } = settings;
  const lost = projects.filter(
    ({ runs, setup }) =>
      setup.length > 0 && runs && unfit.some(runs) && tests.filter(runs).every((test) => unfit.includes(test)),
  );
  const isGone = (test: string): boolean =>
    lost.some(({ runs }) => runs?.(test)) &&
    projects.every((each) => lost.includes(each) || each.runs?.(test) === false);
  return { lost, gone: unfit.filter(isGone) };
}

/** The unfit tests of the other projects go by their paths. */
export function withoutUnfit(suite: Suite, ci: RunInCi, text: string, parts: SuiteParts): string | undefined {
  const { signs, command } = suite;
  const { lost, gone } = lostProjects(suite, parts.unfit);
  if (lost.length === 0) return signs.without?.(text, command, parts);
  const unfit = parts.unfit.filter((test) => !gone.includes(test));
  const rest = unfit.length > 0 ? signs.without?.(text, command, { ...parts, unfit }) : text;
  return (
    rest &&
    without(
      suite,
      ci,
      rest,
      lost.map(({ name }) => name),
    )
  );
}
