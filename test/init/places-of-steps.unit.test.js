import { describe, expect, it } from 'vitest';
import { ci, detect, runsOf, withScripts, workflow } from './detect.js';

const table = (rows) =>
  it.each(rows)('%s', async (_, files, ...runs) => expect((await runsOf(files)).runs).toEqual(runs));

describe("Composer's tools", () => {
  const composer = (name, config) => ({ 'composer.json': { 'require-dev': { [name]: '^10' }, config } });
  const phpstan = { ...composer('phpstan/phpstan', { 'bin-dir': 'bin/' }), 'phpstan.neon': 'paths: [src]' };
  const afterWarmup = (env) => ci(`bin/console cache:warmup -e ${env}`, 'bin/phpstan analyse -c ci.neon');
  const symfony = { ...phpstan, 'bin/console': '#!/usr/bin/env php', 'ci.neon': '' };
  const analyse = 'bin/phpstan analyse -c ci.neon';
  const phpunit = { ...composer('phpunit/phpunit'), 'phpunit.xml': '<phpunit cacheResult="false"/>' };
  table([
    ['lie in its bin-dir', phpstan, 'php bin/phpstan analyse --no-progress'],
    ["get the tests' container", { ...symfony, ...afterWarmup('test') }, 'bin/console cache:warmup -e test', analyse],
    ['get no other container', { ...symfony, ...afterWarmup('prod') }, analyse],
    [
      'skip coverage as in CI',
      { ...phpunit, ...ci('vendor/bin/phpunit --no-coverage') },
      'php vendor/bin/phpunit --no-coverage',
    ],
  ]);
});

describe('a Gradle build', () => {
  const gradle = (code) => ({
    gradlew: '',
    'build.gradle.kts': 'plugins {\n  id("com.android.application") apply false\n}',
    'app/build.gradle.kts': code,
    ...ci('./gradlew assemble lint test'),
  });
  const run = (tasks) => `sh gradlew ${tasks} --continue --console=plain`;
  table([
    ['is not for Android by a plug-in that it does not apply', gradle('tasks.register("lint") {}'), run('check lint')],
    ['is for Android by a module', gradle('android {\n}'), run('lint assembleDebug test')],
  ]);
});

describe('a command in a service of Compose', () => {
  const app = (folder) => ({ [`${folder}/tox.ini`]: '', [`${folder}/shop/a.py`]: '' });
  const inService = (command) => ci(`docker compose -f ci.yml run --rm -e A=1 api ${command}`);
  it('is taken in the folder that it fits', async () => {
    const { checks } = await detect({ ...app('app'), 'other/tox.ini': '', ...inService('flake8 shop') });
    expect(checks.map(({ run, cwd }) => [run, cwd])).toEqual([['flake8 shop', 'app']]);
  });
  it.each([
    ['pytest -n 4', app('app')],
    ['flake8 /srv/shop', app('app')],
    ['flake8 shop', { ...app('a'), ...app('b') }],
  ])('gets a note: %s', async (command, files) => {
    const { runs, notes } = await runsOf({ ...files, ...inService(command) });
    expect(runs).toEqual([]);
    expect(notes).toContain(`\`${command}\`: it runs in a container`);
  });
});

describe('a step around a deployment', () => {
  const probe = 'node scripts/verify.js';
  const site = (jobs) => withScripts({}, { 'scripts/verify.js': 'if (!ok) process.exit(1);', ...workflow(jobs) });
  const waiting = (needs, ...steps) => ({ needs, steps });
  table([
    ['is no check after the job', site({ deploy: [], tell: waiting('deploy'), last: waiting(['tell'], probe) })],
    ['is no check after the step', site({ main: ['npx wrangler pages deploy dist', probe] })],
    ['is one before the step', site({ main: [probe, 'npx wrangler deploy'] }), probe],
    ['is one after a trial', site({ main: ['npx firebase deploy --dry-run', probe] }), probe],
    ['is no check after a script', site({ main: ['bash ops/deploy.sh live', probe] })],
    ['is one after a look at that script', site({ main: ['chmod +x ops/deploy.sh', probe] }), probe],
    ['is one after a gate', site({ 'pre-deploy': [], last: waiting('pre-deploy', probe) }), probe],
  ]);
});

describe('what CI starts through something else', () => {
  const hooks = [{ id: 'djlint-reformat-django' }, { id: 'djlint-django' }];
  table([
    [
      "has djlint's formatting beside its linting",
      {
        '.pre-commit-config.yaml': JSON.stringify({ repos: [{ repo: 'djlint', hooks }] }),
        'requirements.txt': 'djlint',
        'pages/a.html': '',
        ...ci('pre-commit run --all-files'),
      },
      'djlint --profile=django {files}',
      'djlint --check --profile=django {files}',
    ],
    [
      'has the checks of a shell file that looks for its Python',
      {
        'all.sh':
          'set -e\nif [ -x .venv/bin/python ]; then\n  PY=.venv/bin/python\nelse\n  PY=python3\nfi\n"$PY" check_rules.py\nother scan',
        'check_rules.py': 'import sys\nsys.exit(1)',
        ...ci('bash all.sh'),
      },
      'python3 check_rules.py',
    ],
  ]);
  it.each([
    [{ uses: 'some/react-doctor@v2' }, 'some/react-doctor'],
    ['cargo run -p xtask -- check', '`cargo run -p xtask -- check`'],
  ])('gets a note: %j', async (step, words) => {
    expect((await runsOf({ 'Cargo.toml': '[workspace]', ...ci(step) })).notes).toContain(words);
  });
});
