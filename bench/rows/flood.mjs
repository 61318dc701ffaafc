import assert from 'node:assert/strict';
import { duration, memory, target } from '../figures.mjs';
import { Project } from '../project.mjs';
import { weighed } from '../timing.mjs';

const floods = {
  'log lines': "yes 'compiling the next module of the application'",
  diagnostics: "yes 'src/cart.ts:3:7: error: this value is never read'",
  'one line': "tr '\\0' x < /dev/zero",
};

export default {
  id: 'flood',
  title: 'A failing check that prints 1 GB',
  run({ quick }) {
    const rounds = quick ? 1 : 3;
    const results = Object.entries(floods).map(([shape, flood]) => {
      // In a file, because turngate takes `| head` off a check's own command.
      const script = `test -f broken || exit 0; ${flood} | head -c 1000000000 && echo ran >> ~/runs; exit 1`;
      const samples = Array.from({ length: rounds }, () => {
        const project = new Project({
          files: { 'src/cart.ts': '\n\nconst a = 1;\n', 'flood.sh': script },
          config: { checks: { flood: 'sh flood.sh' } },
        }).install();
        project.fireQuietly('UserPromptSubmit');
        project.edit({ broken: '' });
        const result = project.fire('Stop', {}, weighed);
        assert.equal(result.answer.decision, 'block', `the failure was not reported: ${result.stdout}`);
        assert.equal(project.checkRuns(), 1, 'the check must print all of its output, once');
        return result;
      });
      return { shape, times: samples.map(({ ms }) => ms), mb: Math.max(...samples.map(({ mb }) => mb)) };
    });
    const peak = Math.max(...results.map(({ mb }) => mb));
    return {
      lines: [
        ['Output', 'Time', 'Peak memory'],
        ...results.map(({ shape, times, mb }) => [shape, duration(times), memory(mb)]),
      ],
      targets: [target('1 GB of check output: under 150 MB of memory', peak, (mb) => mb < 150, memory)],
      note: `Rounds: ${rounds}.`,
    };
  },
};
