import { print } from '../../render/terminal.ts';
import { activeNap, endNap } from '../../state/nap.ts';
import type { Command } from '../command.ts';
import { currentProject } from '../current-project.ts';
import { recordControl } from '../trust/controls.ts';

export default {
  summary: 'End a nap now',
  examples: ['turngate wake'],
  async run() {
    const nap = activeNap();
    endNap();
    if (nap) await recordControl('wake', currentProject());
    print(nap ? `${nap.all ? 'Everything' : 'Self-protection'} is back on.` : 'No nap is running.');
    return 0;
  },
} satisfies Command;
