import { expect, test } from 'vitest';
import { earlyProject } from '../support/early.js';
import { isAlive, posix } from '../support/gated.js';

test('a slow check is ended for a quick failure, and runs before the green answer', () => {
  const { project, chat, started, hold, release } = earlyProject(({ lint, held }) => ({
    lint: lint(),
    slow: held('slow'),
  }));
  hold('slow');
  chat.ask();
  chat.write('b.txt', 'BAD_one\n');
  expect(chat.stop().followUp).toMatch(/BAD_one.*## Skipped\s+- slow: the repair would outdate it/s);
  expect(started('slow').some(isAlive)).toBe(false);
  release('slow');
  const before = started('slow').length;
  chat.write('b.txt', 'fine\n');
  expect(chat.stop()).toEqual({});
  expect(started('slow')).toHaveLength(before + 1);
  expect(project.run(['check']).status).toBe(0);
});

test.each([
  ['the repair leaves its inputs alone', { inputs: ['*.md'] }, {}],
  ['no follow-up would be left for it', {}, { stop: { maxRepairs: 1 } }],
])('a slow check is waited for when %s', (_, settings, more) => {
  const { project, chat } = earlyProject(({ lint }) => ({ lint: lint() }), { 'README.md': '' });
  project.configure(({ lint, script }) => ({
    checks: { lint: lint(), slow: { run: script('setTimeout(() => {}, 4500)'), ...settings } },
    ...more,
  }));
  chat.ask();
  chat.write('b.txt', 'BAD_one\n');
  expect(chat.stop().followUp).not.toContain('Skipped');
});

/** `app` depends on `core`. The check waits in `app` while it is held there, and is the linter otherwise. */
function workspace() {
  const files = {
    'package.json': { workspaces: ['core', 'app'] },
    'core/package.json': { name: 'core' },
    'app/package.json': { name: 'app', dependencies: { core: '*' } },
  };
  const run = ({ lint, held }) => `if [ -f slow ]; then ${held('app')}; fi; ${lint()}`;
  return earlyProject((kit) => ({ lint: { run: run(kit), scope: 'affected' } }), { ...files, 'app/slow': '' });
}

test.skipIf(!posix)("a failure in the turn's own edit does not wait for the packages that depend on it", () => {
  const { chat, hold } = workspace();
  hold('app');
  chat.ask();
  chat.write('core/b.txt', 'BAD_one\n');
  expect(chat.stop().followUp).toMatch(/BAD_one.*## Skipped\s+- lint \(app\)/s);
});

test('a failure in code that the turn left alone is looked for in the dependent packages too', () => {
  const { project, chat } = earlyProject(() => ({}), {
    'package.json': { workspaces: ['core', 'app'] },
    'core/package.json': { name: 'core' },
    'app/package.json': { name: 'app', dependencies: { core: '*' } },
    'core/use.txt': '',
    'app/use.txt': '',
  });
  const source = `if (require('fs').existsSync('../core/gone')) setTimeout(() => {
    console.log('use.txt:1:1: error: it is gone');
    process.exitCode = 1;
  }, process.cwd().endsWith('app') ? 3500 : 0);`;
  project.configure(({ script }) => ({ checks: { types: { run: script(source), scope: 'affected' } } }));
  chat.ask();
  chat.write('core/gone', '');
  expect(chat.stop().followUp).toMatch(/core\/use\.txt.*app\/use\.txt/s);
});
