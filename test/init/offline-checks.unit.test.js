// What init takes on a machine that can run a check offline, and which checks it has run that way.
import { describe, expect, test } from 'vitest';
import { ci, detect, withScripts, workflow } from './detect.js';

const shown = ({ run, isolated, offline }) =>
  [run.replace(/^(?:env(?: -u \w+)+ |[A-Z_]+=\S* )+/, ''), isolated && '[isolated]', offline && `[offline: ${offline}]`]
    .filter(Boolean)
    .join(' ');
const chosen = async (files, canRunOffline = true) => (await detect(files, canRunOffline)).checks.map(shown);
const besidePostgres = (...steps) => workflow({ main: { services: { db: { image: 'postgres:17' } }, steps } });

const phpunit = (require) => ({
  'composer.json': { require, 'require-dev': { 'phpunit/phpunit': '11' } },
  'phpunit.xml': '<phpunit/>',
  'src/A.php': '<?php const A = "https://a.dev";',
  'tests/ATest.php': '<?php class ATest { function testA() {} }',
});
const rspec = (gem) => ({
  Gemfile: `gem "rspec"\n${gem}`,
  'lib/a.rb': 'A = "https://a.dev"',
  'spec/a_spec.rb': 'it "a"',
});

describe('tests', () => {
  const app = (tests, more, dependencies = { pg: '8' }) =>
    withScripts(
      { test: 'vitest run' },
      {
        'src/db.js': `import pg from 'pg';\nexport const db = new pg.Pool();`,
        'src/users.js': `import { db } from './db.js';\nexport const find = (id) => (id ? db.query('select 1') : null);`,
        'src/sum.test.js': `test('adds', () => {});`,
        ...tests,
        ...more,
      },
      { dependencies, devDependencies: { vitest: '3' } },
    );
  const users = (code) => ({ 'src/users.test.js': `import { find } from './users.js';\n${code}` });
  const without = 'vitest run --exclude src/users.test.js';

  test.each([
    ['waits for nothing', `test('a', () => expect(find()).toBe(null));`],
    ['waits only for a file', `test('a', async () => {\n  const text = await readFile('a');\n  find(text);\n});`],
    ['has a stand-in', `test('a', async () => {\n  await find(1, fakeDatabase);\n});`],
  ])('that might get to the database stay if they run offline: one that %s', async (_, code) => {
    const files = app(users(code), besidePostgres('npm test'));
    expect(await chosen(files)).toEqual(['npm run test [offline: true]']);
    expect((await chosen(files, false)).join()).not.toContain('npm run test');
  });

  test.each([
    ['does so in one line', `test('a', async () => expect(await find(1)).toBe(1));`],
    ['waits for the program', `test('a', async () => {\n  await find(1);\n});`],
    [
      'mocks something else',
      `import { db } from './db.js';\nvi.mock('./mail.js');\ntest('a', async () => {\n  await db.query('select 1');\n});`,
    ],
  ])('that could not pass offline go: one that %s', async (_, code) => {
    expect(await chosen(app(users(code), besidePostgres('npm test')))).toEqual([`${without} [offline: true]`]);
  });

  test('all go if a set-up file waits for the application, whatever else it replaces', async () => {
    const files = {
      'vitest.config.js': `export default { test: { setupFiles: ['./setup.js'] } };`,
      'setup.js': `import { find } from './src/users.js';\nvi.mock('ioredis');\nbeforeAll(async () => {\n  await find(1);\n});`,
    };
    expect(await chosen(app(files, besidePostgres('npm test')))).toEqual([]);
  });

  test('that are safe as far as can be read run offline where possible, also before their project has a way out', async () => {
    expect(await chosen(app({}, ci('npm test')), false)).toEqual(['npm run test [offline: if-possible]']);
    expect(await chosen(app({ 'src/db.js': '' }, ci('npm test'), {}))).toEqual(['npm run test [offline: if-possible]']);
  });

  test.each([
    [
      'an address',
      { 'requirements.txt': 'pytest\n', 'a.py': 'NODE = "ws://127.0.0.1:9944"', 'test_a.py': 'def test_a(): pass' },
      'if-possible',
    ],
    ['PHPUnit', phpunit({}), 'if-possible'],
    ['Doctrine', { ...phpunit({ 'doctrine/orm': '3' }), ...ci('vendor/bin/phpunit') }, undefined],
    ['RSpec', rspec(''), 'if-possible'],
    ['a gem for PostgreSQL', { ...rspec('gem "pg"'), ...ci('bundle exec rspec') }, undefined],
    [
      'Cargo',
      { 'Cargo.toml': '[package]\nname = "a"', 'src/lib.rs': 'const A: &str = "http://a.dev";' },
      'if-possible',
    ],
  ])('with %s get what suits them', async (_, files, expected) => {
    const { checks } = await detect(files, true);
    expect(checks.filter(({ name }) => name === 'test').map(({ offline }) => offline)).toEqual([expected]);
  });

  test('keep the network if CI shows that one reads from a public address', async () => {
    const reads = {
      'src/feed.test.js': `test('a', async () => {\n  await fetch('https://en.wikipedia.org/a');\n});`,
    };
    expect(await chosen(app(reads, ci('npm test')))).toEqual(['npm run test']);
  });

  test('keep the server on which Django makes their database', async () => {
    const files = {
      'requirements.txt': 'django\npsycopg\npytest\npytest-django\n',
      'tests/test_a.py': 'def test_a():\n    pass\n',
    };
    expect((await detect(files, true)).checks.map(({ offline }) => offline)).toEqual([undefined]);
  });

  test('that have to run offline are no part of a build, which may fetch fonts', async () => {
    const files = app(
      users(`test('a', () => expect(find()).toBe(null));`),
      besidePostgres('npm test', 'npm run build'),
    );
    const { scripts, devDependencies } = files['package.json'];
    Object.assign(scripts, { prebuild: 'if [ -z "$QUICK" ]; then npm test; fi', build: 'vite build' });
    devDependencies.vite = '7';
    expect(await chosen({ ...files, 'index.html': '' })).toEqual(['vite build', 'npm run test [offline: true]']);
  });

  test('that have to run offline can do so in the workflow that init writes', async () => {
    const files = app(users(`test('a', () => expect(find()).toBe(null));`), besidePostgres('npm test'));
    const allows = async (can) => (await detect(files, can)).setup.some(({ run }) => run?.includes('userns=0'));
    expect([await allows(true), await allows(false)]).toEqual([true, false]);
  });
});

describe('a step of CI that cannot be read', () => {
  const loop = 'set -e\nfor file in docs/*.md; do\n  python3 - "$file" < rules.py\ndone\n';
  const project = (step, code = loop, job = ci) => ({
    'scripts/check-docs.sh': code,
    'scripts/docs.sh': code,
    'scripts/update-docs.sh': code,
    'scripts/lint-docs': `#!/usr/bin/env perl\n${code}`,
    'scripts/ask.sh': 'curl -f "$STATUS_PAGE"',
    'docs/a.md': '',
    ...job(step),
  });

  test.each([
    ['bash scripts/check-docs.sh'],
    ['bash scripts/docs.sh --check'],
    [{ name: 'Verify the manual', run: 'bash scripts/docs.sh' }],
    ['./scripts/lint-docs'],
  ])('runs offline in a copy, if it says that it checks: %j', async (step) => {
    const { checks, notes } = await detect(project(step), true);
    expect(checks.map(shown)).toEqual([`${step.run ?? step} [isolated] [offline: true]`]);
    expect(notes.join()).not.toContain('Left out');
  });

  test.each([
    ['check-release-notes.sh', true],
    ['pr_check_names.sh', true],
    ['test-extract-parts.sh', true],
    ['verifyDiscovery.sh', true],
    ['changelog_guard_test.sh', true],
    ['test-setup.sh', false],
    ['lint-fix.sh', false],
    ['check-commits.sh', false],
    ['verify-deployment.sh', false],
  ])('goes by the verb in its name: %s', async (name, isTaken) => {
    expect(await chosen({ [name]: loop, ...ci(`bash ${name}`) })).toHaveLength(Number(isTaken));
  });

  test.each([
    ['cat "$HOME/.config/a"', 'may use your home folder'],
    ['git diff origin/main', 'looks at what a branch or a commit has changed'],
    ['echo "$GITHUB_SHA"', "needs CI's variables"],
  ])('is left out for %s with that reason', async (code, reason) => {
    const { notes } = await detect(project('bash scripts/check-docs.sh', loop + code), true);
    expect(notes.join()).toContain(`Left out CI's \`bash scripts/check-docs.sh\`: it ${reason}`);
  });

  test('is left out with a note on a machine that cannot do that', async () => {
    const { checks, notes } = await detect(project('bash scripts/check-docs.sh'));
    expect(checks).toEqual([]);
    expect(notes.join()).toContain("Left out CI's `bash scripts/check-docs.sh`");
  });

  test.each([
    ['does not say that it checks', 'bash scripts/docs.sh', loop],
    ['is named for a change', { name: 'Check', run: 'bash scripts/update-docs.sh' }, loop],
    ['uses the home folder', undefined, `${loop}cp a "$HOME/.config/a"`],
    ['removes what a variable names', undefined, `${loop}rm -rf "$OUT"`],
    ['ends processes', undefined, `${loop}pkill node`],
    ['downloads', undefined, `${loop}curl -O https://example.com/a`],
    ['starts a file that downloads', undefined, `${loop}bash "$PLACE/ask.sh"`],
    ['migrates', undefined, `${loop}npx prisma migrate deploy`],
    ['needs a program that only CI has', undefined, `${loop}gitleaks detect`],
    ['builds from scratch there', undefined, `${loop}TOOL=target/release/a\n"$TOOL" a`],
    ['has no file of the project to read', { name: 'Check', run: 'npx turbo telemetry check' }, loop],
    ['looks at a branch', undefined, `${loop}git diff origin/main`],
    ['needs a value that only CI has', undefined, `${loop}echo "$GITHUB_SHA"`],
  ])('is left out if it %s', async (_, step, code) => {
    expect(await chosen(project(step ?? 'bash scripts/check-docs.sh', code))).toEqual([]);
  });

  test('is taken if it only loads code that could reach a service, where a bare job runs it', async () => {
    const files = {
      'scripts/schema.py': 'import app.views\nif "--check" in args:\n    raise SystemExit(1)',
      'app/views.py': 'import boto3',
      ...ci('python scripts/schema.py --check'),
    };
    expect(await chosen(files)).toEqual(['python scripts/schema.py --check [isolated] [offline: true]']);
    expect(await chosen(files, false)).toEqual([]);
  });

  test('is no check if its job tries the program out, one call after the other', async () => {
    const smoke = (run) => ({ 'cli.py': 'import sys\nsys.exit(1)', ...ci({ name: 'Smoke test', run }) });
    expect(await chosen(smoke('python cli.py status'))).toHaveLength(1);
    expect(await chosen(smoke('python cli.py demo create\npython cli.py status'))).toEqual([]);
  });

  test.each([
    'R=node; for f in scripts/*.js; do "$R" "$f"; done',
    'while read -r line; do eval "$line"; done < rules',
    `cd "$(dirname "$0")/../.."\nmkdir out\n${loop}`,
  ])('is taken with %s', async (code) =>
    expect(await chosen(project('bash scripts/check-docs.sh', code))).toHaveLength(1),
  );

  test.each([
    ["JSON.parse(readFileSync('steps.json'))", ['node verify.mjs [isolated] [offline: true]'], []],
    ["['npx tsc --noEmit', 'tsc -b']", ['node verify.mjs'], ['node verify.mjs']],
    ["['tsc --noEmit']", ['node verify.mjs [offline: if-possible]'], ['node verify.mjs [offline: if-possible]']],
  ])('runs offline if it is a program that starts the commands in %s', async (list, runs, runsWithout) => {
    const code = `import { execSync } from 'node:child_process';\nfor (const line of ${list}) execSync(line);`;
    const files = { 'verify.mjs': code, ...ci('node verify.mjs') };
    expect([await chosen(files), await chosen(files, false)]).toEqual([runs, runsWithout]);
  });

  test('is no plain check if it hands a browser or a migration to a helper, behind a label', async () => {
    const runner = (words) => ({
      'scripts/test.mjs': `import { run } from './run.mjs';\nawait run('unit', ['vitest', 'run']);\nif (all) await run('more', ${words});`,
      'scripts/run.mjs': `import { spawnSync } from 'node:child_process';\nexport const run = (_, [first, ...rest]) => spawnSync(first, rest);`,
      ...workflow({ unit: ['npm test'], smoke: ['npx playwright install', 'npm test -- --e2e'] }),
    });
    for (const words of ["['npx', 'playwright', 'test']", "['npx', 'prisma', 'migrate', 'deploy']"]) {
      const runs = await chosen(withScripts({ test: 'node scripts/test.mjs' }, runner(words)), false);
      expect(runs).toEqual(['vitest run [offline: if-possible]']);
    }
  });

  test("gives the checks that it lists as a package manager's arguments", async () => {
    const code = `import { spawnSync } from 'node:child_process';
      for (const args of [['exec', '--', 'eslint', '--quiet'], ['install']]) spawnSync(npm, args);`;
    const files = { 'all.mjs': code, ...ci('node all.mjs') };
    expect(await chosen(withScripts({}, files), false)).toEqual(['eslint --quiet']);
  });

  test('is named if it is refused as a part of a target', async () => {
    const files = {
      Makefile: 'gate:\n\truff check .\n\tpython verify_a.py\n',
      'verify_a.py': 'import playwright',
      ...ci('make gate'),
    };
    expect((await detect(files, true)).notes.join()).toContain('`python verify_a.py`: it drives a browser');
  });

  test('is taken by the name of its script, whatever its file is called', async () => {
    const scripts = { 'check:notes': 'sh scripts/release-notes.sh' };
    const files = withScripts(scripts, { 'scripts/release-notes.sh': loop, ...ci('npm run check:notes') });
    expect(await chosen(files)).toEqual(['npm run check:notes [isolated] [offline: true]']);
  });

  test('is taken from a job with a server only if it names none', async () => {
    const from = (code) => chosen(project('bash scripts/check-docs.sh', code, besidePostgres));
    expect(await from(loop)).toHaveLength(1);
    expect(await from(`${loop}test -n "$DATABASE_URL"`)).toEqual([]);
  });

  test('is taken out of a script whose other steps are checks already', async () => {
    const files = withScripts(
      { lint: 'eslint .', docs: 'sh scripts/docs.sh', check: 'npm run lint && npm run docs' },
      { ...project('npm run check'), 'eslint.config.js': '' },
      { devDependencies: { eslint: '9' } },
    );
    expect(await chosen(files)).toEqual(['npm run lint', 'npm run docs [isolated] [offline: true]']);
  });
});

test.each([
  ['execSync(`lsof -ti:${port} | xargs kill -9`)', false],
  ["execSync('pkill -f vite')", false],
  ["spawnSync('fuser', ['-k', '3000/tcp'])", false],
  ["expect(execSync('node a.js')).toContain('pkill node')", true],
  ["spawn('node', ['a.js']).kill()", true],
])('running offline does not protect a dev server from a test with %s', async (code, stays) => {
  const files = {
    'a.test.js': `import { execSync } from 'node:child_process';\ntest('a', () => {\n  ${code};\n});`,
    'b.test.js': `test('b', () => {});`,
    ...ci('npm test'),
  };
  const runs = await chosen(withScripts({ test: 'vitest run' }, files, { devDependencies: { vitest: '3' } }));
  expect(runs.join().includes('--exclude a.test.js')).toBe(!stays);
});

describe('what would use an account or a server of the person', () => {
  test('is left out: a dry run of a deployment', async () => {
    const files = withScripts({}, ci('npx firebase deploy --dry-run'), { devDependencies: { firebase: '11' } });
    expect(await chosen(files)).toEqual([]);
  });

  test.each([
    ['new SentryPlugin({ org: "a" })', []],
    ['new SentryPlugin({ dryRun: true })', ['npm run build']],
    ['new OtherPlugin()', ['npm run build']],
  ])('is left out: a build with %s in settings that the command names', async (plugin, runs) => {
    const files = { 'client/webpack.config.js': `module.exports = { plugins: [${plugin}] };`, '.gitignore': 'dist\n' };
    const scripts = { build: 'webpack --config client/webpack.config.js' };
    expect(await chosen(withScripts(scripts, files, { devDependencies: { webpack: '5' } }))).toEqual(runs);
  });

  test.each([
    ['False', true],
    ['True', false],
  ])("is left out: a Django test that sends tasks to Celery's broker, with eager tasks %s", async (isEager, goes) => {
    const files = {
      'requirements.txt': 'django\npsycopg\ncelery\npytest\npytest-django\n',
      'pytest.ini': '[pytest]\nDJANGO_SETTINGS_MODULE = app.settings\n',
      'app/settings.py': `CELERY_BROKER_URL = "redis://localhost:6379/0"\nCELERY_TASK_ALWAYS_EAGER = ${isEager}\n`,
      'tests/test_a.py': 'def test_a():\n    pass\n',
      'tests/test_task.py': 'from app.tasks import send\ndef test_b():\n    send.delay()\n',
    };
    expect((await chosen(files)).join().includes('--ignore=tests/test_task.py')).toBe(goes);
  });
});

test.each(['node scripts/check-links.mjs', 'node scripts/check-coverage.mjs', 'go run ./tools/headers -check'])(
  "a check of the project's own that is not taken is named: %s",
  async (step) => {
    const code = 'await fetch(address);\nprocess.exit(1);';
    const files = { 'scripts/check-links.mjs': code, 'scripts/check-coverage.mjs': code, 'tools/headers/main.go': '' };
    expect((await detect({ ...files, ...ci(step) })).notes.join()).toContain(`Left out CI's \`${step}\``);
  },
);

test("a Go program of the project's own that checks runs offline in a copy", async () => {
  const step = 'go run ./tools/licenses -check';
  expect(await chosen({ 'tools/licenses/main.go': 'package main', ...ci(step) })).toEqual([
    `${step} [isolated] [offline: true]`,
  ]);
});

describe('what could not pass', () => {
  const pytest = { 'requirements.txt': 'pytest\nasyncpg\n', 'tests/test_a.py': 'def test_a():\n    pass\n' };

  test('goes: a test that is marked as needing the database that CI gives it', async () => {
    const marked = 'import pytest\nfrom unittest import mock\n@pytest.mark.database\ndef test_b(user):\n    pass\n';
    const runs = await chosen({ ...pytest, 'tests/test_b.py': marked, ...besidePostgres('pytest') });
    expect(runs.join()).toContain('--ignore=tests/test_b.py');
  });

  test('goes: tests in a folder that only their job makes', async () => {
    expect((await chosen({ ...pytest, ...ci('pytest /tmp/made/tests') })).join()).toMatch(/^pytest(?!.*tmp)/);
  });

  test.each([
    [{}, 0],
    [{ knip: '5' }, 1],
  ])('goes: an unread program that starts npx knip, given the dependencies %j', async (devDependencies, count) => {
    const code = `import { execSync } from 'node:child_process';\nconst stages = ['npx knip', 'diff'];\nexecSync(stages[0]);`;
    const runs = await chosen(withScripts({}, { 'verify.mjs': code, ...ci('node verify.mjs') }, { devDependencies }));
    expect(runs.filter((run) => run.includes('verify.mjs'))).toHaveLength(count);
  });
});

test("uv's own flags before `run` hide no check", async () => {
  const files = { 'scripts/check_a.py': 'raise SystemExit(1)', ...ci('uv --no-config run python scripts/check_a.py') };
  expect((await chosen(files)).join()).toContain('python scripts/check_a.py');
});

test.each([
  ['next', {}, ' [offline: if-possible]'],
  ['next', ci('npm test'), ''],
  ['vite', ci('npm test'), ' [offline: if-possible]'],
])(
  'tests behind %s keep the network only if it may fetch fonts and a bare job runs them: %j',
  async (bundler, workflows, keys) => {
    const files = {
      'turbo.json': { tasks: { build: {}, test: { dependsOn: ['build'] } } },
      'apps/a/package.json': { name: 'a', scripts: { build: `${bundler} build`, test: 'vitest run' } },
      'apps/a/a.test.js': "const api = 'https://api.shop.dev';",
      ...workflows,
    };
    const manifest = { workspaces: ['apps/*'], devDependencies: { turbo: '2', vite: '7', next: '15', vitest: '3' } };
    const runs = await chosen(withScripts({ test: 'turbo run test' }, files, manifest));
    expect(runs.at(-1)).toBe(`npm run test -- --continue${keys}`);
  },
);

test.each([
  ['node tools/tripwire.mjs --mode fail', true],
  ['npm run forge -- types', true],
  ['node tools/setup.mjs', false],
])('a harmless step of CI with a name that says nothing is named: %s', async (step, isNamed) => {
  const files = { 'tools/tripwire.mjs': 'await import(process.argv[3]);', 'tools/setup.mjs': '', ...ci(step) };
  const { notes } = await detect(withScripts({ forge: 'smith' }, files));
  expect(notes.join().includes(step)).toBe(isNamed);
});

test("a program that is CI's test suite runs offline where possible", async () => {
  const files = { 'run-tests.mjs': "import './a.js';\nprocess.exit(failed);", ...ci('node run-tests.mjs') };
  expect(await chosen(files)).toEqual(['node run-tests.mjs [offline: if-possible]']);
});

test.each(['make check-pins', 'shop config validate'])('a check of CI that is not taken is named: %s', async (step) => {
  const files = { Makefile: 'check-pins:\n\tgrep -c pin go.txt\n', ...ci(step) };
  expect((await detect(files)).notes.join()).toContain(`Left out CI's \`${step}\``);
});

test("tests behind a framework's command that builds nothing run offline", async () => {
  const files = { 'a.test.js': '', ...ci('npm test') };
  const manifest = { devDependencies: { astro: '5', vitest: '3' } };
  const runs = await chosen(withScripts({ test: 'astro sync && vitest run' }, files, manifest));
  expect(runs).toEqual(['npm run test [offline: if-possible]']);
});
