import { print } from '../../render/terminal.ts';
import type { Command } from '../command.ts';
import { currentProject } from '../current-project.ts';
import { safeJson } from '../log/wording.ts';
import { printStatus } from '../status/print-status.ts';
import { statusOf } from '../status/report.ts';

export default {
  summary: 'Show what is wired, when it last fired, and the config in force',
  details: 'It only reports, and exits 0. To find out why a hook is silent, run `turngate doctor`.',
  options: { json: { help: 'Print it as JSON' } },
  examples: ['turngate status'],
  run({ has }) {
    const status = statusOf(currentProject());
    if (has('json')) print(safeJson(status, 2));
    else printStatus(status);
    return 0;
  },
} satisfies Command;
