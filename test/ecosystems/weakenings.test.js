import { expect, it } from 'vitest';
import { isManifest } from '../../src/ecosystems/index.ts';
import { openTrees } from '../../src/snapshots/trees.ts';
import { findWeakenings } from '../../src/turn/weakenings.ts';
import { scratch } from '../support/scratch.js';

const files = {
  'package.json': { scripts: { all: 'concurrently "npm run lint"', lint: 'node tools/lint.js src/a.js' } },
  'tools/lint.js': '',
  'src/a.js': '',
  'web/check.sh': '',
  Makefile: '',
  'a_test.go': 'func TestA(t *testing.T) {\n}\n',
  'src/lib.rs': '',
  'pyproject.toml': '[project]\nname = "a"\n[tool.ruff]\nline-length = 80\n',
};

it.each([
  ['npm run all', { 'tools/lint.js': '1' }, [{ kind: 'changed-program', path: 'tools/lint.js' }]],
  ['npm run all', { 'src/a.js': '1' }, []],
  ['cd web && CI=1 sh "check.sh"', { 'web/check.sh': '1' }, [{ kind: 'changed-program', path: 'web/check.sh' }]],
  ['make test', { Makefile: '1' }, [{ kind: 'changed-program', path: 'Makefile' }]],
  ['npm run all', { 'package.json': `\uFEFF${JSON.stringify(files['package.json'])}` }, []],
  ['tsc', { Makefile: '1' }, []],
  [
    'npm run all',
    { 'package.json': { scripts: { all: 'concurrently "npm run lint"', lint: 'true' }, jest: {} } },
    [
      {
        kind: 'changed-script',
        path: 'package.json',
        script: 'lint',
        how: 'it no longer runs `node tools/lint.js src/a.js`',
      },
      { kind: 'changed-settings', path: 'package.json', key: 'jest' },
    ],
  ],
  ['ruff', { 'pyproject.toml': files['pyproject.toml'].replace('"a"', '"b"') }, []],
  [
    'ruff',
    { 'pyproject.toml': files['pyproject.toml'].replace('80', '999') },
    [{ kind: 'changed-settings', path: 'pyproject.toml', how: 'raised `ruff.line-length` from 80 to 999' }],
  ],
  [
    'go test',
    { 'a_test.go': 'func TestA(t *testing.T) {\n\tt.Skip()\n}\n' },
    [{ kind: 'skipped-test', path: 'a_test.go', mark: 't.Skip', test: 'TestA' }],
  ],
  [
    'cargo test',
    { 'src/lib.rs': '#[allow(unused)]\n#[ignore]\n' },
    [
      { kind: 'suppression', path: 'src/lib.rs', mark: '#[allow' },
      { kind: 'skipped-test', path: 'src/lib.rs', mark: '#[ignore' },
    ],
  ],
])('with the check `%s`, the repair %j', async (run, edit, expected) => {
  const project = scratch({ files });
  const trees = openTrees(project.root, { folder: project.path('~/store'), deadline: Date.now() + 60_000, isManifest });
  const before = trees.take().tree;
  project.write(edit);
  const found = await findWeakenings(trees, before, trees.take().tree, [{ run }], { repair: true });
  expect(found).toEqual(expected.map((each) => ({ ...each, id: expect.stringContaining(each.path) })));
});
