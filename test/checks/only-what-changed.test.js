import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fingerprint, gated, posix } from '../support/gated.js';

const passing = ({ lint }) => ({ checks: { all: lint('pass') } });

test('a turn that changed nothing runs nothing, even in a red project', () => {
  const project = gated(({ lint }) => ({ checks: { lint: lint() } }), {
    files: { 'a.txt': 'BAD\n', '.gitignore': 'out\n' },
  });
  expect(project.turn({ 'a.txt': 'BAD\n', out: 'ignored' })).toEqual({});
  expect(project.ran()).toEqual([]);
});

test('results are reused by key, `inputs` narrows it, and `check` shares them', () => {
  const project = gated(({ lint }) => ({ checks: { lint: { run: lint(), inputs: ['*.txt'] }, all: lint('pass') } }));
  project.turn({ 'a.txt': 'one\n' });
  expect(project.ran()).toEqual(['lint', 'pass']);
  project.turn({ 'README.md': 'words\n' });
  expect(project.ran()).toEqual(['pass']);
  expect(project.run(['check']).stdout).toContain('reused');
  expect(project.ran()).toEqual([]);
  project.run(['check', '--no-cache']);
  expect(project.ran()).toEqual(['lint', 'pass']);
  project.turn({ 'package.json': { scripts: { lint: 'changed' } } });
  expect(project.ran()).toEqual(['lint', 'pass']);
});

test('an `inputs` glob that matches nothing is a warning, once, and counts as the whole tree', () => {
  const project = gated(({ lint }) => ({ checks: { all: { run: lint('pass'), inputs: ['a.txt', 'scr/**'] } } }));
  expect(project.turn({ 'one.md': '1' }).note).toContain('"scr/**" in the inputs of "all" matches no file');
  expect(project.turn({ 'two.md': '2' })).toEqual({});
  expect(project.ran()).toEqual(['pass', 'pass']);
});

test('without git, everything runs every time', () => {
  const project = gated(passing, { git: false });
  project.turn({});
  project.turn({});
  expect(project.ran()).toEqual(['pass', 'pass']);
});

test('a project in a folder that its repository ignores counts as having no git', () => {
  const project = gated(passing, { git: false });
  project.git('init', '-q', '..');
  project.write({ '~/.gitignore': '*\n' });
  project.turn({ 'a.txt': 'changed\n' });
  expect(project.ran()).toEqual(['pass']);
});

test('a result is not stored when the tree moved during the run', () => {
  const project = gated(({ lint, script }) => ({
    checks: { all: `${lint('pass')} && ${script("require('fs').writeFileSync('a.txt', 'moved')")}` },
  }));
  project.run(['check']);
  project.write({ 'a.txt': 'fine\n' });
  project.run(['check']);
  expect(project.ran()).toEqual(['pass', 'pass']);
});

test("a reused build runs again when its output is another tree's and a later check needs it", () => {
  const project = gated(
    ({ script }) => ({
      checks: {
        build: { run: script("require('fs').copyFileSync('a.txt', 'out')"), inputs: ['a.txt'] },
        test: {
          run: script("process.exit(require('fs').readFileSync('out', 'utf8') === 'fine\\n' ? 0 : 1)"),
          after: ['build'],
        },
      },
    }),
    { files: { 'a.txt': 'fine\n', '.gitignore': 'out\n' } },
  );
  expect(project.run(['check']).status).toBe(0);
  project.write({ 'a.txt': 'other\n' });
  expect(project.run(['check']).status).toBe(1);
  project.write({ 'a.txt': 'fine\n', 'b.md': 'new' });
  expect(project.run(['check']).status).toBe(0);
});

function withSubmodule(project) {
  project.write({ '~/lib/lib.txt': 'fine\n' });
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'lib'],
  ])
    project.git('-C', project.path('~/lib'), ...args);
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', project.path('~/lib'), 'lib');
  project.commit();
}

const backdate = (project) => fs.utimesSync(project.path('a.txt'), 1e9, 1e9);
const forceAdd = (project) => {
  project.write({ '.gitignore': '*.gen\n', 'a.gen': 'one' });
  project.git('add', '-f', 'a.gen');
};

describe('a change is seen', () => {
  const edit = (project) => project.write({ 'a.txt': 'FINE\n' });
  const nothing = () => {};
  const cases = {
    'in a same-size edit within the same second': [nothing, edit],
    'in a same-size edit that keeps an old modification time': [
      backdate,
      (project) => [edit(project), backdate(project)],
    ],
    'in a deleted file': [nothing, (project) => project.remove('a.txt')],
    'in a renamed file': [nothing, (project) => project.git('mv', 'a.txt', 'b.txt')],
    'in an edit that was committed': [nothing, (project) => [edit(project), project.commit()]],
    'in a stash': [edit, (project) => project.git('stash')],
    'in a branch switch': [
      (project) => [project.git('switch', '-qc', 'other'), edit(project), project.commit()],
      (project) => project.git('switch', '-q', 'main'),
    ],
    'in a submodule': [withSubmodule, (project) => project.write({ 'lib/lib.txt': 'FINE\n' })],
    'in a new file of a submodule': [withSubmodule, (project) => project.write({ 'lib/new.txt': 'new\n' })],
    'in a nested repository without a commit': [
      (project) => project.git('init', '-q', 'inner'),
      (project) => project.write({ 'inner/a': 'a' }),
    ],
    'in a file marked assume-unchanged': [
      (project) => project.git('update-index', '--assume-unchanged', 'a.txt'),
      edit,
    ],
    'in a file marked skip-worktree': [(project) => project.git('update-index', '--skip-worktree', 'a.txt'), edit],
    'with a split index': [(project) => project.git('update-index', '--split-index'), edit],
    'in a tracked file that is also ignored': [forceAdd, (project) => project.write({ 'a.gen': 'two' })],
    'in an ignored file that becomes tracked': [(project) => project.write({ '.gitignore': '*.gen\n' }), forceAdd],
    'in a tracked, ignored file that comes back': [
      (project) => [forceAdd(project), project.remove('a.gen')],
      (project) => project.write({ 'a.gen': 'one' }),
    ],
    'in line ends that git would convert': [
      (project) => project.write({ '.gitattributes': '* text=auto\n' }),
      (project) => project.write({ 'a.txt': 'fine\r\n' }),
    ],
    'in installed dependencies': [
      (project) => project.write({ '.gitignore': 'node_modules\n' }),
      (project) => project.write({ 'node_modules/x/package.json': '{}' }),
    ],
    ...(posix && {
      'in a mode bit': [
        (project) => project.git('config', 'core.fileMode', 'false'),
        (project) => fs.chmodSync(project.path('a.txt'), 0o755),
      ],
    }),
  };
  test.each(Object.entries(cases))('%s', (_, [arrange, change]) => {
    const project = gated(passing);
    arrange(project);
    project.turn({});
    expect(project.ran()).toEqual([]);
    project.prompt();
    change(project);
    expect(project.stop()).toEqual({});
    expect(project.ran()).toEqual(['pass']);
  });
});

test("committing the person's earlier edits, or touching a file, is no change", () => {
  const project = gated(passing);
  project.write({ 'a.txt': 'edited\n', 'b.txt': 'new\n' });
  project.prompt();
  project.commit();
  project.write({ 'a.txt': 'edited\n' });
  project.stop();
  expect(project.ran()).toEqual([]);
});

describe("snapshots work and leave the user's repository as it was", () => {
  const conflict = (project) => {
    for (const step of [
      ['switch', '-qc', 'topic'],
      ['switch', '-q', 'main'],
    ]) {
      project.git(...step);
      project.write({ 'a.txt': `${step.at(-1)}\n` });
      project.commit();
    }
    expect(() => project.git('rebase', 'topic')).toThrow();
  };
  test.each([
    [
      'with staged and stashed work',
      {},
      (project) => [
        project.write({ 'a.txt': '1' }),
        project.git('stash'),
        project.write({ 'c.txt': '2' }),
        project.git('add', '.'),
      ],
    ],
    ['while index.lock exists', {}, (project) => project.write({ '.git/index.lock': '' })],
    ['in the middle of a rebase', {}, conflict],
    ['before the first commit', { commit: false }, () => {}],
    ['in a folder with spaces and other letters', { name: 'my äpp 项目' }, () => {}],
  ])('%s', (_, options, arrange) => {
    const project = gated(({ lint }) => ({ checks: { lint: lint() } }), options);
    project.write({ 'old.txt': 'BAD_OLD\n' });
    arrange(project);
    const before = fingerprint(project.path('.git'));
    const { followUp } = project.turn({ 'b.txt': 'BAD_NEW\n' });
    expect(followUp).toContain('BAD_NEW');
    expect(followUp).not.toContain('BAD_OLD');
    expect(fingerprint(project.path('.git'))).toEqual(before);
  });

  test('in a linked worktree, whose own tree is checked', () => {
    const project = gated(({ lint }) => ({ checks: { lint: lint() } }), { files: { 'old.txt': 'BAD_OLD\n' } });
    project.git('worktree', 'add', '-q', 'trees/one');
    const cwd = project.path('trees/one');
    const before = fingerprint(project.path('.git'));
    project.agent.send(project.agent.prompt('Go.', { cwd }));
    project.write({ 'trees/one/b.txt': 'BAD_NEW\n', 'main.txt': 'BAD_MAIN\n' });
    expect(project.stop({ cwd }).followUp.match(/BAD_\w+/g)).toEqual(['BAD_NEW', 'BAD_NEW']);
    expect(fingerprint(project.path('.git'))).toEqual(before);
  });
});

describe('{files}', () => {
  const focused = ({ lint }) => ({ checks: { lint: { run: `${lint()} {files}`, inputs: ['**/*.txt'] } } });

  test.runIf(posix)('is the changed files that match, as data', () => {
    const project = gated(focused, { files: { 'a.txt': 'fine\n', 'gone.md': 'x\n', 'same.txt': 'BAD\n' } });
    const names = ['$(touch pwned).txt', '-dash.txt', 'it\'s "a" file.txt', 'new\nline.txt', '*.txt'];
    project.prompt();
    project.write({ ...Object.fromEntries(names.map((name) => [name, 'fine\n'])), 'notes.md': 'x' });
    project.remove('gone.md');
    expect(project.stop()).toEqual({});
    expect(project.newRuns()[0].files.sort()).toEqual(names.map((name) => name.replace(/^-/, './-')).sort());
    expect(project.exists('pwned')).toBe(false);
    expect(project.turn({ 'notes.md': 'y' })).toEqual({});
    expect(project.ran()).toEqual([]);
  });

  test.each([
    ['a matching file is deleted', (project) => project.remove('gone.txt')],
    ['a matching file is renamed away', (project) => project.git('mv', 'gone.txt', 'gone.md')],
    ["a tool's settings change", (project) => project.write({ '.eslintrc': '{}' }), ['gone.txt']],
  ])('is every matching file that still exists when %s', (_, change, more = []) => {
    const project = gated(focused, { files: { 'a.txt': 'fine\n', 'gone.txt': 'x\n' } });
    project.prompt();
    change(project);
    project.stop();
    expect(project.newRuns()[0].files).toEqual(['a.txt', ...more]);
  });

  test('is split when the list is long', () => {
    const project = gated(focused);
    const names = Array.from({ length: 900 }, (_, index) => `${'n'.repeat(90)}${index}.txt`);
    expect(
      project.turn(Object.fromEntries(names.map((name, index) => [name, index === 899 ? 'BAD' : 'fine']))).followUp,
    ).toContain('found BAD');
    const runs = project.newRuns();
    expect(runs.length).toBeGreaterThan(1);
    expect(runs.flatMap(({ files }) => files).sort()).toEqual(names.sort());
  });

  test('is every matching file where no start tree is known', () => {
    const project = gated(focused, { files: { 'a.txt': 'BAD\n' } });
    expect(project.run(['check']).status).toBe(1);
  });
});

describe.each([
  ['npm', { 'package.json': { workspaces: ['packages/*'] } }],
  ['Yarn', { 'package.json': { workspaces: { packages: ['packages/**'] } } }],
  ['pnpm', { 'package.json': {}, 'pnpm-workspace.yaml': "packages:\n  - 'packages/*' # all\n" }],
])('scope "affected" in a workspace of %s', (_, root) => {
  test('runs in the changed packages and those that depend on them; a root file or an install affects all', () => {
    const files = {
      ...root,
      '.gitignore': 'node_modules\n',
      'packages/app/package.json': { name: 'app', dependencies: { '@x/ui': 'workspace:*' } },
      'packages/ui/package.json': { name: '@x/ui', devDependencies: { core: '^1' } },
      'packages/core/package.json': { name: 'core' },
      'packages/other/package.json': { name: 'other' },
    };
    const project = gated(({ lint }) => ({ checks: { test: { run: lint(), scope: 'affected' } } }), { files });
    const places = () => project.newRuns().map(({ cwd }) => cwd.split(/[\\/]/).at(-1));
    project.turn({ 'packages/core/a.txt': 'one\n' });
    expect(places()).toEqual(['core', 'ui', 'app']);
    project.turn({ 'root.md': 'x' });
    expect(places().sort()).toEqual(['app', 'core', 'other', 'ui']);
    project.turn({ 'node_modules/x/package.json': '{}' });
    expect(places()).toHaveLength(4);
    expect(project.turn({ 'packages/app/a.txt': 'BAD\n' }).followUp).toMatch(
      /## test \(packages\/app\).*\n```\npackages\/app\/a.txt\n/,
    );
    expect(places()).toEqual(['app']);
  });
});

describe('scope "affected" follows links that no manifest declares', () => {
  const base = { compilerOptions: { paths: { '@x/*': ['./packages/*/src'] } } };
  const packages = {
    'package.json': { workspaces: ['packages/*'] },
    ...Object.fromEntries(['app', 'core', 'other'].map((name) => [`packages/${name}/package.json`, { name }])),
  };
  const affectedBy = (files, written) => {
    const config = ({ lint }) => ({ checks: { test: { run: lint(), scope: 'affected' } } });
    const project = gated(config, { files: { ...packages, ...files } });
    project.run(['check']);
    project.newRuns();
    project.turn(written);
    return project
      .newRuns()
      .map(({ cwd }) => cwd.split(/[\\/]/).at(-1))
      .sort();
  };

  test.each([
    ['its own paths', { 'packages/app/tsconfig.json': { compilerOptions: { paths: { c: ['../core/src'] } } } }],
    [
      'an alias of a shared base, for the packages that import it',
      {
        'tsconfig.base.json': base,
        'packages/app/tsconfig.json': { extends: '../../tsconfig.base.json' },
        'packages/other/tsconfig.json': { extends: '../../tsconfig.base.json' },
        'packages/app/a.ts': "import { a } from '@x/core';",
      },
    ],
    ['a project reference', { 'packages/app/tsconfig.json': { references: [{ path: '../core' }] } }],
    ['a relative import', { 'packages/app/src/a.js': "require('../../core/a.js');" }],
    [
      'an import through a file of the root',
      { 'packages/app/a.js': "import '../../lib/b.js';", 'lib/b.js': "import '../packages/core/a.js';" },
    ],
  ])('%s', (_, files) => {
    expect(affectedBy(files, { 'packages/core/a.txt': 'one\n' })).toEqual(['app', 'core']);
  });

  test('a dependency that the turn renamed', () => {
    const files = { 'packages/app/package.json': { name: 'app', dependencies: { core: '*' } } };
    expect(affectedBy(files, { 'packages/core/package.json': { name: 'kernel' } })).toEqual(['app', 'core']);
  });
});
