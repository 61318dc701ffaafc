import assert from 'node:assert/strict';
import { compare } from '../compare.mjs';
import { duration, median, memory, number, target } from '../figures.mjs';
import { projectOfSize } from '../project.mjs';

// Short and steady, so that the difference is not lost in the commands' own spread.
const check = `const fs = require('node:fs');
const hash = require('node:crypto').createHash('sha256');
for (const name of fs.readdirSync('src/area0', { recursive: true })) {
  if (name.endsWith('.ts')) hash.update(fs.readFileSync('src/area0/' + name));
}
fs.appendFileSync(process.env.HOME + '/runs', process.argv[2] + ' ' + hash.digest('hex') + '\\n');
`;
const [lint, types, build] = ['lint', 'types', 'build'].map((name) => `node check.cjs ${name}`);

export default {
  id: 'full-stop',
  title: 'A stop at which every check must run',
  run({ quick }) {
    const project = projectOfSize(5000, { checks: { lint, types, build: { run: build, after: ['lint', 'types'] } } });
    project.write({ 'check.cjs': check });
    project.commit();

    let edits = 0;
    const afterAnEdit = (work) => (run) => {
      project.fireQuietly('UserPromptSubmit');
      project.edit({ 'src/area0/part0/file0.ts': `export const value0 = ${++edits};\n` });
      const before = project.checkRuns();
      work(run);
      assert.equal(project.checkRuns() - before, 3, 'each check must run once');
    };
    const rounds = quick ? 2 : 31;
    const results = compare(
      {
        'the commands, from a shell': afterAnEdit((run) =>
          run(project.command(['sh', '-c', `${lint} & ${types}; wait; ${build}`])),
        ),
        turngate: afterAnEdit((run) => project.fireQuietly('Stop', {}, run)),
      },
      rounds,
    );

    const [direct, turngate] = Object.values(results).map(({ times }) => median(times));
    const write = (ms) => `${number(ms)} ms`;
    const lines = Object.entries(results).map(([name, { times, mb }]) => [
      name,
      duration(times),
      write(median(times) - direct),
      memory(mb),
    ]);
    return {
      lines: [['Contender', 'Time', 'Extra', 'Peak memory'], ...lines],
      targets: [
        target('Stop with every check: at most 150 ms over the commands', turngate - direct, (ms) => ms <= 150, write),
      ],
      note: `Rounds: ${rounds}. Files: 5,000.`,
    };
  },
};
