import { isGreen, type Report } from '../../checks/report.ts';
import { annotate, writeJobSummary } from '../../render/github.ts';
import { asJson } from '../../render/json.ts';
import { describeWarning } from '../../render/reasons.ts';
import { describeFailures, summaryLine } from '../../render/summary.ts';
import { colors, escapeControls, print, printError, printJson } from '../../render/terminal.ts';
import { pruneIfDue } from '../../state/prune.ts';
import { printFollowUp } from '../check/follow-up.ts';
import { runForPerson } from '../check/run.ts';
import { type Command, UsageError } from '../command.ts';
import { validProject } from '../current-project.ts';

export default {
  summary: "Run the project's checks, as a finished turn would",
  words: '[name…]',
  details: 'Names pick checks, with those that they run after. Exit code: 0 green, 1 red, 2 misuse or a broken config.',
  options: {
    since: { value: 'ref', help: 'Fail only for what is new since the merge base with this ref' },
    'no-cache': { help: 'Run everything, ignoring stored results' },
    'follow-up': { help: 'Print the short report that a hook would send an agent, or nothing' },
    json: { help: 'Print the results as JSON' },
  },
  examples: ['turngate check', 'turngate check lint --no-cache', 'turngate check --since origin/main'],
  async run({ words, has, value }) {
    const started = Date.now();
    if (has('follow-up') && has('json')) throw new UsageError('Give --follow-up or --json, not both.');
    const project = validProject();
    const { reports, warnings, trees, base, now } = await runForPerson(project, {
      names: words,
      since: value('since'),
      fresh: has('no-cache'),
      live: !has('json') && !has('follow-up'),
    });

    const ms = Date.now() - started;
    const passes = (report: Report): boolean => isGreen(report) || report.status === 'old';
    const status = reports.every(isGreen) ? 'green' : reports.every(passes) ? 'old' : 'red';
    const inActions = process.env.GITHUB_ACTIONS === 'true';
    if (has('json')) printJson(asJson(status, reports, warnings, ms));
    else if (has('follow-up')) await printFollowUp(reports, { config: project.config, trees, base, now });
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
