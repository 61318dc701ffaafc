import { describe, expect, it } from 'vitest';
import { ci, detect, workflow } from './detect.js';

/** The checks whose commands match, each with its folder, and marked if it runs only offline. */
async function runsLike(pattern, files, canRunOffline = true) {
  const { checks } = await detect(files, canRunOffline);
  return checks
    .filter(({ run }) => pattern.test(run))
    .map(
      ({ run, cwd = '.', offline }) => `${cwd === '.' ? '' : `${cwd}: `}${run}${offline === true ? ' [offline]' : ''}`,
    );
}
const beside = (image, ...steps) => workflow({ main: { services: { it: { image } }, steps } });

describe("Python's tests", () => {
  const project = {
    'pyproject.toml': '[project]\nname = "maps"\n[tool.pytest.ini_options]\n',
    'tests/test_scale.py': 'def test_scale():\n    assert 1\n',
  };

  it('keep the keywords by which CI deselects some', async () => {
    expect(await runsLike(/pytest/, { ...project, ...ci("pytest -k 'not tiles'") })).toEqual([
      "pytest -k 'not tiles' --continue-on-collection-errors",
    ]);
  });

  it.each([
    ['downloads', 'download_tiles()', {}, ' --ignore=tests/tiles/test_zoom.py'],
    ['replaces the download', 'with patch("maps.tiles.requests"):\n        download_tiles()', {}, ''],
    ['downloads in a bare job too', 'download_tiles()', ci('pytest'), ''],
  ])('are judged by a fixture for all that %s', async (_, body, automation, flags) => {
    const files = {
      ...project,
      ...automation,
      'maps/tiles.py': 'import requests\n\ndef download_tiles():\n    return requests.get(source())\n',
      'tests/tiles/conftest.py': `import pytest\nfrom maps.tiles import download_tiles\n\n@pytest.fixture(scope="session", autouse=True)\ndef tiles():\n    ${body}\n`,
      'tests/tiles/test_zoom.py': 'def test_zoom():\n    assert 1\n',
    };
    expect(await runsLike(/pytest/, files)).toEqual([`pytest${flags} --continue-on-collection-errors`]);
  });

  const run = 'python manage.py test';
  it.each([
    ['a server that they could not get to', 'mysql', 'django', []],
    ['SQLite', 'sqlite3', 'django', [run]],
  ])("are judged by Django's settings, which name %s", async (_, engine, requirements, runs) => {
    const files = {
      'requirements.txt': requirements,
      'manage.py': 'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "site_.settings")\n',
      'site_/settings.py': `DATABASES = {"default": {"ENGINE": "django.db.backends.${engine}"}}\n`,
      'shop/__init__.py': '',
      'shop/tests.py':
        'from django.test import TestCase\n\nclass Cart(TestCase):\n    def test_sum(self):\n        pass\n',
      ...beside('some-server', run),
    };
    expect((await runsLike(/manage\.py test/, files)).map((each) => each.slice(0, run.length))).toEqual(runs);
  });
});

describe("Go's modules", () => {
  const module = (folder) => ({
    [`${folder}go.mod`]: 'module a\n\ngo 1.26\n',
    [`${folder}a.go`]: 'package a\n',
    [`${folder}a_test.go`]: 'package a\n\nfunc TestA(t *testing.T) {}\n',
  });

  it('are all linted with the settings above them', async () => {
    const runs = await runsLike(/golangci/, { ...module(''), ...module('store/'), '.golangci.yml': 'version: "2"' });
    expect(runs.map((run) => run.split(' run')[0])).toEqual(['golangci-lint', 'store: golangci-lint']);
  });

  it('are not tested if they are the integration suite, unless a bare job does that', async () => {
    const files = { ...module(''), ...module('integration/') };
    expect(await runsLike(/go test/, files)).toEqual(['go test ./...']);
    expect(await runsLike(/go test/, { ...files, ...ci('go test ./...', 'cd integration && go test ./...') })).toEqual([
      'go test ./...',
      'integration: go test ./...',
    ]);
  });

  it.each([
    ['found=$(go fix -diff ./... 2>&1)\nif [ -n "$found" ]; then exit 1; fi', ['go fix -diff ./...']],
    ['go fix -diff ./...', ['go fix -diff ./...']],
    ['go fix ./...', []],
  ])('get what `%s` requires', async (step, runs) => {
    expect(await runsLike(/go fix/, { ...module(''), ...ci(step) })).toEqual(runs);
  });
});

describe("Cargo's workspaces", () => {
  const unit = (body) =>
    `pub fn one() {}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn works() {\n        ${body}\n    }\n}\n`;
  const crate = (name, code = unit('')) => ({
    [`${name}/Cargo.toml`]: `[package]\nname = "${name}"\n`,
    [`${name}/src/lib.rs`]: code,
  });
  const workspace = { 'Cargo.toml': '[workspace]\nmembers = ["core", "link"]\n', ...crate('core'), ...crate('link') };
  const besideNode = beside('chain-node', 'cargo test --workspace');

  it('keep the unit tests of a member that is excluded for another target', async () => {
    const many = Array.from({ length: 31 }, (_, at) => [`core/tests/case${at}.rs`, '#[test]\nfn holds() {}\n']);
    const files = {
      ...workspace,
      ...besideNode,
      ...Object.fromEntries(many),
      'link/tests/e2e/main.rs': 'mod chain;\n',
    };
    expect(await runsLike(/cargo test/, files)).toEqual([
      'cargo test --workspace --exclude link --no-fail-fast',
      'cargo test -p link --lib --bins --no-fail-fast',
    ]);
  });

  const [parses, connects] = ['parse_url("http://127.0.0.1:7000");', 'TcpStream::connect("127.0.0.1:7000");'];
  it.each([
    ['is only data, offline', parses, true, '--no-fail-fast [offline]'],
    ['may be used, with a network', parses, false, '--exclude link --no-fail-fast'],
    ['is connected to', connects, true, '--exclude link --no-fail-fast'],
  ])('are judged by an address that %s', async (_, body, canRunOffline, rest) => {
    const files = { ...workspace, ...besideNode, ...crate('link', unit(body)) };
    expect(await runsLike(/cargo test/, files, canRunOffline)).toEqual([`cargo test --workspace ${rest}`]);
  });

  it('are formatted in all the crates that CI names', async () => {
    const [some, all] = ['cargo fmt -p core -- --check', 'cargo fmt -p core -p link -- --check'];
    const files = { ...workspace, justfile: `fmt-check:\n    ${some}\n`, ...ci(all) };
    expect(await runsLike(/fmt/, files)).toEqual([all]);
  });
});

describe("Vitest's tests", () => {
  const plain = "import { it } from 'vitest';\nit('adds', () => {});\n";

  it.each([
    ['is only data', 'label(options);', 'npm run test [offline]'],
    ['is waited for', 'await label(options);', 'vitest run --exclude src/label.test.js'],
  ])('are judged offline by an address that %s', async (_, call, run) => {
    const files = {
      'package.json': { scripts: { test: 'vitest run' }, devDependencies: { vitest: '*' } },
      'src/sum.test.js': plain,
      'src/label.js': 'export const label = ({ url }) => fetch(url);\n',
      'src/label.test.js': `import { label } from './label.js';\nconst options = { url: 'http://127.0.0.1:7000' };\nit('names', async () => {\n  ${call}\n});\n`,
      ...beside('chain-node', 'npm test'),
    };
    expect(await runsLike(/test/, files)).toEqual([run]);
  });

  it.skipIf(process.platform === 'win32')(
    'run only offline if a list from git has one that is fit only there',
    async () => {
      const files = {
        'package.json': { scripts: { test: 'vitest run' }, devDependencies: { vitest: '*' } },
        'vitest.config.js': "export default { test: { projects: ['parts/*'] } };",
        'parts/a/vitest.config.js': "export default { test: { exclude: ['old/**'] } };",
        'parts/a/add.test.js': plain,
        'parts/a/label.test.js':
          "import { label } from 'labels';\nit('names', () => {\n  label({ url: 'http://127.0.0.1:7000' });\n});\n",
        'parts/a/page.test.js': `import puppeteer from 'puppeteer';\n${plain}await puppeteer.launch();\n`,
        ...beside('chain-node', 'npm test'),
      };
      expect(await runsLike(/test/, files)).toEqual([
        expect.stringMatching(/"[^ ]*" ":!parts\/a\/page.test.js" \|.* \[offline\]$/),
      ]);
    },
  );

  it.each([
    ['no manifest', {}],
    ['a manifest with only a name', { 'libs/orders/package.json': { name: 'orders' } }],
  ])("have the root's driver in a project of Nx with %s", async (_, manifest) => {
    const project = (name) => ({ name, targets: { test: { executor: '@nx/vitest:test' } } });
    const files = {
      'package.json': { dependencies: { '@prisma/client': '*' }, devDependencies: { nx: '*', vitest: '*' } },
      'nx.json': {},
      'libs/sums/project.json': project('sums'),
      'libs/sums/sum.test.js': plain,
      'libs/orders/project.json': project('orders'),
      'libs/orders/order.test.js':
        "import { prisma } from '@shop/prisma';\nit('saves', async () => {\n  await prisma.order.create({});\n});\n",
      ...manifest,
      ...beside('postgres:17', 'npx nx run-many -t test'),
    };
    expect(await runsLike(/test/, files)).toEqual([expect.stringContaining('--exclude=orders')]);
  });
});
