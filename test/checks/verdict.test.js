// Ways in which broken work could pass, or sound work be sent back, apart from the run in a copy.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { posix } from '../support/gated.js';
import { cli } from '../support/scratch.js';
import { fails, findsBad, withStandIns } from '../support/stand-ins.js';

const broken = { 'src/a.ts': 'BAD_new\n' };
const harmless = { 'src/a.ts': 'fine\n' };

describe.runIf(posix)('broken work is found', () => {
  test('by a check that runs after one with old errors', () => {
    const checks = { types: 'tsc', test: { run: 'unit', after: ['types'] } };
    const files = { 'src/old.ts': 'BAD_old\n', 'lib/b.js': '' };
    const project = withStandIns(checks, { files, programs: { unit: findsBad('lib') } });
    expect(project.turn({ 'lib/b.js': 'BAD_new\n' }).followUp).toContain('BAD_new');
  });

  test('after an aborted turn, though the next one edits nothing', () => {
    const project = withStandIns({ types: 'tsc' }, { host: 'cursor' });
    project.prompt();
    project.write(broken);
    project.stop({ status: 'aborted' });
    expect(project.turn({}).followUp).toContain('BAD_new');
  });

  test('beside an optional module that is not installed', () => {
    const tsc = `echo "src/img.ts(1,1): error TS2307: Cannot find module 'sharp'."; ${findsBad()}; exit 2`;
    const files = { 'package.json': { optionalDependencies: { sharp: '*' } } };
    expect(withStandIns({ types: 'tsc' }, { files, programs: { tsc } }).turn(broken).followUp).toContain('BAD_new');
  });

  test('when the turn calls a missing command from a script', () => {
    const project = withStandIns({ build: 'sh build.sh' }, { files: { 'build.sh': 'true\n' } });
    expect(project.turn({ 'build.sh': 'no-such-tool\n' }).followUp).toContain('no-such-tool');
  });

  test('in a file that `inputs` leave out', () => {
    const project = withStandIns({ types: { run: 'tsc', inputs: ['**/*.ts'] } }, { files: { 'src/en.json': '{}' } });
    expect(project.turn({ 'src/en.json': '"BAD_new"' }).followUp).toContain('BAD_new');
  });

  test('when {files} would leave out a deleted file', () => {
    const checks = { lint: { run: 'unit {files}', inputs: ['**/*.ts'] } };
    const programs = { unit: `[ -f src/b.ts ] || ${fails('no ./b')}` };
    const project = withStandIns(checks, { files: { 'src/b.ts': '' }, programs });
    project.prompt();
    project.remove('src/b.ts');
    expect(project.stop().followUp).toContain('no ./b');
  });

  test('when a package loses the script that `affected` runs', () => {
    const files = {
      'package.json': { workspaces: ['p/*'] },
      'p/a/package.json': { name: 'a', scripts: { types: 'true' } },
      'p/b/package.json': { name: 'b', scripts: { types: 'true' } },
    };
    const project = withStandIns({ types: { run: 'npm run types', scope: 'affected' } }, { files });
    const renamed = { 'p/a/package.json': { name: 'a', scripts: { check: 'true' } } };
    expect(project.turn(renamed).followUp).toContain('types (p/a)');
  });

  const targetFails = (name) => `{ echo "make: *** [Makefile:2: ${name}] Error 1"; code=2; }`;

  test('in a target that starts its tool in another folder, with paths from the root', () => {
    const files = { Makefile: 'types:\n\tcd back && tsc\n', 'back/src/b.ts': 'ok\n' };
    const programs = { make: `cd back && tsc || ${targetFails('types')}; exit $code` };
    const { followUp } = withStandIns({ types: 'make types' }, { files, programs }).turn({
      'back/src/b.ts': 'BAD_new\n',
    });
    expect(followUp).toContain('back/src/b.ts');
    expect(followUp).not.toContain('***');
  });

  test.each([
    ['only one has the file', {}, 'back/src/b.ts\n'],
    ['both have it, and so without a guess', { 'front/src/b.ts': 'ok\n' }, '\nsrc/b.ts\n'],
  ])('in one of two folders, where %s', (_, more, path) => {
    const files = { 'front/src/a.ts': 'ok\n', 'back/src/b.ts': 'ok\n', ...more };
    const project = withStandIns({ types: 'cd front && tsc && cd ../back && tsc' }, { files });
    expect(project.turn({ 'back/src/b.ts': 'BAD_new\n' }).followUp).toContain(path);
  });

  test('or the person is told, where an old error in one folder keeps the same tool from the next', () => {
    const files = { 'front/src/a.ts': 'BAD_old\n', 'back/src/b.ts': 'ok\n' };
    const project = withStandIns({ types: 'cd front && tsc && cd ../back && tsc' }, { files });
    expect(project.turn({ 'back/src/b.ts': 'BAD_new\n' }).note).toContain('later steps did not run');
  });

  test("in the one of two files with that name whose folder fits the test's package", () => {
    const failure = '--- FAIL: TestA (0.00s)\\n    m_test.go:1: wrong\\nFAIL\\nFAIL\\tex.com/api\\t0.1s\\n';
    const programs = { go: `! grep -q wrong svc/api/m_test.go || { printf -- "${failure}"; exit 1; }` };
    const files = { 'lib/m_test.go': 'ok\n', 'svc/api/m_test.go': 'ok\n' };
    const project = withStandIns({ test: 'go test ./lib/... ./svc/api/...' }, { files, programs });
    expect(project.turn({ 'svc/api/m_test.go': 'wrong\n' }).followUp).toContain('\nsvc/api/m_test.go\n');
  });

  test('when the tested code ends its runner with exit code 0', () => {
    const phpunit = 'echo "PHPUnit 9.6.7 by Sebastian Bergmann"; grep -q exit src/a.ts || printf "\\nTime: 0\\nOK\\n"';
    const project = withStandIns({ test: 'phpunit' }, { programs: { phpunit } });
    expect(project.turn({ 'src/a.ts': 'fine\n' })).toEqual({});
    expect(project.turn({ 'src/a.ts': 'exit\n' }).followUp).toContain('ended before their summary');
  });

  test('in a package that Yarn 1 names inside another script', () => {
    const files = { 'package.json': { workspaces: ['p/*'] } };
    for (const name of ['a', 'b'])
      Object.assign(files, { [`p/${name}/package.json`]: { name }, [`p/${name}/src/i.ts`]: 'ok\n' });
    const programs = { each: 'for p in a b; do printf "\\n> $p\\n$ tsc\\n"; (cd p/$p && tsc) || exit; done' };
    const project = withStandIns({ types: 'each' }, { files, programs });
    expect(project.turn({ 'p/b/src/i.ts': 'BAD_new\n' }).followUp).toContain('p/b/src/i.ts');
  });

  test('in a second target that prints nothing, beside an old error of the first', () => {
    const programs = { make: `tsc || ${targetFails('a')}; test ! -f marker || ${targetFails('b')}; exit $code` };
    const project = withStandIns({ types: 'make -k a b' }, { files: broken, programs });
    expect(project.turn({ marker: '' }).followUp).toContain('b] Error 1');
  });

  test('behind a pipe in a package script, of which the person is told', () => {
    const files = { 'package.json': { scripts: { types: 'tsc | tail' } } };
    const { followUp, note } = withStandIns({ types: 'npm run types' }, { files }).turn(broken);
    expect(followUp).toContain('BAD_new');
    expect(note).toContain('hides the exit code');
  });

  test('by `check`, though nobody reads its output to the end', () => {
    const project = withStandIns({ a: 'true', b: { run: 'sleep 0.2; exit 1', after: ['a'] } });
    const script = '{ "$0" "$1" check; echo $? > ~/code; } | true';
    spawnSync('sh', ['-c', script, process.execPath, cli], project.spawnOptions());
    expect(project.read('~/code')).toBe('1\n');
  });
});

describe.runIf(posix)('a stored result is not reused', () => {
  test('under other variables', () => {
    const project = withStandIns({ test: '[ "$SKIP_DB" ]' });
    expect(project.run(['check'], { env: { SKIP_DB: '1' } }).status).toBe(0);
    expect(project.run(['check']).status).toBe(1);
  });

  test('when a file was edited and put back during its run', () => {
    const types = '[ -f ~/once ] && exec tsc; touch ~/once; echo ok > src/a.ts; tsc; echo BAD_new > src/a.ts';
    const project = withStandIns({ types }, { files: broken });
    expect([project.run(['check']).status, project.run(['check']).status]).toEqual([0, 1]);
  });

  test("when the `outputs` that it built outside its `cwd` are another tree's", () => {
    const project = withStandIns({
      build: { run: 'mkdir -p ../dist && cp a.ts ../dist', cwd: 'src', inputs: ['src/**'], outputs: ['dist/**'] },
      test: { run: 'grep ok dist/a.ts', after: ['build'] },
    });
    project.run(['check']);
    project.write({ 'dist/a.ts': 'stale', 'notes.txt': '' });
    expect(project.run(['check']).status).toBe(0);
  });
});

describe.runIf(posix)('the person is told, and the agent is not sent back,', () => {
  test('when a check fails and then passes on the same files', () => {
    const project = withStandIns({ test: `[ -f ~/once ] || { touch ~/once; ${fails('socket hang up')}; }` });
    expect(project.turn(harmless).followUp).toContain('socket hang up');
    expect(project.stop()).toEqual({ note: expect.stringContaining('"test" is flaky') });
  });

  test('when the network is down', () => {
    const project = withStandIns({ test: 'echo "curl: (6) Could not resolve host: example.com"; exit 6' });
    expect(project.turn(harmless)).toEqual({ note: expect.stringContaining('cannot reach example.com') });
  });

  test('when a check rewrites a tracked file', () => {
    const project = withStandIns({ build: 'echo 2 > sw.js' }, { files: { 'sw.js': '1\n' } });
    expect(project.turn(harmless)).toEqual({ note: expect.stringContaining('sw.js changed while "build" ran') });
  });

  test('when a check timed out before the turn too', () => {
    const project = withStandIns({ test: { run: 'sleep 60', timeout: 1 } });
    project.run(['check']);
    expect(project.turn(harmless)).toEqual({ note: expect.stringContaining('timed out again') });
  });

  test('of 19,000 old errors, whose results do not outgrow their store', () => {
    const tsc = `seq 19000 | sed 's/.*/src\\/old.ts(&,1): error TS2345: Argument & is not assignable./'; exit 2`;
    const project = withStandIns({ types: 'tsc' }, { programs: { tsc } });
    project.run(['check']);
    const [name] = fs.readdirSync(`${project.state}/projects`);
    const earlier = `${project.state}/projects/${name}/results/earlier.json`;
    project.write({ [earlier]: '' });
    fs.truncateSync(earlier, 63 * 2 ** 20);
    fs.utimesSync(earlier, new Date(Date.now() - 300_000), new Date(Date.now() - 300_000));
    expect(project.turn(harmless)).toEqual({ note: expect.stringContaining('19000 problems from before') });
    expect(project.exists(earlier)).toBe(false);
  });
});

test('a test that fakes an outage is no outage', () => {
  const files = {
    'load.js': 'exports.load = (get) => get().catch(() => null);\n',
    'load.test.js': `require('node:test')('offline', () =>
      require('./load').load(() => Promise.reject(new Error('getaddrinfo ENOTFOUND api.example.com'))));\n`,
  };
  const project = withStandIns({ test: 'node --test' }, { files });
  expect(project.turn({ 'load.js': 'exports.load = (get) => get();\n' }).followUp).toContain('offline');
});
