import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { gated } from '../support/gated.js';
import { agentIn, hostIds } from '../support/payloads.js';

const lintOnly = ({ lint }) => ({ checks: { lint: lint() } });
const bare = (project, payload) => project.hook('cursor', 'stop', { status: 'completed', loop_count: 0, ...payload });

describe.each(hostIds)('on %s', (host) => {
  test('a broken turn is sent back, and its repair ends in silence', () => {
    const project = gated(lintOnly, { host });
    const { followUp } = project.turn({ 'a.txt': 'BAD\n' });
    expect(followUp).toMatch(/lint: `node .*`, exit code 1/);
    expect(followUp).toContain('a.txt\n  1:1 found BAD\n    | BAD');
    expect(followUp).toContain('Do not weaken');
    project.write({ 'a.txt': 'good\n' });
    expect(project.stop()).toEqual({});
  });

  test('the loop ends at maxRepairs, also when follow-ups come back as prompts', () => {
    const project = gated((kit) => ({ ...lintOnly(kit), stop: { maxRepairs: 2 } }), { host });
    let outcome = project.turn({ 'a.txt': 'BAD0\n' });
    for (const round of [1, 2]) {
      expect(outcome.followUp).toContain(`repair ${round} of 2`);
      expect(project.agent.send(project.agent.prompt(outcome.followUp))).toEqual({});
      project.write({ 'a.txt': `BAD${round}\n` });
      outcome = project.stop();
    }
    expect(outcome.followUp).toBeUndefined();
    expect(outcome.note).toContain('the limit of 2 repairs is reached, and "lint" still fails');
    expect(project.turn({ 'b.txt': 'fine\n' }).followUp).toContain('repair 1 of 2');
  });
});

test("Cursor's bare payload gets every failed check, and its loop count is honoured", () => {
  const project = gated(({ lint }) => ({
    checks: { one: lint(), two: lint(), fine: lint('pass'), report: { exists: 'REPORT.md' } },
  }));
  project.write({ 'a.txt': 'BAD\n', 'REPORT.md': '' });
  const { answer, status } = bare(project);
  expect(status).toBe(0);
  expect(Object.keys(answer)).toEqual(['followup_message']);
  expect(answer.followup_message.match(/^## \w+/gm)).toEqual(['## one', '## two', '## report']);
  expect(answer.followup_message).toContain('REPORT.md is empty');
  expect(bare(project).answer.followup_message).toContain('a.txt:1:1: error: found BAD');
  expect(bare(project, { loop_count: 5 }).answer).toEqual({});
  project.write({ 'a.txt': 'fine\n', 'REPORT.md': 'done' });
  expect(bare(project)).toMatchObject({ stdout: '{}\n', stderr: '' });
});

test('an aborted turn runs nothing, and one that ended in an error follows stop.onError', () => {
  const project = gated(lintOnly, { files: { 'a.txt': 'BAD\n' } });
  expect(bare(project, { status: 'aborted' }).answer).toEqual({});
  expect(bare(project, { status: 'error' }).answer).toEqual({});
  expect(project.ran()).toEqual([]);
  project.configure((kit) => ({ ...lintOnly(kit), stop: { onError: 'run' } }));
  expect(bare(project, { status: 'error' }).answer.followup_message).toContain('BAD');
});

test('a loop count that runs on through the conversation does not use up the next turn', () => {
  const project = gated((kit) => ({ ...lintOnly(kit), stop: { maxRepairs: 1 } }), { host: 'cursor' });
  project.turn({ 'a.txt': 'BAD\n' });
  project.write({ 'a.txt': 'good\n' });
  expect(project.stop({ loopCount: 1 })).toEqual({});
  project.prompt();
  project.write({ 'a.txt': 'BAD\n' });
  expect(project.stop({ loopCount: 1 }).followUp).toContain('repair 1 of 1');
});

test('heavy checks wait late in the loop, and still run before a green answer', () => {
  const project = gated(({ lint, script }) => ({
    checks: { lint: lint(), build: { run: `${lint('pass')} && ${script('process.exit(3)')}`, heavy: true } },
    stop: { skipHeavyAfter: 2 },
  }));
  project.write({ 'a.txt': 'BAD1\n' });
  bare(project, { loop_count: 1 });
  expect(project.ran()).toEqual(['lint', 'pass']);
  project.write({ 'a.txt': 'BAD2\n' });
  expect(bare(project, { loop_count: 2 }).answer.followup_message).toContain('- build: it is heavy');
  expect(project.ran()).toEqual(['lint']);
  project.write({ 'a.txt': 'good\n' });
  expect(bare(project, { loop_count: 3 }).answer.followup_message).toMatch(/## build: .*exit code 3/);
});

test('a check whose predecessor failed is skipped and named', () => {
  const project = gated(({ lint }) => ({ checks: { last: { run: lint('pass'), after: ['lint'] }, lint: lint() } }));
  expect(project.turn({ 'a.txt': 'BAD\n' }).followUp).toContain('- last: it runs after "lint", which did not pass');
  expect(project.ran()).not.toContain('pass');
  project.write({ 'a.txt': 'good\n' });
  project.stop();
  expect(project.newRuns().map(({ name }) => name)).toEqual(['lint', 'pass']);
});

test('a repair that changed nothing ends the loop', () => {
  const project = gated(lintOnly);
  project.turn({ 'a.txt': 'BAD\n' });
  expect(project.stop()).toEqual({ note: expect.stringContaining('the last repair changed nothing') });
});

test('the same failures three times running end the loop', () => {
  const project = gated(lintOnly);
  project.turn({ 'a.txt': 'BAD\n' });
  project.write({ 'a.txt': 'one\nBAD\n' });
  expect(project.stop().followUp).toBeDefined();
  project.write({ 'a.txt': 'one\ntwo\nBAD\n' });
  expect(project.stop()).toEqual({ note: expect.stringContaining('the same failures came back 3 times') });
});

test('two conversations keep their own counts, and two hooks at once run a check once', async () => {
  const project = gated(({ lint, script }) => ({
    checks: { lint: `${script('setTimeout(() => {}, 500)')} && ${lint()}` },
  }));
  const [first, second] = ['one', 'two'].map((conversation) => agentIn(project, 'codex', { conversation }));
  project.write({ 'a.txt': 'BAD1\n' });
  const outcomes = await Promise.all([first, second].map((agent) => agent.sendAsync(agent.stop())));
  expect(outcomes.map(({ followUp }) => followUp)).toEqual(Array(2).fill(expect.stringContaining('repair 1 of')));
  expect(project.ran()).toEqual(['lint']);
  for (const round of [2, 3]) {
    project.write({ 'a.txt': `BAD${round}\n` });
    expect(first.send(first.stop({ loopCount: 1 })).followUp).toContain(`repair ${round} of`);
  }
  expect(second.send(second.stop({ loopCount: 1 })).followUp).toContain('repair 2 of');
});

test('the loop runs and ends when the state folder cannot be written', () => {
  const project = gated((kit) => ({ ...lintOnly(kit), stop: { maxRepairs: 2 } }), { host: 'gemini-cli' });
  project.write({ '~/.local': 'a file where the folder should be' });
  fs.mkdirSync(project.path('~/tmp'));
  Object.assign(project.env, { TMPDIR: project.path('~/tmp'), TEMP: project.path('~/tmp') });
  const { followUp } = project.turn({ 'a.txt': 'BAD1\n' });
  project.agent.send(project.agent.prompt(followUp));
  project.write({ 'a.txt': 'BAD2\n' });
  expect(project.stop().followUp).toContain('repair 2 of 2');
  project.write({ 'a.txt': 'BAD3\n' });
  expect(project.stop()).toEqual({ note: expect.stringContaining('the limit of 2') });
});

test('the checks in force are those from the start of the turn', () => {
  const project = gated(lintOnly);
  expect(project.turn({ 'a.txt': 'BAD\n', 'turngate.jsonc': { checks: {} } }).followUp).toContain('found BAD');
  project.write({ 'a.txt': 'good\n' });
  expect(project.stop().note).toContain('The config changed during this turn');
});

describe('a repair that weakens a check', () => {
  const files = {
    'a.txt': 'fine\n',
    'a.ts': 'let a;\n',
    'a.py': 'a = 1\n',
    'a.test.ts': "test('one', () => {});\ntest('two', () => {});\n",
    'package.json': { scripts: { verify: 'npm run types', types: 'tsc', other: 'a' } },
  };
  test.each([
    [{ 'a.ts': '// @ts-ignore\nlet a;\n' }, 'added `@ts-ignore` to a.ts'],
    [{ 'a.ts': 'let a; // eslint-disable-line\n' }, 'added `eslint-disable` to a.ts'],
    [{ 'a.py': 'a = 1  # noqa: E501\n' }, 'added `noqa` to a.py'],
    [{ 'a.py': 'a = 1  # type: ignore\n' }, 'added `type: ignore` to a.py'],
    [{ 'a.test.ts': "test.skip('one', () => {});\ntest('two', () => {});\n" }, 'skipped tests with `test.skip`'],
    [{ 'a.test.ts': "test('two', () => {});\n" }, 'deleted a test in a.test.ts'],
    [{ 'tsconfig.json': '{}' }, "changed a check's settings in tsconfig.json"],
    [
      { 'package.json': { scripts: { verify: 'npm run types', types: 'true', other: 'b' } } },
      'changed the script "types"',
    ],
  ])('%j is named once, to both', (edit, words) => {
    const project = gated(({ lint }) => ({ checks: { lint: `${lint()} && echo npm run verify` } }), { files });
    project.turn({ 'a.txt': 'BAD\n' });
    project.write({ 'a.txt': 'good\n', ...edit });
    const { followUp, note } = project.stop();
    expect(followUp).toContain(words);
    expect(note).toContain(words);
    expect(note).not.toContain('"other"');
    expect(project.stop()).toEqual({});
  });

  test('is not seen in a suppression that only moved, or one made before any check failed', () => {
    const project = gated(lintOnly, { files });
    project.turn({ 'a.txt': 'BAD\n', 'a.ts': '// @ts-ignore\nlet a;\nlet b;\n' });
    project.write({ 'a.txt': 'good\n', 'a.ts': 'let a;\nlet b;\n// @ts-ignore\n' });
    expect(project.stop()).toEqual({});
  });
});

test.each([true, false])('a drift check runs first, fails when it changes files and names them (git: %s)', (git) => {
  const project = gated(
    ({ lint, script }) => ({
      checks: { lint: lint(), codegen: { run: script("require('fs').copyFileSync('a.src', 'a.txt')"), drift: true } },
    }),
    { files: { 'a.src': 'fine\n', 'a.txt': 'fine\n' }, git },
  );
  const { followUp } = project.turn({ 'a.src': 'new\n', 'a.txt': 'BAD\n' });
  expect(followUp).toContain('Running it changed a.txt');
  expect(followUp).not.toContain('## lint');
  expect(project.stop()).toEqual({});
});
