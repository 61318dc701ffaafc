import { print } from '../../render/terminal.ts';
import type { Command } from '../command.ts';
import { filterFrom, filterOptions } from '../log/filter.ts';
import { safeJson } from '../log/wording.ts';
import { statsReport } from '../stats/report.ts';
import { tally } from '../stats/tally.ts';

export default {
  summary: 'Sum up the log: what the checks caught, and what they and the hooks cost',
  options: { ...filterOptions, json: { help: 'Print the figures as JSON' } },
  examples: ['turngate stats', 'turngate stats --since 7d --all-projects'],
  async run(invocation) {
    const filter = await filterFrom(invocation);
    const stats = tally(filter.read());
    if (invocation.has('json')) print(safeJson(stats, 2));
    else print(stats.records > 0 ? statsReport(stats, filter.project) : filter.whyEmpty);
    return 0;
  },
} satisfies Command;
