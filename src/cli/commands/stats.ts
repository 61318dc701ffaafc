import { print } from '../../render/terminal.ts';
import type { Command } from '../command.ts';
import { select, selectionOptions } from '../log/selection.ts';
import { safeJson } from '../log/wording.ts';
import { statsReport } from '../stats/report.ts';
import { tally } from '../stats/tally.ts';

export default {
  summary: 'Sum up the log: what the checks caught, and what they and the hooks cost',
  options: { ...selectionOptions, json: { help: 'Print the figures as JSON' } },
  examples: ['turngate stats', 'turngate stats --since 7d --all-projects'],
  async run(invocation) {
    const selection = await select(invocation);
    const stats = tally(selection.read());
    if (invocation.has('json')) print(safeJson(stats, 2));
    else print(stats.records > 0 ? statsReport(stats, selection.project) : selection.whyEmpty);
    return 0;
  },
} satisfies Command;
