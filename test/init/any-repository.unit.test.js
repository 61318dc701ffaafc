import { describe, expect, it } from 'vitest';
import { checksOf, detect, withScripts } from './detect.js';

describe('any repository', () => {
  const workflow = (...steps) => ({ '.github/workflows/ci.yml': { on: ['pull_request'], jobs: { ci: { steps } } } });

  it('gives each project below the root its folder and its inputs, and passes over examples', async () => {
    const { checks, formatters } = await detect({
      'frontend/package.json': { scripts: { lint: 'eslint .' }, prettier: {}, devDependencies: { prettier: '3' } },
      'frontend/src/api.ts': "import schema from '../../shared/api.json';",
      'shared/api.json': {},
      'backend/pyproject.toml': '[tool.ruff]',
      'backend/uv.lock': '',
      'ruff.toml': '',
      'examples/shop/package.json': { scripts: { lint: 'eslint .' } },
    });
    expect(checks).toMatchObject([
      {
        name: 'frontend:lint',
        run: 'npm run lint',
        cwd: 'frontend',
        inputs: ['frontend/**', 'shared/**', 'ruff.toml'],
      },
      {
        name: 'backend:lint',
        run: 'uv run --frozen ruff check --no-fix',
        cwd: 'backend',
        inputs: ['backend/**', 'ruff.toml'],
      },
    ]);
    expect(formatters).toMatchObject([{ name: 'Prettier', cwd: 'frontend' }]);
  });

  it.each([
    [
      'a Makefile',
      { Makefile: 'lint:\n\tshellcheck a.sh\ntest:\n\tpytest\ndeploy:\n\t./go\n' },
      { lint: 'make lint', test: 'make test' },
    ],
    ['a justfile', { justfile: 'test *args:\n  cargo test {{args}}\n' }, { test: 'just test' }],
    [
      'no chore of a target',
      { Makefile: 'lint:\n\tswagger -o api.json\n\tsed -i s/a/b/ api.json\n\tgo vet .\n' },
      { lint: 'go vet .' },
    ],
    [
      'a member of a uv workspace',
      { 'pyproject.toml': '', 'uv.lock': '', 'api/pyproject.toml': '[tool.ruff]' },
      { 'api:lint': 'uv run --frozen ruff check --no-fix' },
    ],
    ['a Taskfile', { 'Taskfile.yml': { tasks: { lint: { cmds: ['go vet ./...'] } } } }, { lint: 'task lint' }],
    [
      'a target before what is usual',
      { 'go.mod': '', Makefile: 'test:\n\tgo test -tags unit ./...\n' },
      { vet: 'go vet ./...', build: expect.any(String), test: 'make test' },
    ],
    [
      'a target without its fixes and installs',
      { Makefile: 'lint: deps\n\truff check --fix .\n\tblack .\ndeps:\n\tpip install ruff\n' },
      { lint: 'ruff check . --no-fix', format: 'black . --check' },
    ],
    [
      'lefthook',
      { 'lefthook.yml': { 'pre-commit': { commands: { css: { run: 'stylelint --fix {staged_files}' } } } } },
      { lint: 'stylelint .' },
    ],
    [
      'pre-commit',
      {
        '.pre-commit-config.yaml': {
          repos: [{ repo: 'x', hooks: [{ id: 'trailing-whitespace' }, { id: 'black', args: ['-S'] }] }],
        },
      },
      { format: 'black --check -S .' },
    ],
    [
      'what CI runs besides',
      withScripts(
        { test: 'vitest', 'check:i18n': 'node -e 0', 'test:e2e': 'node e2e.js', ship: 'vercel' },
        workflow(
          ...['ci', 'test', 'run check:i18n', 'run test:e2e', 'run ship'].map((words) => ({ run: `npm ${words}` })),
        ),
      ),
      { check: 'npm run check:i18n', test: 'npm run test' },
    ],
    [
      "CI's arguments before the usual ones",
      {
        'pyproject.toml': '[dependency-groups]\ndev = ["mypy", "pytest"]',
        ...workflow({ run: 'mypy shop tests\npytest -x --cov=shop tests/unit' }),
      },
      { types: 'mypy shop tests', test: 'pytest tests/unit --continue-on-collection-errors' },
    ],
    [
      'nothing from a comment or a description',
      { 'pyproject.toml': '[project]\ndescription = "black and mypy"  # pytest\n' },
      {},
    ],
  ])('reads %s', async (_name, files, checks) => {
    expect(await checksOf(files)).toEqual(checks);
  });

  it.each([
    [
      withScripts(
        { fmt: 'prettier -w --config tools/p.json --ignore-path=.gitignore .' },
        {},
        { devDependencies: { prettier: '3' } },
      ),
      { format: 'prettier --write --ignore-unknown --config tools/p.json --ignore-path=.gitignore {file}' },
    ],
    [
      withScripts({}, { '.prettierrc': '' }, { devDependencies: { prettier: '3', 'prettier-plugin-svelte': '3' } }),
      { extensions: expect.arrayContaining(['svelte']) },
    ],
    [
      { 'pyproject.toml': "[tool.black]\nextend-exclude = '''\n/migrations/ # generated\n| _pb2\n'''" },
      { format: 'black --quiet --force-exclude "/migrations/|_pb2" {file}' },
    ],
    [
      {
        'Cargo.toml': '[workspace]',
        'a/Cargo.toml': '[package]\nedition = "2024"',
        'b/Cargo.toml': '[package]\nedition = "2018"',
      },
      { format: 'rustfmt --edition 2024 {file}', exclude: ['b'] },
    ],
  ])("keeps the project's settings in the formatter's rule: %#", async (files, formatter) => {
    expect((await detect(files)).formatters).toMatchObject([formatter]);
  });
});

describe('the ways in which CI runs a check', () => {
  const job = (steps, more) => ({ on: ['push'], jobs: { ci: { steps, ...more } } });
  const github = (...args) => ({ '.github/workflows/ci.yml': job(...args) });
  const run = 'npm run lint:typedoc';
  it.each([
    ['a step', github([{ run }])],
    ['an action that repeats it', github([{ uses: 'nick-fields/retry@v3', with: { command: run } }])],
    [
      'two matrix variables',
      github([{ run: ['tool', 'task'].map((key) => `\${{ matrix.${key} }}`).join(' run ') }], {
        strategy: { matrix: { tool: ['npm'], task: ['lint:typedoc'] } },
      }),
    ],
    ['Forgejo', { '.forgejo/workflows/ci.yml': job([{ run }]) }],
    ['Woodpecker', { '.woodpecker.yml': { steps: [{ commands: [run] }] } }],
    ['Bitbucket', { 'bitbucket-pipelines.yml': { pipelines: { default: [{ step: { script: [run] } }] } } }],
  ])('%s', async (_, files) => {
    const scripts = { lint: 'eslint .', 'lint:typedoc': 'typedoc --emit none' };
    expect(Object.values(await checksOf(withScripts(scripts, files)))).toEqual(['npm run lint', run]);
  });

  it.each([
    ['uv run --python 3.10 --group lint pylint -p src', 'uv run --frozen --group lint pylint -p src'],
    ['uv run -p 3.10 pylint src', 'uv run --frozen pylint src'],
    ['uv run --locked --all-extras pylint src', 'uv run --locked --all-extras pylint src'],
  ])('keeps the environment and the lockfile for %s', async (run, lint) => {
    expect(await checksOf({ 'pyproject.toml': '', 'uv.lock': '', ...github([{ run }]) })).toEqual({ lint });
  });

  it.each([
    ['lint:docs', 'markdownlint docs', true],
    ['typecheck:examples', 'tsc -p examples --noEmit', true],
    ['lint:fixtures', 'ls-lint', true],
    ['lint:commits', 'commitlint --from main', false],
    ['test:integration', 'mocha', true],
    ['test:smoke', 'mocha', false],
    ['build:docs', 'vitepress build', false],
  ])('%s', async (name, script, isTaken) => {
    const checks = await checksOf(withScripts({ [name]: script }, github([{ run: `npm run ${name}` }])));
    expect(Object.values(checks)).toEqual(isTaken ? [`npm run ${name}`] : []);
  });
});
