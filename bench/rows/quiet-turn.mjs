import assert from 'node:assert/strict';
import { compare } from '../compare.mjs';
import { duration, factor, memory, number, target, timeRatio } from '../figures.mjs';
import { disposeProjects, emptyNode, projectOfSize } from '../project.mjs';
import { timed } from '../timing.mjs';

const sizes = [1000, 5000, 50_000];
const hooks = ['Prompt hook', 'Stop'];
const yardstick = 'Node and git status';

function measure(project, rounds) {
  return compare(
    {
      [yardstick]: (run) => {
        run(project.command(emptyNode));
        assert.equal(run(project.command(['git', 'status', '--porcelain'])).status, 0);
      },
      // Each plays a whole turn: a prompt in the middle of one takes no snapshot, and would be too cheap.
      'Prompt hook': (run) => {
        project.fireQuietly('UserPromptSubmit', {}, run);
        project.fireQuietly('Stop');
      },
      Stop: (run) => {
        project.fireQuietly('UserPromptSubmit');
        project.fireQuietly('Stop', {}, run);
      },
    },
    rounds,
  );
}

function leaveWorkUncommitted(project) {
  for (let index = 0; index < 10; index++) project.write({ [`src/area0/part0/file${index}.ts`]: 'export {};\n' });
  project.write({ 'src/new/one.ts': 'export const one = 1;\n', 'src/new/two.ts': 'export const two = 2;\n' });
  timed(project.command(['sleep', '1.1']));
}

/** The quiet turns ran no check, and not because the hook was blind. */
function proveAlert(project) {
  assert.equal(project.checkRuns(), 0, 'a check ran on an unchanged tree');
  project.fireQuietly('UserPromptSubmit');
  project.edit({ 'src/area0/part0/file20.ts': 'export const value20 = 21;\n' });
  project.fireQuietly('Stop');
  assert.equal(project.checkRuns(), 1, 'the check did not run after an edit');
}

export default {
  id: 'quiet-turn',
  title: 'A turn that changes nothing',
  run({ quick }) {
    const rounds = quick ? 1 : 21;
    const cases = sizes.flatMap((size) => {
      const project = projectOfSize(size, { checks: { count: 'echo ran >> ~/runs' } });
      const clean = measure(project, rounds);
      leaveWorkUncommitted(project);
      const edited = measure(project, rounds);
      proveAlert(project);
      disposeProjects();
      return Object.entries({ clean, edited }).map(([tree, results]) => ({ size, tree, results }));
    });

    const lines = cases.flatMap(({ size, tree, results }) =>
      Object.entries(results).map(([name, result]) => {
        const ratio = factor(timeRatio(result, results[yardstick]));
        return [number(size), tree, name, duration(result.times), ratio, memory(result.mb)];
      }),
    );
    const at = (size) => cases.filter((one) => one.size === size).map(({ results }) => results);
    const targets = hooks.flatMap((hook) => [
      ...sizes.map((size) => {
        const worst = Math.max(...at(size).map((results) => timeRatio(results[hook], results[yardstick])));
        return target(`${hook}, ${number(size)} files: at most 2× ${yardstick}`, worst, (ratio) => ratio <= 2);
      }),
      target(
        `${hook}: 50,000 files cost at most 10× what 5,000 do`,
        Math.max(...at(50_000).map((results, tree) => timeRatio(results[hook], at(5000)[tree][hook]))),
        (ratio) => ratio <= 10,
      ),
    ]);
    return {
      lines: [['Files', 'Tree', 'Work', 'Time', 'Ratio', 'Peak memory'], ...lines],
      targets,
      note: `Rounds: ${rounds}. A target is judged on the worse of the two trees.`,
    };
  },
};
