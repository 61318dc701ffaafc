// The commands are input for the hook. Nothing runs them.
import assert from 'node:assert/strict';
import { compare } from '../compare.mjs';
import { duration, factor, target, timeRatio } from '../figures.mjs';
import { cpuTimed } from '../timing.mjs';
import { denies, guardedProject, neutralCalls } from '../tool-calls.mjs';

const inPowerShell = (command) => ({ tool_name: 'PowerShell', tool_input: { command } });

export default {
  id: 'powershell',
  title: 'A PowerShell call beside a Bash call',
  run({ quick }) {
    const project = guardedProject();
    assert(denies(project.fire('PreToolUse', inPowerShell('git reset --hard'))), 'PowerShell was not judged');
    const asking = (fields) => (run) => project.fireQuietly('PreToolUse', fields, run);
    const contenders = {
      Bash: asking(neutralCalls(project)['Shell call']),
      PowerShell: asking(
        inPowerShell('npm test -- src/cart.test.ts 2>&1 | Select-Object -Last 20; git status --short'),
      ),
    };
    const rounds = quick ? 3 : 41;
    const results = compare(contenders, rounds, cpuTimed);
    const ratioOf = (name) => timeRatio(results[name], results.Bash);
    return {
      lines: [
        ['Shell', 'CPU time', 'Of Bash'],
        ...Object.entries(results).map(([name, { times }]) => [name, duration(times), factor(ratioOf(name))]),
      ],
      targets: [target('PowerShell call: at most 1.2× a Bash call', ratioOf('PowerShell'), (ratio) => ratio <= 1.2)],
      note: `Rounds: ${rounds}.`,
    };
  },
};
