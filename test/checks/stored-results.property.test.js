import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gated } from '../support/gated.js';

const file = fc.constantFrom('a.txt', 'b.txt', 'src/c.txt', 'src/d.txt', 'src/e.md', 'ignored.md');
const text = fc.constantFrom('fine\n', 'BAD1\n', 'BAD2\n', 'fine\nBAD1\n');
const step = fc.oneof(
  { weight: 5, arbitrary: fc.tuple(fc.constant('write'), file, text) },
  { weight: 2, arbitrary: fc.tuple(fc.constant('rename'), file, file) },
  fc.tuple(fc.constant('remove'), file),
  fc.tuple(fc.constantFrom('commit', 'stash', 'restore')),
  fc.tuple(fc.constant('configure'), fc.nat(2)),
);

const configOf =
  (variant) =>
  ({ lint }) => ({
    checks: {
      all: { run: lint(variant === 2 ? 'pass' : 'lint'), inputs: variant === 0 ? undefined : ['**/*.txt'] },
      focused: { run: `${lint()} {files}`, inputs: [variant === 1 ? 'src/**' : '*.txt'] },
    },
  });

const actions = {
  write: (project, name, content) => project.write({ [name]: content }),
  rename: (project, from, to) => project.exists(from) && fs.renameSync(project.path(from), project.path(to)),
  remove: (project, name) => project.remove(name),
  commit: (project) => project.commit(),
  stash: (project) => project.git('stash', '--include-untracked'),
  restore: (project) => project.git('checkout', '--', '.'),
  configure: (project, variant) => project.configure(configOf(variant)),
};

test('whatever happens to the tree, the stored answer is the one that a fresh run gives', () => {
  let reused = 0;
  const property = fc.property(fc.array(step, { minLength: 10, maxLength: 10 }), (steps) => {
    const project = gated(configOf(0), {
      files: { 'a.txt': 'fine\n', 'src/keep.txt': '', '.gitignore': 'ignored.md\n' },
    });
    // The fresh runs have a state folder of their own, so that they cannot correct the stored results.
    const answer = (args, env) => JSON.parse(project.run(['check', '--json', ...args], { env }).stdout).checks;
    const essence = (checks) =>
      checks.map(({ name, status, exitCode, diagnostics }) => ({ name, status, exitCode, diagnostics }));
    for (const [action, ...args] of steps) {
      actions[action](project, ...args);
      const stored = answer([]);
      reused += stored.filter((check) => check.reused).length;
      project.remove('~/fresh');
      expect(essence(stored)).toEqual(essence(answer(['--no-cache'], { XDG_STATE_HOME: project.path('~/fresh') })));
    }
  });
  // Each run starts some sixty processes, so it counts as a hundred of the quick properties' runs.
  const numRuns = Math.ceil(Number(process.env.FUZZ_RUNS ?? 300) / 100);
  fc.assert(property, { numRuns, seed: Number(process.env.FUZZ_SEED ?? 4), endOnFailure: true });
  expect(reused).toBeGreaterThan(0);
}, 3_600_000);
