// Programs that init does not know, and commands that CI's shell completes.
import { describe, expect, test } from 'vitest';
import { checksOf, ci, detect, runsOf, withScripts } from './detect.js';

test.each([
  ['kiln build --entry src', { '@shop/kiln': 'workspace:*' }, ['npm run build [isolated]']],
  ['vite build && kiln injectManifest', { vite: '7', 'kiln-cli': '1' }, ['npm run build [isolated]']],
  ['kiln bundle api.yaml', { '@kiln/cli': '1' }, ['npm run build [isolated]']],
  ['kiln build', {}, []],
  ['kiln build:deploy', { kiln: '1' }, []],
  ['kiln build --upload', { kiln: '1' }, []],
  ['kiln ship', { kiln: '1' }, []],
])("CI's build with a dependency that is not known runs in a copy: %s, %j", async (build, devDependencies, runs) => {
  expect((await runsOf(withScripts({ build }, ci('npm run build'), { devDependencies }))).runs).toEqual(runs);
});

test('no check keeps the placeholder of xargs', async () => {
  const files = {
    'Cargo.toml': '[package]\nname = "a"',
    'src/lib.rs': '',
    ...ci('cargo check', `cargo metadata | awk '{print $1}' | xargs -I {} cargo check -p {} --no-default-features`),
  };
  const { runs } = await runsOf(files);
  expect(runs.join()).toContain('cargo check');
  expect(runs.filter((run) => /^cargo check.*\{\}/.test(run))).toEqual([]);
});

test('a hook that runs its tool in a container is given its files like the plain one', async () => {
  const hooks = (id) => ({
    '.pre-commit-config.yaml': `repos:\n  - repo: https://example.com/hooks\n    hooks:\n      - id: ${id}\n        args: [--ignore, DL1]`,
    Dockerfile: 'FROM scratch',
    ...ci('pre-commit run --all-files'),
  });
  const plain = await checksOf(hooks('hadolint'));
  expect(Object.values(plain)).toEqual([expect.stringMatching(/^hadolint --ignore DL1 \S/)]);
  expect(await checksOf(hooks('hadolint-docker'))).toEqual(plain);
});

test.each([
  ['_frontend', ['npm run lint']],
  ['_old', []],
])('the folder %s gets %j', async (folder, runs) => {
  const files = { [`${folder}/package.json`]: { scripts: { lint: 'eslint .' } }, [`${folder}/eslint.config.js`]: '' };
  expect((await runsOf(files)).runs).toEqual(runs);
});

test("a runner that starts one of the project's own dependencies through npx runs offline", async () => {
  const code = (tool) =>
    `import { execSync } from 'node:child_process';\nconst run = (line) => execSync(line);\nrun('npx ${tool} run');`;
  const files = { 'tests.mjs': code('vitest'), ...ci('npm test') };
  const { checks } = await detect(withScripts({ test: 'node tests.mjs' }, files, { devDependencies: { vitest: '3' } }));
  expect(checks).toMatchObject([{ run: 'npm run test', offline: 'if-possible' }]);
});

test.each([
  [{}, ['generate']],
  [{ prepare: 'svelte-kit sync' }, []],
])(
  "SvelteKit's linter and tests wait for its generated settings, unless installing makes them: %j",
  async (more, after) => {
    const scripts = { lint: 'eslint .', check: 'svelte-kit sync && svelte-check', test: 'vitest run', ...more };
    const devDependencies = { '@sveltejs/kit': '2', 'svelte-check': '4', eslint: '9', vitest: '3' };
    const { checks } = await detect(withScripts(scripts, { 'eslint.config.js': '' }, { devDependencies }));
    expect(checks.filter(({ name }) => name === 'lint' || name === 'test')).toMatchObject([{ after }, { after }]);
  },
);

test.each([
  ['sass', true, [{ run: 'npm run build', isolated: true, offline: true }]],
  ['sass', false, []],
  ['karma', true, []],
])(
  "CI's build with Grunt and %s runs offline and in a copy, if the machine can: %s",
  async (plugin, canRunOffline, checks) => {
    const files = { 'Gruntfile.js': `grunt.loadNpmTasks('grunt-${plugin}');`, ...ci('npm run build') };
    const project = withScripts({ build: 'grunt build' }, files, { devDependencies: { grunt: '1' } });
    expect((await detect(project, canRunOffline)).checks).toMatchObject(checks);
  },
);

test.each([
  ['pg_ctl start > $@', 'ruff check --no-fix .'],
  ['cp local.example $@', 'make lint'],
])('the rule for a file that a Makefile includes counts for every target: %s', async (recipe, run) => {
  const Makefile = `include local.mk\n.PHONY: lint\nlocal.mk:\n\t${recipe}\nlint:\n\truff check --no-fix .\n`;
  expect((await runsOf({ Makefile, 'pyproject.toml': '[tool.ruff]', 'a.py': '' })).runs).toEqual([run]);
});

describe('a run across a workspace', () => {
  const workspace = (scripts, a, b) => ({
    ...withScripts(scripts, {}, { workspaces: ['packages/*'] }),
    'packages/a/package.json': { name: 'a', scripts: a, devDependencies: { vite: '7', vitest: '3' } },
    'packages/b/package.json': { name: 'b', scripts: b },
    'packages/c/package.json': { name: 'c', scripts: a, devDependencies: { vite: '7', vitest: '3' } },
  });
  const others = '--workspace=packages/a --workspace=packages/c --if-present';

  test("goes without the package that has npm's placeholder", async () => {
    const placeholder = { test: 'echo "Error: no test specified" && exit 1' };
    const { runs } = await runsOf(workspace({ test: 'npm test --workspaces' }, { test: 'vitest run' }, placeholder));
    expect(runs).toEqual([`npm run test ${others}`]);
  });

  test('still builds the other packages where one has a step that is not known', async () => {
    const files = workspace({ build: 'npm run build --workspaces' }, { build: 'vite build' }, { build: 'kiln fire' });
    expect((await runsOf(files)).runs).toEqual([`npm run build ${others}`]);
  });
});

test("a hook's own program is given the files that the hook chooses", async () => {
  const hook = '{ id: names, entry: python check_names.py, language: system, files: "[.]yaml$" }';
  const files = {
    '.pre-commit-config.yaml': `repos: [{ repo: local, hooks: [${hook}] }]`,
    'check_names.py': 'import sys\nsys.exit(1 if any("_" in name for name in sys.argv[1:]) else 0)',
    'a.yaml': '',
  };
  expect((await runsOf(files)).runs).toEqual(['python check_names.py {files}']);
});

test('two rules that ask for opposite orders make no cycle', async () => {
  const scripts = {
    'build:tokens': 'style-dictionary build',
    build: 'prisma generate && pnpm build:tokens && tsc --noEmit && next build',
    'notes:smoke': 'node scripts/notes-smoke.mjs',
  };
  const files = {
    'scripts/notes-smoke.mjs': 'if (failed) process.exit(1);',
    'prisma/schema.prisma': '',
    'app/page.tsx': '',
    'tsconfig.json': '{}',
    'pnpm-lock.yaml': '',
    ...ci('pnpm build', 'pnpm notes:smoke'),
  };
  const devDependencies = { next: '16', prisma: '6', 'style-dictionary': '4', typescript: '5' };
  // It also parses the config, which a cycle would spoil.
  const { checks } = await detect(withScripts(scripts, files, { devDependencies }));
  expect(checks.map(({ run }) => run)).toContain('pnpm notes:smoke');
});

test('mise installs nothing for a check', async () => {
  const files = { 'Cargo.toml': '[package]\nname = "a"', 'src/lib.rs': '', ...ci('mise x -- cargo doc --no-deps') };
  expect((await runsOf(files)).runs).toContain('MISE_AUTO_INSTALL=false mise x -- cargo doc --no-deps');
});

test.each([
  ["gem 'coveralls_reborn'", 'env -u CI bundle exec rspec'],
  ["# gem 'coveralls'", 'bundle exec rspec'],
])("Ruby's tests upload no coverage: %s", async (line, run) => {
  const files = { Gemfile: `gem 'rspec'\n${line}\n`, 'spec/a_spec.rb': "describe('a') { }" };
  expect((await runsOf(files)).runs).toEqual([run]);
});

test('a suite for which CI installs a browser goes whole, also where some of its tests go for another reason', async () => {
  const files = {
    'a.test.js': "import 'testcontainers';",
    'b.test.js': "import { open } from 'viewer';",
    ...ci('npx playwright install chromium', 'npm test'),
  };
  const { runs, notes } = await runsOf(
    withScripts({ test: 'vitest run' }, files, { devDependencies: { vitest: '3' } }),
  );
  expect([runs, notes]).toEqual([[], expect.stringContaining('gets a browser in CI')]);
});
