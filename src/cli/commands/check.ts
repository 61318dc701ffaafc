import { isGreen, type Report } from '../../checks/report.ts';
import { runChecks } from '../../checks/run-checks.ts';
import { takeSnapshot, treesOf } from '../../checks/snapshot.ts';
import { trace } from '../../hook/trace.ts';
import { environmentOf } from '../../hosts/facts.ts';
import { suggest } from '../../platform/suggest.ts';
import { annotate, writeJobSummary } from '../../render/github.ts';
import { asJson } from '../../render/json.ts';
import { describeWarning } from '../../render/reasons.ts';
import { describeFailures, summaryLine } from '../../render/summary.ts';
import { colors, escapeControls, print, printError, printJson } from '../../render/terminal.ts';
import { pruneIfDue } from '../../state/prune.ts';
import { mergeBase } from '../check/merge-base.ts';
import { showProgress } from '../check/progress.ts';
import { type Command, UsageError } from '../command.ts';
import { validProject } from '../current-project.ts';

export default {
  summary: "Run the project's checks, as a finished turn would",
  words: '[name…]',
  details: 'Names pick checks, with those that they run after. Exit code: 0 green, 1 red, 2 misuse or a broken config.',
  options: {
    since: { value: 'ref', help: 'Fail only for what is new since the merge base with this ref' },
    'no-cache': { help: 'Run everything, ignoring stored results' },
    json: { help: 'Print the results as JSON' },
  },
  examples: ['turngate check', 'turngate check lint --no-cache', 'turngate check --since origin/main'],
  async run({ words, has, value }) {
    const started = Date.now();
    const { root, config, project } = validProject();
    const names = config.checks.map(({ name }) => name);
    if (names.length === 0)
      throw new UsageError(
        project.file
          ? `${project.file} has no "checks".`
          : `There is no turngate.jsonc in ${root}. Run \`turngate init\` to write one.`,
      );
    const unknown = words.find((word) => !names.includes(word));
    if (unknown !== undefined) throw new UsageError(`"${unknown}" is not a check. ${suggest(unknown, names)}`);

    const trees = treesOf(root, Number.POSITIVE_INFINITY);
    const environment = environmentOf(process.env);
    const now = takeSnapshot(trees, { root, environment, trace });
    const since = value('since');
    const base = since === undefined ? undefined : mergeBase(since, trees, now);
    const progress = has('json') ? undefined : showProgress();
    const only = words.length > 0 ? words : undefined;
    const request = {
      root,
      config,
      trees,
      now,
      base,
      only,
      useStored: !has('no-cache'),
      holdHeavy: false,
      deadline: Number.POSITIVE_INFINITY,
      trace,
    };
    const { reports, warnings } = await runChecks({
      ...request,
      environment,
      onStart: progress?.start,
      onReport: progress?.report,
    }).finally(progress?.stop);

    const ms = Date.now() - started;
    const passes = (report: Report): boolean => isGreen(report) || report.status === 'old';
    const status = reports.every(isGreen) ? 'green' : reports.every(passes) ? 'old' : 'red';
    const inActions = process.env.GITHUB_ACTIONS === 'true';
    if (has('json')) printJson(asJson(status, reports, warnings, ms));
    else {
      const details = describeFailures(reports, inActions);
      if (details) print(`\n${details}`);
      for (const warning of warnings) printError(colors.yellow(escapeControls(`warning: ${describeWarning(warning)}`)));
      print(`\n${summaryLine(reports, ms)}`);
      if (inActions) for (const line of annotate(reports, trees?.prefix ?? '')) print(line);
    }
    if (inActions) writeJobSummary(reports);
    await pruneIfDue(Number.POSITIVE_INFINITY);
    return status === 'red' ? 1 : 0;
  },
} satisfies Command;
