import { describe, expect, it } from 'vitest';
import { detectProject } from '../../src/ecosystems/detection.ts';
import { scratch } from '../support/scratch.js';
import { runOf, runsOf, withScripts } from './detect.js';

async function detect(files) {
  const { checks, notes } = await detectProject(scratch({ files, git: false }).root, { PATH: '' });
  return { runs: checks.map(runOf), notes: notes.join('\n') };
}
const ci = (...lines) => ({
  '.github/workflows/ci.yml': JSON.stringify({ on: 'push', jobs: { ci: { steps: lines.map((run) => ({ run })) } } }),
});
const npm = (scripts, rest) => ({ 'package.json': { scripts, ...rest } });

describe('a step that is not accounted for', () => {
  it.each([
    ['gulp lint', /task runner/],
    ['shiny src', /not known/],
    ['npx knip', /downloads/],
    ['npx oxlint@latest', /downloads/],
    ['lychee README.md', /network/],
    ['node missing.js', /not known/],
  ])('leaves the known commands and a note: %s', async (step, note) => {
    const found = await detect(npm({ lint: `eslint . && ${step}` }, { devDependencies: { oxlint: '1' } }));
    expect(found).toEqual({ runs: expect.arrayContaining(['eslint .']), notes: expect.stringMatching(note) });
    expect(found.runs.join()).not.toMatch(new RegExp(`run lint|${step}`));
  });

  it.each([
    ['rm -f "$copy"', ['npm run lint']],
    ['docker stop db', []],
  ])("is looked for in a shell file's functions and traps: %s", async (last, runs) => {
    const script = `trap '${last}' EXIT\ncompare() {\n  cmp a "$1"\n}\ncompare b\n`;
    expect((await detect({ ...npm({ lint: 'sh same.sh' }), 'same.sh': script })).runs).toEqual(runs);
  });

  it('is not pieced together from a recipe with a shebang', async () => {
    const justfile = 'check:\n  #!/bin/bash\n  go() {\n    eval $1\n  }\n  if true; then\n    go "just x"\n  fi\n';
    expect(await detect({ justfile, ...ci('just check') })).toEqual({
      runs: [],
      notes: expect.stringContaining('eval'),
    });
  });
});

describe("a program of the project's own", () => {
  const starts = (call) => `import { spawnSync } from 'node:child_process';\n${call};`;
  const [inPlace, inCopy] = [['npm run lint'], ['npm run lint [isolated]']];
  it.each([
    [starts("spawnSync('git', ['ls-files'])"), inPlace],
    [starts("spawnSync('shiny', ['gen'])"), []],
    [starts('spawnSync(process.argv[2])'), []],
    [starts("spawnSync('prettier', ['--write', 'src'])"), inCopy],
    ["const out = join(root, 'reports', 'a.json');\nwriteFileSync(out, '');", inPlace],
    ["const out = join(root, 'src', 'colors.css');\nwriteFileSync(out, '');", inCopy],
    ["writeFileSync(process.argv[2], '');", inCopy],
    ["import { save } from '../src/store.js';", inCopy],
    ["writeFileSync(join(homedir(), name), '');", []],
    ['rmSync(process.env.DATA_DIR);', []],
    ["if (process.argv.includes('--write')) writeFileSync('src/colors.css', '');", inPlace],
  ])('is judged by what it starts and writes: %s', async (code, runs) => {
    const sources = { 'src/colors.css': '', 'src/store.js': 'export const save = (path) => writeFileSync(path, "");' };
    const files = { ...npm({ lint: 'node tools/look.js' }), 'tools/look.js': code, ...sources };
    expect((await detect(files)).runs).toEqual(runs);
  });

  it('keeps a build that CI does not run out if it demands a variable', async () => {
    const code = "const url = process.env.URL;\nif (!url) throw new Error('no URL');";
    expect((await detect({ ...npm({ build: 'node urls.js && vite build' }), 'urls.js': code })).runs).toEqual([]);
  });
});

it("follows Wireit's commands and dependencies", async () => {
  const wireit = {
    test: { command: 'mocha', dependencies: ['pages', { script: 'style' }] },
    pages: { command: 'playwright test' },
    style: { command: 'eslint .' },
  };
  expect((await detect(npm({ test: 'wireit' }, { wireit }))).runs).toEqual(['eslint .', 'mocha']);
});

it('takes the runner that CI uses', async () => {
  expect((await detect({ ...npm({ test: 'vitest' }), ...ci('bun test') })).runs).toEqual(['bun test']);
});

it('keeps the tests that CI runs before it starts a server', async () => {
  const files = { ...npm({ test: 'node --test' }), 'a.test.js': '', ...ci('npm test', 'supabase start') };
  expect((await detect(files)).runs).toEqual(['npm run test']);
});

it("reads the default arguments in tox's TOML", async () => {
  const commands = '[["basedpyright", "--venvpath", "{envdir}", { replace = "posargs", default = ["src"] }]]';
  const manifest = `[dependency-groups]\ndev = ["basedpyright"]\n[tool.tox.env.types]\ncommands = ${commands}`;
  expect((await detect({ 'pyproject.toml': manifest, ...ci('tox') })).runs).toEqual(['basedpyright src']);
});

it('does not ask uv for a tool that only pre-commit has', async () => {
  const hooks = 'repos:\n- repo: x\n  hooks:\n  - id: mypy\n';
  const found = await detect({
    'pyproject.toml': '',
    'uv.lock': '',
    '.pre-commit-config.yaml': hooks,
    ...ci('mypy .'),
  });
  expect(found).toEqual({ runs: ['mypy .'], notes: expect.stringContaining('mypy is only in pre-commit') });
});

it('a build is isolated if its shell file writes a tracked file by way of its own folder', async () => {
  const { runs } = await runsOf(
    withScripts(
      { build: 'bash scripts/version.sh && tsup' },
      {
        'scripts/version.sh': 'ROOT="$(cd "$(dirname "$0")/.." && pwd)"\ncat > "$ROOT/src/version.ts" <<END\nv\nEND\n',
        'src/version.ts': '',
      },
      { devDependencies: { tsup: '8' } },
    ),
  );
  expect(runs).toEqual(['npm run build [isolated]']);
});
