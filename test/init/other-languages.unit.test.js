import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { checksOf, ci, detect, runsOf, withScripts } from './detect.js';

describe('other languages', () => {
  const pytest = 'pytest --continue-on-collection-errors';
  it.each([
    [
      'Python with uv',
      {
        'pyproject.toml': '[tool.ruff.format]\n[tool.mypy]\nfiles = ["a"]\n[tool.pytest.ini_options]\naddopts = "-x"',
        'test_a.py': '',
        'uv.lock': '',
      },
      {
        lint: 'uv run --frozen ruff check --no-fix',
        format: 'uv run --frozen ruff format --check .',
        types: 'uv run --frozen mypy',
        test: `uv run --frozen ${pytest} --maxfail=0`,
      },
    ],
    [
      'Python with requirements',
      {
        'requirements.txt': '# no ruff',
        'requirements-dev.txt': 'mypy\npytest-cov\nblack',
        'shop/__init__.py': '',
        'test_a.py': '',
      },
      { format: 'black --check .', types: 'mypy shop', test: pytest },
    ],
    [
      'Python with unittest',
      { 'setup.py': '', '.venv/pyvenv.cfg': '', 'tests/test_a.py': 'import unittest' },
      { test: 'python -m unittest discover -s tests' },
    ],
    [
      'a Go workspace',
      { 'go.work': 'go 1.22\nuse (\n\t./api // the server\n\t./cli\n)\n' },
      {
        build: expect.stringMatching(/^go build -o \S+ \.\/api\/\.\.\. \.\/cli\/\.\.\.$/),
        vet: 'go vet ./api/... ./cli/...',
        test: 'go test ./api/... ./cli/...',
      },
    ],
    [
      'Rust, held to what its CI asks',
      { 'Cargo.toml': '[workspace]', '.github/workflows/ci.yml': 'cargo fmt --check\ncargo clippy -- -D warnings' },
      {
        format: 'cargo fmt --all --check',
        lint: 'cargo clippy --all-targets -- -D warnings',
        test: 'cargo test --workspace --no-fail-fast',
      },
    ],
    [
      'two in one project',
      withScripts({ test: 'vitest', check: 'svelte-check' }, { 'Cargo.toml': '[package]' }),
      {
        check: 'npm run check',
        test: 'npm run test',
        'rust-check': 'cargo check --all-targets',
        'rust-test': 'cargo test --no-fail-fast',
      },
    ],
  ])('%s', async (_name, files, checks) => {
    expect(await checksOf(files)).toEqual(checks);
  });
});

it('says which Python tool is not installed', async () => {
  vi.stubEnv('PATH', '');
  onTestFinished(() => vi.unstubAllEnvs());
  expect((await detect({ 'pyproject.toml': '[tool.ruff]' })).notes).toEqual([
    expect.stringMatching(/^ruff is neither/),
  ]);
});

it.each([
  ['Prettier', withScripts({}, { '.prettierrc': '{}' }, { devDependencies: { prettier: '3' } })],
  ['Biome', withScripts({}, { 'biome.json': '{}' }, { devDependencies: { '@biomejs/biome': '2' } })],
  [
    undefined,
    withScripts(
      {},
      { 'biome.json': { formatter: { enabled: false } } },
      { devDependencies: { '@biomejs/biome': '2' } },
    ),
  ],
  [undefined, withScripts({}, {}, { devDependencies: { prettier: '3' } })],
  ['ruff format', { 'pyproject.toml': '[tool.ruff]', '.pre-commit-config.yaml': '- id: ruff-format' }],
  [undefined, { 'pyproject.toml': '[tool.ruff]' }],
  ['gofmt', { 'go.mod': '' }],
])('proposes only a formatter that the project uses: %s', async (name, files) => {
  expect((await detect(files)).formatters[0]?.name).toBe(name);
});

it.each([
  ['driven_by :rack_test', 'spec/system/b_spec.rb'],
  ['driven_by :selenium', 'spec/{system}/**/*_spec.rb'],
])('leaves out the system specs that get a browser after %s', async (helper, pattern) => {
  const checks = await checksOf({
    Gemfile: "gem 'rails'\ngem 'rspec-rails'\n",
    'config/application.rb': '',
    'config/database.yml': 'development:\n  database: shop\ntest:\n  database: shop_test\n',
    'spec/rails_helper.rb': helper,
    'spec/system/a_spec.rb': '',
    'spec/system/b_spec.rb': 'driven_by :headless_chrome',
  });
  expect(checks.test).toContain(`--exclude-pattern "${pattern}"`);
});

describe("Composer's scripts", () => {
  const project = (scripts) => ({
    'composer.json': { 'require-dev': { 'phpunit/phpunit': '^7' }, scripts },
    'tests/ATest.php': '',
  });

  it("runs the tests once, with CI's settings where there are no others", async () => {
    const scripts = { test: 'phpunit tests', 'test-all': 'phpunit -c build/unit.xml' };
    const { runs } = await runsOf({
      ...project(scripts),
      'build/unit.xml': '',
      ...ci('vendor/bin/phpunit -c build/unit.xml'),
    });
    expect(runs).toEqual(['composer run-script test-all']);
  });

  it('names each PHP program that it leaves out', async () => {
    const { notes } = await runsOf({
      ...project({ check: ['phpunit', 'php a.php', 'php b.php'] }),
      ...ci('composer check'),
    });
    expect(notes).toContain('`php a.php`, `php b.php`');
  });
});
