import { describe, expect, it } from 'vitest';
import { ci, detect, runsOf } from './detect.js';

const python = { 'pyproject.toml': '', 'shop/a.py': '', 'README.rst': '' };
const go = { 'go.mod': 'module a', 'a.go': 'package a' };
const runs = async (files) => (await runsOf(files)).runs;
const withHook = (repo, hook) => ({
  ...python,
  '.pre-commit-config.yaml': { repos: [{ repo: `https://example.com/${repo}`, hooks: [hook] }] },
  ...ci('pre-commit run -a'),
});

describe('a hook without a row in the table', () => {
  it.each([
    ['x', { id: 'xenon', args: ['-b', 'C'] }, 'xenon -b C {files}'],
    ['mirrors-vermin', { id: 'versions' }, 'vermin {files}'],
    ['x', { id: 'autoflake', args: ['--in-place'] }, 'autoflake --check {files}'],
    ['x', { id: 'taplo-format' }, 'taplo format --check'],
  ])('is known by its id or its repository: %s %j', async (repo, hook, run) => {
    expect(await runs(withHook(repo, hook))).toEqual([run]);
  });

  it('gets a note if it can only rewrite', async () => {
    const found = await runsOf(withHook('pyupgrade', { id: 'pyupgrade' }));
    expect(found.runs).toEqual([]);
    expect(found.notes).toMatch(/pyupgrade.*no known command that only checks/);
  });

  it('gets none for housekeeping', async () => {
    expect((await runsOf(withHook('pre-commit-hooks', { id: 'check-yaml' }))).notes).not.toContain('check-yaml');
  });
});

describe('Python', () => {
  const tests = { ...python, 'tests/test_a.py': 'from django.test import TestCase' };

  it("takes Django's runner under another name, and does not guess pytest", async () => {
    expect(await runs({ ...tests, 'testmanage.py': 'execute_from_command_line(argv)' })).toEqual([
      'python3 testmanage.py test --noinput',
    ]);
    expect(await runs(tests)).toEqual([]);
  });

  it.each(['uv run --directory shop', 'uv --directory=shop run', 'poetry -C shop run'])(
    'sees that %s changes the folder',
    async (launcher) => {
      expect(await runs({ ...python, 'b.py': '', ...ci(`${launcher} pyright`, 'pyright') })).toHaveLength(2);
    },
  );

  it("uses Hatch's environment where that has the tools", async () => {
    const manifest = '[tool.hatch.envs.default]\ndependencies = ["pytest==9"]';
    expect(await runs({ 'pyproject.toml': manifest, 'tests/test_a.py': '', ...ci('hatch test') })).toEqual([
      'hatch run pytest --continue-on-collection-errors',
    ]);
  });
});

describe('Go', () => {
  it('follows a rule that matches any target', async () => {
    const Makefile = 'all: style\n%: common-% ;\ncommon-style:\n\tstaticcheck ./...\n';
    expect((await runs({ ...go, Makefile, ...ci('make A=1') })).join()).toMatch(/make A=1|staticcheck/);
  });

  it('lints for the system that it is on', async () => {
    const Makefile = 'lint:\n\tGOOS=linux staticcheck ./...\n\tGOOS=windows staticcheck ./...\n\tgo vet ./...\n';
    expect(await runs({ ...go, Makefile })).toContain('staticcheck ./...');
  });

  it('takes a tool that a script installs and starts through a variable', async () => {
    const script = [
      '#!/bin/bash',
      'TOOL="$(go env GOPATH)/bin/errcheck"',
      'readonly TOOL',
      'go install example.com/errcheck@v1',
      '"$TOOL" ./...',
    ].join('\n');
    expect(await runs({ ...go, 'dev/lint': script, ...ci('dev/lint') })).toContain('errcheck ./...');
  });
});

it("finds the program of Composer's @php among the installed ones", async () => {
  const found = await runsOf({ 'composer.json': { scripts: { phpcs: '@php phpcs' } }, ...ci('composer run phpcs') });
  expect(found.runs).toContain('composer run phpcs');
});

it("drops the runs in a workspace's member whose features another run has", async () => {
  const found = await runs({
    'Cargo.toml': '[workspace]\nmembers = ["core"]',
    'core/Cargo.toml': '[package]\nname = "core"\n[features]\na = []\nb = ["a"]',
    ...ci('cd core && cargo test --features b', 'cd core && cargo test --features a,b'),
  });
  expect(found.filter((run) => run.includes('--features'))).toEqual(['cargo test --features b --no-fail-fast']);
});

describe('git hooks', () => {
  const project = (manifest, more) => ({
    'package.json': { devDependencies: { eslint: '9', prettier: '3' }, ...manifest },
    'eslint.config.js': '',
    'README.md': '',
    'src/a.js': '',
    'src/deep/b.js': '',
    'tools/a.sh': '',
    'tools/old/b.sh': '',
    'z.sh': '',
    ...more,
  });
  const bare = (text) => text.replace(/^npx (?:--no-install )?/, '');
  const checksIn = async (files) =>
    (await detect(files)).checks.map(({ run, cwd, inputs = [] }) =>
      [bare(run), ...(cwd === '.' ? [] : [`in ${cwd}`]), ...inputs].join(' | '),
    );
  const editRules = async (files) =>
    (await detect(files)).formatters.map(({ format, extensions, exclude }) => [bare(format), extensions, exclude]);
  const lefthook = (hook, more) => project({}, { 'lefthook.yml': { 'pre-commit': hook }, ...more });
  const staged = (settings, manifest, more) =>
    project({ 'lint-staged': settings, ...manifest }, { '.husky/pre-commit': 'npx lint-staged\n', ...more });
  const shell = { glob: '*.sh', run: 'shellcheck -x {staged_files}' };
  const formats = { glob: '*.{js,css}', run: 'npx prettier --write {staged_files}' };

  it.each([
    [shell, 'shellcheck -x {files} | **/*.sh'],
    [
      { ...shell, root: 'tools/', exclude: ['tools/old/**'] },
      'shellcheck -x {files} | in tools | tools/**/*.sh | !tools/old/**',
    ],
    [{ ...shell, exclude: '^tools/' }, 'shellcheck -x {files} | **/*.sh | !tools/**'],
    [{ ...shell, glob: 'tools/*.sh' }, 'shellcheck -x {files} | tools/**/*.sh'],
    [{ ...shell, glob: 'tools/**/*.sh' }, 'shellcheck -x {files} | tools/old/**/*.sh'],
    [{ ...shell, skip: ['merge'] }, 'shellcheck -x {files} | **/*.sh'],
    [{ run: 'shellcheck "{all_files}" -x && git add {all_files}' }, 'shellcheck {files} -x | **/*.sh'],
    [{ glob: '*.sh', group: { jobs: [{ run: 'shellcheck', args: '{push_files}' }] } }, 'shellcheck {files} | **/*.sh'],
    [formats, 'prettier {files} --check | **/*.{js,css}'],
    [{ ...shell, skip: true }],
    [{ ...shell, only: ['merge'] }],
    [{ ...shell, tags: ['slow'] }],
    [{ ...shell, glob: '*.bash' }],
    [{ run: 'shellcheck {1}' }],
  ])("keeps the files and flags of lefthook's job %j", async (job, ...expected) => {
    const found = await checksIn(lefthook({ exclude_tags: ['slow'], jobs: [job] }));
    expect(found.filter((check) => check !== 'eslint .')).toEqual(expected);
  });

  it('takes the commands of lefthook that CI asks for as steps of CI', async () => {
    const commands = { js: { glob: 'src/*.js', run: 'npx eslint --max-warnings 0 {staged_files}' } };
    const files = lefthook({ commands }, ci('npx lefthook run pre-commit --all-files'));
    files['package.json'].scripts = { lint: 'eslint src/deep' };
    expect(await checksIn(files)).toContainEqual(expect.stringMatching(/^eslint --max-warnings 0 .src\/\*\*/));
  });

  it.each([
    [{ '*.js': 'eslint --fix --max-warnings 0' }, {}, ["eslint --max-warnings 0 '**/*.js'"]],
    [{ '*.js': 'eslint --fix' }, {}, ['eslint .']],
    [{ '*.js': 'eslint --max-warnings 0' }, { scripts: { lint: 'eslint src' } }, ['npm run lint']],
    [{ '*.js': 'prettier --write' }, {}, ['eslint .']],
    [{ '*.js': 'prettier -c', '*.md': ['prettier -c'] }, {}, ['eslint .', 'prettier -c {files} | **/*.{md,js}']],
    [{ 'tools/*.sh': 'shellcheck' }, {}, ['eslint .', 'shellcheck {files} | tools/*.sh']],
    [{ '*.js': ['vitest run', 'git add', 'node upload.js'] }, {}, ['eslint .']],
  ])('reads lint-staged: %j %j', async (settings, manifest, expected) => {
    expect((await checksIn(staged(settings, manifest))).sort()).toEqual(expected);
  });

  it.each([
    [{}, { '.husky/pre-push': '#!/bin/sh\n. "$(dirname "$0")/_/husky.sh"\nshellcheck z.sh || exit 1\n' }, 1],
    [{ 'simple-git-hooks': { 'pre-commit': 'shellcheck z.sh' } }, {}, 1],
    [{ husky: { hooks: { 'pre-push': 'lint-staged' } } }, { '.lintstagedrc': '"*.sh": shellcheck' }, 1],
    [
      { scripts: { staged: 'lint-staged -c a.yml' } },
      { '.husky/pre-commit': 'yarn staged', 'a.yml': 'z.sh: shellcheck' },
      1,
    ],
    [{}, { '.lintstagedrc': '"*.sh": shellcheck' }, 0],
    [{}, { '.husky/post-merge': 'shellcheck z.sh' }, 0],
    [{}, { '.husky/pre-commit': 'git diff --cached --name-only | xargs shellcheck' }, 0],
  ])('finds what a commit or a push starts: %j %j', async (manifest, files, count) => {
    expect((await checksIn(project(manifest, files))).filter((check) => /shellcheck/.test(check))).toHaveLength(count);
  });

  it('reads a manifest that is indented with tabs', async () => {
    const files = staged({ 'z.sh': ['shellcheck'] });
    files['package.json'] = JSON.stringify(files['package.json'], null, '\t');
    expect(await checksIn(files)).toContainEqual(expect.stringMatching(/^shellcheck/));
  });

  it('takes nothing from a hook that deploys, migrates or rewrites', async () => {
    const hook = 'npx prisma migrate deploy\nnpx vercel --prod\nnpx vitest -u && git add .\n';
    expect(await checksIn(project({}, { '.husky/pre-push': hook }))).toEqual(['eslint .']);
  });

  it("gives a hook's formatter an edit rule for its files", async () => {
    expect(await editRules(lefthook({ commands: { formats } }))).toEqual([
      ['prettier --write {file}', ['js', 'css'], []],
    ]);
    expect(await editRules(staged({ 'src/**/*.js': 'prettier --write' }, {}, { 'lib/c.js': '' }))).toEqual([
      ['prettier --write {file}', ['js'], ['lib']],
    ]);
  });
});
