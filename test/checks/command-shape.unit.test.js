import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import {
  analysingSteps,
  fileThatHidesExitCode,
  laterSteps,
  mayHaveStoppedEarly,
} from '../../src/checks/command-shape.ts';
import { passed } from '../../src/checks/report.ts';
import { isHelper, loadScriptReader, onlyAnalyses } from '../../src/ecosystems/scripts.ts';
import { Workspace } from '../../src/ecosystems/workspace.ts';
import { exposeExitCode } from '../../src/effects/exit-codes.ts';

const files = {
  'package.json': JSON.stringify({
    scripts: {
      build: 'tsc -b && vite build',
      ci: 'npm run lint && npm run build',
      lint: 'eslint .',
      pretest: 'tsc',
      test: 'cross-env A=1 vitest run',
      tagged: 'tsc && vite build --base $npm_package_version',
      quiet: 'tsc | tail',
      loop: 'npm run loop',
    },
  }),
  'web/package.json': JSON.stringify({ scripts: { types: 'vue-tsc --noEmit' } }),
  Makefile: 'check: lint\n\tpytest -q\nlint:\n\truff check .\n',
  'ci.sh': 'tsc\nvite build\n',
  'strict.sh': 'set -eu\ntsc | tail\nvite build\n',
  'safe.sh': 'set -eo pipefail\ntsc | tail\n',
};
const reader = await loadScriptReader({ read: (path) => files[path], workspace: new Workspace([]) });
const taskOf = (command) => ({ command, folder: '.', label: 'build', expansion: reader.expand(command, '.') });
const failedIn = (tool) => ({ ...passed, exitCode: 1, findings: [{ tool, severity: 'error', message: 'bad' }] });

test.each([
  ['npm run ci', ['eslint', 'tsc', 'vite'], false],
  ['npm test', ['tsc', 'vitest'], false],
  ['make check', ['ruff', 'pytest'], false],
  ['sh ci.sh', ['tsc', 'vite'], false],
  ['cd web && pnpm types', ['vue-tsc'], true],
  ['timeout 60 npx eslint . | tail', ['eslint'], true],
  ['python -m mypy src', ['mypy'], true],
  ['npm run loop', ['npm'], false],
])('`%s` comes down to %j', (command, programs, analyses) => {
  const { expansion } = taskOf(command);
  expect(expansion.commands.map(({ words }) => words[0])).toEqual(programs);
  expect(onlyAnalyses(expansion)).toBe(analyses);
});

test('a file that is named after a `cd` is known by its path from the root', () => {
  expect(taskOf('cd scripts && node check.js --config=../c.json').expansion.named).toContain('scripts/check.js');
  expect(taskOf('cd scripts && node check.js --config=../c.json').expansion.named).toContain('c.json');
});

test.each([
  ['tsc -b && vite build', 'tsc', 'tsc -b', 'vite build'],
  ['npm run ci', 'eslint', 'eslint .', 'tsc -b && vite build'],
  ['npm run ci', 'tsc', 'eslint . && tsc -b', 'vite build'],
  ['make check', 'ruff', 'ruff check .', 'pytest -q'],
  ['prisma generate && tsc && vitest', 'tsc', 'prisma generate && tsc', 'vitest'],
  ['prisma db push && tsc && vitest', 'tsc', undefined, 'vitest'],
  ['npm run tagged', 'tsc', 'tsc', undefined],
  // A failed test may be what keeps the next step from doing harm.
  ['vitest run && ./deploy', 'vitest', undefined, undefined],
  ['export A=1 && tsc && vite build', 'tsc', undefined, undefined],
  ['sh ci.sh', 'tsc', undefined, undefined],
])('`%s`, stopped at %s, splits into %s and %s', (command, tool, first, later) => {
  const [task, result] = [taskOf(command), failedIn(tool)];
  expect(mayHaveStoppedEarly(task, result)).toBe(true);
  expect(analysingSteps(task, result, reader)?.command).toBe(first);
  expect(laterSteps(task, result, reader)?.command).toBe(later);
});

test('errors of the last step show that the whole chain ran', () => {
  expect(mayHaveStoppedEarly(taskOf('npm run build'), failedIn('vite'))).toBe(false);
});

test.each([
  ['npm run quiet', 'package.json'],
  ['sh strict.sh', 'strict.sh'],
  ['bash -c "tsc | tail"', 'the config'],
  ['sh safe.sh', undefined],
  ['tsc | tail', undefined],
])('the exit code of `%s` is hidden in %s', (command, file) => {
  expect(fileThatHidesExitCode(taskOf(command))).toBe(file);
});

test.runIf(process.platform !== 'win32').each([
  ['tool 2>&1 | tail -n 1', 3, 'one\ntwo\n'],
  ['tool | sort -r | head -n 1', 3, 'two\none\n'],
  ['tool | tee /dev/null', 3, 'one\ntwo\n'],
  ['cd . && (tool | tail -n 1) && echo next', 3, 'one\ntwo\n'],
  ['{ tool | cat; }', 3, 'one\ntwo\n'],
  ['echo files | tool | tail -n 1', 3, 'one\ntwo\n'],
  ['echo files | tool | sort -r', 3, 'two\none\n'],
  ['tool | grep -q one', 0, ''],
  ['tool | tail -n 1 || true', 0, 'one\ntwo\n'],
  ['echo fine | tail', 0, 'fine\n'],
])('`%s` ends with %i', (command, status, stdout) => {
  const script = `tool() { echo one; echo two; return 3; }; ${exposeExitCode(command, isHelper)}`;
  expect(spawnSync('sh', ['-c', script], { encoding: 'utf8' })).toMatchObject({ status, stdout });
});
