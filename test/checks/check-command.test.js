import { describe, expect, test } from 'vitest';
import { gated, posix } from '../support/gated.js';
import { scratch } from '../support/scratch.js';

const two = ({ lint }) => ({
  checks: { lint: lint(), build: { run: lint('pass'), after: ['lint'] }, other: lint('pass') },
});

test('piped, it prints plain lines with times, and exits 0 when green and 1 when red', () => {
  const project = gated(two, { files: { 'src/a.txt': 'fine\n' } });
  const green = project.run(['check'], { cwd: 'src' });
  expect(green.status).toBe(0);
  expect(green.stdout).toMatch(/^passed +lint +[\d.]+ m?s$[\s\S]*^3 passed in /m);
  project.write({ 'src/a.txt': 'BAD\n' });
  const red = project.run(['check'], { env: { FORCE_COLOR: '1', NO_COLOR: '1' } });
  expect(red.status).toBe(1);
  expect(red.stdout).toContain('src/a.txt:1:1: error: found BAD');
  expect(red.stdout).toContain('1 passed, 1 failed, 1 skipped');
  expect(red.stdout).not.toContain('\x1b');
});

test('names pick checks with their predecessors, and --json gives data alone', () => {
  const project = gated(two, { files: { 'a.txt': 'BAD\n' } });
  expect(JSON.parse(project.run(['check', 'build', '--json']).stdout)).toMatchObject({
    version: 1,
    ok: false,
    status: 'red',
    checks: [
      { name: 'lint', status: 'failed', exitCode: 1, diagnostics: [{ file: 'a.txt', line: 1, message: 'found BAD' }] },
      { name: 'build', status: 'skipped', exitCode: null },
    ],
  });
});

test.each([
  [['check', 'lnit'], '"lnit" is not a check. Did you mean "lint"?'],
  [['check', '--jsno'], 'Did you mean "--json"?'],
  [['check', '--since'], '--since needs a value'],
  [['check', '--since', 'nowhere'], '"nowhere" is not a commit here'],
  [['chek'], 'Did you mean "check"?'],
])('%j is misuse', (args, words) => {
  expect(gated(two).run(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(words) });
});

test('with no config it is not green', () => {
  expect(scratch().run(['check'])).toMatchObject({ status: 2, stderr: expect.stringContaining('turngate init') });
});

describe('--since', () => {
  function onBranch() {
    const project = gated(({ lint }) => ({ checks: { lint: lint() } }), { files: { 'old.txt': 'BAD_OLD\n' } });
    project.git('branch', 'topic');
    project.write({ 'old.txt': 'fixed on main later\n' });
    project.commit();
    project.git('switch', '-q', 'topic');
    project.write({ 'b.md': 'words' });
    project.commit();
    return project;
  }

  test('fails only for what is new since the merge base, and never calls old failures green', () => {
    const project = onBranch();
    expect(project.run(['check', '--since', 'main'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('1 red as before'),
    });
    project.write({ 'new.txt': 'BAD_NEW\n' });
    const { status, stdout } = project.run(['check', '--since', 'main']);
    expect(status).toBe(1);
    expect(stdout).toContain('BAD_NEW');
    expect(stdout).not.toContain('BAD_OLD');
  });

  test('reports everything when the branch changed the dependencies', () => {
    const project = onBranch();
    project.write({ 'package-lock.json': '{}' });
    expect(project.run(['check', '--since', 'main'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('BAD_OLD'),
    });
  });
});

test.runIf(posix)('under GitHub Actions it annotates and writes a summary, with all text escaped', () => {
  const source = "console.log('a,b.txt:3:4: error: 100% <b>bad</b>\\n::error::injected'); process.exit(1)";
  const project = gated(({ script }) => ({ checks: { 'a|b': script(source) } }), { files: { 'a,b.txt': '' } });
  const { stdout } = project.run(['check'], {
    env: { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: project.path('~/summary.md') },
  });
  const live = stdout.replace(/^::stop-commands::(.+)\n[\s\S]*?^::\1::$/m, '');
  expect(live).toContain('::error file=a%2Cb.txt,line=3,col=4,title=a|b::100%25 <b>bad</b>');
  expect(live).not.toContain('::error::injected');
  expect(project.read('~/summary.md')).toContain('| a&#124;b | failed |');
  expect(project.read('~/summary.md')).not.toContain('<b>');
});

test('a check that names its format is read in it', () => {
  const run = 'node print.cjs';
  const print = "console.log('a.c:1:5: error: unused variable [-Werror=unused-variable]'); process.exit(1);";
  const project = gated(() => ({ checks: { named: { run, format: 'gcc' }, unnamed: run } }), {
    files: { 'print.cjs': print, 'a.c': 'int n;\n' },
  });
  expect(project.run(['check', 'named', '--json']).stdout).toMatch(/"rule": ?"unused-variable"/);
  expect(project.run(['check', 'unnamed', '--json']).stdout).not.toMatch(/"rule": ?"unused-variable"/);
});
