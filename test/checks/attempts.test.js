import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { gated, posix } from '../support/gated.js';

/** A project with one stand-in program, which counts its runs. */
function withProgram(name, code, run, files) {
  const project = gated(() => ({ checks: { check: run } }), { files });
  project.write({ '~/tmp/kept': '', '~/ran': '', [`~/bin/${name}`]: `#!/bin/sh\necho >> "$HOME/ran"\n${code}\n` });
  chmodSync(project.path(`~/bin/${name}`), 0o755);
  Object.assign(project.env, { PATH: `${project.path('~/bin')}:${project.env.PATH}`, TMPDIR: project.path('~/tmp') });
  return Object.assign(project, { runs: () => project.read('~/ran').length });
}

describe.skipIf(!posix)('golangci-lint in a make target, while another run holds its lock', () => {
  const linter = `[ ! -e "$TMPDIR/golangci-lint.lock" ] || { echo 'Error: parallel golangci-lint is running'; exit 3; }`;
  function clashing(recipe) {
    const project = withProgram('golangci-lint', linter, 'make lint', { Makefile: `lint:\n\t${recipe}\n` });
    project.write({ '~/tmp/golangci-lint.lock': '' });
    return project;
  }

  test.each([
    ['golangci-lint run', 1],
    ['mkdir -p bin && golangci-lint run', 2],
  ])('runs all the same: %s', (recipe, runs) => {
    const project = clashing(recipe);
    expect(project.turn({ 'a.go': 'package a\n' })).toEqual({});
    expect(project.runs()).toBe(runs);
  });

  test("is the person's news where the target chooses the lock's folder", () => {
    const { followUp, note } = clashing('TMPDIR=$$HOME/tmp golangci-lint run').turn({ 'a.go': 'package a\n' });
    expect(followUp).toBeUndefined();
    expect(note).toContain('another run of it held its lock');
  });
});

describe.skipIf(!posix)('Maven, with a module that depends on another', () => {
  const maven = `
for module in core web; do
  if [ -n "$halted" ]; then echo "[INFO] $module ........ SKIPPED"; continue; fi
  grep -q BAD $module.txt || continue
  printf '[ERROR] %s(ShopTest)  Time elapsed: 0.1 s  <<< FAILURE!\\njava.lang.AssertionError\\n' $module
  echo '[ERROR] Tests run: 1, Failures: 1, Errors: 0, Skipped: 0'
  case "$MAVEN_OPTS" in
    *failure.ignore=true*) echo '[ERROR] There are test failures.' ;;
    *) halted=1; echo '[INFO] Reactor Summary:' ;;
  esac
done
[ -z "$halted" ]`;
  const withModules = (run, core) => withProgram('mvn', maven, run, { 'core.txt': core, 'web.txt': '' });

  test('an old failure in the first hides no new one in the second, and keeps the check red', () => {
    const project = withModules('mvn -B test', 'BAD');
    expect(project.turn({ 'web.txt': 'fine' }).followUp).toBeUndefined();
    expect(project.run(['check']).status).toBe(1);
    const { followUp } = project.turn({ 'web.txt': 'BAD' });
    expect(followUp).toContain('web(ShopTest)');
    expect(followUp).not.toContain('core(ShopTest)');
  });

  test('a turn that started green needs no second run', () => {
    const project = withModules('mvn -B test', '');
    project.run(['check']);
    expect(project.turn({ 'core.txt': 'BAD' }).followUp).toContain('core(ShopTest)');
    expect(project.runs()).toBe(2);
  });

  test.each(['mvn test install', 'mvn test && touch shipped'])('nothing follows a failed test in: %s', (run) => {
    const project = withModules(run, 'BAD');
    expect(project.run(['check']).status).toBe(1);
    expect(project.runs()).toBe(1);
  });
});
