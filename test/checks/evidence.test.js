// What may excuse a failure, and what a run on the earlier code must leave alone.
import { describe, expect, test } from 'vitest';
import { posix } from '../support/gated.js';
import { fails, findsBad, withStandIns } from '../support/stand-ins.js';

const old = { 'src/old.ts': 'BAD_old\n' };
const broken = { 'src/a.ts': 'BAD_new\n' };
const harmless = { 'src/a.ts': 'fine\n' };

describe.runIf(posix)('a copy that would see the change excuses nothing', () => {
  const client = 'node_modules/.prisma/client/index.d.ts';
  test.each([
    ['a generated client', { [client]: 'email' }, { [client]: 'mail', ...harmless }, client],
    [
      'a file edited among the packages',
      { 'node_modules/dep/a.js': 'email' },
      { 'node_modules/dep/a.js': '', ...harmless },
      'node_modules/dep/a.js',
    ],
    [
      'a dependency in a subfolder',
      { 'web/node_modules/dep/a.js': 'email', 'web/node_modules/.package-lock.json': '1' },
      { 'web/node_modules/dep/a.js': '', 'web/node_modules/.package-lock.json': '22' },
      'web/node_modules/dep/a.js',
    ],
    ['an ignored file', { 'api.local.json': 'email' }, { 'api.local.json': '', ...harmless }, 'api.local.json'],
  ])('%s', (_, ignored, change, file) => {
    const programs = { unit: `grep -qs email ${file} || ${fails('no email')}` };
    const project = withStandIns({ test: 'unit' }, { files: { 'web/package.json': {} }, ignored, programs });
    expect(project.turn(change).followUp).toMatch(/may be older[\s\S]*no email/);
  });

  test('a container, even when a program starts it out of sight', () => {
    const programs = { unit: 'docker run', docker: `echo run >> ~/runs; cd ~/app && ${findsBad()}` };
    const project = withStandIns({ test: 'unit' }, { programs });
    expect(project.turn(broken).followUp).toMatch(/it runs docker[\s\S]*BAD_new/);
    expect(project.read('~/runs')).toBe('run\n');
  });

  test('an editable install outside the project, with an import hook that is not known', () => {
    const project = withStandIns({ test: 'pytest' }, { programs: { pytest: findsBad('~/app/src') } });
    project.write({ '~/env/lib/python3.12/site-packages/_shop_editable_loader.py': `hook('${project.root}')` });
    project.env.VIRTUAL_ENV = project.path('~/env');
    expect(project.turn(broken).followUp).toMatch(/editable install[\s\S]*BAD_new/);
  });
});

describe.runIf(posix)('the run on the earlier code', () => {
  test('writes to neither installed packages nor the virtual environment', () => {
    const ignored = { 'node_modules/dep/where': '', '.venv/shop.pth': '' };
    const programs = { unit: `pwd | tee node_modules/dep/where > .venv/shop.pth; ${findsBad()}` };
    const project = withStandIns({ test: 'unit' }, { files: old, ignored, programs });
    expect(project.turn(harmless)).toEqual({ note: expect.stringContaining('from before this change') });
    for (const file of Object.keys(ignored)) expect(project.read(file)).toBe(`${project.root}\n`);
  });

  test('is left out where .env names a database: the failure is sent once, as perhaps older', () => {
    const programs = { unit: `cat src/a.ts > ~/db; ${findsBad()}` };
    const project = withStandIns({ test: 'unit' }, { files: old, programs, ignored: { '.env': 'DB=dev.db\n' } });
    expect(project.turn(harmless).followUp).toMatch(/may be older.*\.env could lead/);
    expect(project.read('~/db')).toBe('fine\n');
    expect(project.stop().followUp).toBeUndefined();
    expect(project.turn({ 'src/a.ts': 'finer\n' }).followUp).toBeUndefined();
  });

  test('finds a HEAD, and `why` says what was compared and what that cost', () => {
    const project = withStandIns({ test: 'git rev-parse HEAD > /dev/null && tsc' }, { files: old });
    expect(project.turn(harmless).followUp).toBeUndefined();
    const why = () => project.run(['why']).stdout.replace(/\s+/g, ' ');
    expect(why()).toMatch(/Compared with a run in a copy of the state at the start of the turn\. That took \d/);
    project.turn(broken);
    expect(why()).toMatch(/Compared with a run in the working tree.*That cost no run\./);
  });
});

describe.runIf(posix)('a chain that stops at an old error', () => {
  const vite = `[ "$2" ] && ${fails('unknown option')}; [ -f src/a.css ] || ${fails('no a.css')}; mkdir -p dist; cp src/a.ts dist`;
  const manifest = (build) => ({ 'package.json': { scripts: { build } } });
  const chained = (checks, more) =>
    withStandIns(
      { build: 'npm run build', ...checks },
      { files: { ...old, ...manifest('tsc -b && vite build'), 'src/a.css': '' }, programs: { vite }, ...more },
    );

  test('has its later steps judged, and its first ones compared even where .env keeps the rest from a copy', () => {
    const project = chained({}, { ignored: { '.env': 'API_URL=http://localhost:3000\n' } });
    project.prompt();
    project.remove('src/a.css');
    const { followUp } = project.stop();
    expect(followUp).toMatch(/build, after tsc[\s\S]*no a\.css/);
    expect(followUp).not.toContain('BAD_old');
  });

  test('does not excuse a later step that the turn rewrote', () => {
    expect(chained().turn(manifest('tsc -b && vite build --wrong')).followUp).toContain('unknown option');
  });

  test('still builds for the checks after it, also when its output is gone', () => {
    const project = chained({
      build: { run: 'tsc && vite', inputs: ['src/**'] },
      test: { run: 'cat dist/a.ts', after: ['build'] },
    });
    expect(project.turn(harmless).note).not.toContain('"test"');
    project.remove('dist');
    expect(project.turn({ 'notes.txt': '' })).toEqual({});
    expect(project.read('dist/a.ts')).toBe('fine\n');
  });

  test('in a script file is told as unchecked, on Cursor too, and what lacks its output is not sent', () => {
    const checks = { build: 'sh build.sh', test: { run: 'cat dist/a.ts', after: ['build'] } };
    const files = { ...old, 'build.sh': 'set -e\ntsc\nvite build\n' };
    const project = withStandIns(checks, { files, programs: { vite }, ignored: { 'dist/a.ts': '' }, host: 'cursor' });
    project.prompt();
    project.write(harmless);
    project.remove('dist');
    expect(project.stop().followUp).toBeUndefined();
    expect(project.prompt().context).toMatch(/later steps did not run[\s\S]*may not have seen a build/);
  });
});

test.runIf(posix)('without evidence, what the last run showed is old after an edit by the person', () => {
  const project = withStandIns(
    { test: 'unit' },
    { files: old, programs: { unit: findsBad() }, ignored: { '.env': 'API_KEY=x\n' } },
  );
  project.run(['check']);
  project.write({ 'src/mine.ts': 'ok\n' });
  const { followUp } = project.turn(broken);
  expect(followUp).toContain('BAD_new');
  expect(followUp).not.toContain('BAD_old');
});

test.runIf(posix)('without evidence, a failure that was taken back and is made again is not old', () => {
  const project = withStandIns(
    { test: 'unit' },
    { files: old, programs: { unit: findsBad() }, ignored: { '.env': 'API_KEY=x\n' } },
  );
  project.write(broken);
  project.run(['check']);
  project.git('stash', '--include-untracked');
  expect(project.turn(broken).followUp).toContain('BAD_new');
});

test.runIf(posix)('a failure behind the one at which the tool gave up may be older', () => {
  const programs = { unit: `{ ${findsBad()}; } | head -1 | grep . && exit 1; exit 0` };
  const project = withStandIns({ test: 'unit --bail' }, { files: { ...old, 'src/older.ts': 'BAD_older\n' }, programs });
  project.run(['check']);
  const [first] = /src\/old(?:er)?\.ts/.exec(project.run(['check']).stdout);
  expect(project.turn({ [first]: 'ok\n' }).followUp).toContain('may be older');
});

describe.runIf(posix)('a module that git ignores and that is missing', () => {
  const missing = "src/a.ts(1,1): error TS2307: Cannot find module './generated/client'.";
  const programs = {
    tsc: `[ -f src/generated/client.ts ] || { echo "${missing}"; exit 2; }`,
    prisma: fails('no engine'),
  };
  const files = { '.gitignore': 'node_modules\ndist\nsrc/generated\n', 'src/a.ts': 'import\n' };
  const change = { 'src/b.ts': 'fine\n', 'dist/a.js': 'built' };

  test('is not sent when its generator fails for an old reason', () => {
    const checks = { generate: 'prisma generate', types: { run: 'tsc --noEmit', after: ['generate'] } };
    expect(withStandIns(checks, { files, programs }).turn(change).followUp).toBeUndefined();
  });

  test('is named as what the copy lacks, since the turn may have deleted it', () => {
    const project = withStandIns({ types: 'tsc --noEmit' }, { files, programs });
    expect(project.turn(change).followUp).toContain('the earlier code lacks src/generated/client.');
  });
});

test.runIf(posix)("a tool's own cache beside the packages leaves the copy faithful", () => {
  const cache = 'node_modules/.tool-store';
  const programs = { unit: `mkdir -p ${cache}; touch ${cache}/CACHEDIR.TAG ${cache}/entry; ${findsBad()}` };
  const project = withStandIns({ test: 'unit' }, { files: old, ignored: { 'node_modules/dep/a.js': '' }, programs });
  expect(project.turn(harmless).followUp).toBeUndefined();
});

test.runIf(posix)("a failure in one of a runner's projects is put in that project's file", () => {
  const files = {
    'test/x.test.js': 'top\n',
    'packages/a/test/x.test.js': 'first\n',
    'packages/b/test/x.test.js': 'second\n',
  };
  const output = [
    ' RUN  v5.0.0 /app',
    '⎯⎯ Failed Tests 1 ⎯⎯',
    ' FAIL  |b| test/x.test.js > adds',
    'Error: no',
    ' ❯ test/x.test.js:1:1',
    '⎯⎯[1/1]⎯',
    '      Tests  1 failed (1)',
  ];
  const programs = { unit: `grep -qs BAD src/a.ts || exit 0; printf '%s\\n' '${output.join("' '")}'; exit 1` };
  const { followUp } = withStandIns({ test: 'unit' }, { files, programs }).turn(broken);
  expect(followUp).toMatch(/packages\/b\/test\/x\.test\.js[\s\S]*second/);
});
