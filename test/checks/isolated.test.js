// Checks that only ever run in the kept copy of the working tree.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { earlyProject } from '../support/early.js';
import { fingerprint, gated, posix } from '../support/gated.js';

const files = { '.gitignore': 'node_modules\nout\ndata\n', 'a.src': 'fine\n', 'dist/a.txt': 'fine\n' };
const build = 'mkdir -p out && cp a.src dist/a.txt && cp a.src out/a.js';
const treeOf = ({ root }) => fingerprint(root).filter(([name]) => !/^\.git(?:$|\/)/.test(name));

describe.skipIf(!posix)('an isolated check', () => {
  test('leaves the tree alone, and gives its fresh output to the checks after it, also when reused and on the old code', () => {
    const project = gated(
      ({ lint }) => ({
        checks: {
          build: { run: `${lint('pass')} && ${build}`, inputs: ['*.src'], isolated: true },
          test: { run: `${lint('test')} "$PWD/dist/a.txt"`, after: ['build'] },
          made: { exists: 'out/a.js', after: ['build'] },
        },
      }),
      { files: { ...files, 'a.src': 'BAD_old\n' } },
    );
    project.prompt();
    project.write({ 'a.src': 'BAD_old\nBAD_new\n' });
    const before = treeOf(project);
    const { followUp } = project.stop();
    expect(followUp).toMatch(/^dist\/a\.txt\n.*BAD_new/m);
    expect(followUp).not.toMatch(/BAD_old|## made/);
    expect(project.read(/Full log: (.*)/.exec(followUp)[1])).toContain(`${project.root}/dist/a.txt`);
    expect(project.ran()).toEqual(['pass@copy', 'pass@copy', 'test@copy', 'test@copy']);
    expect(treeOf(project)).toEqual(before);

    project.write({ 'other.md': '' });
    const { checks } = JSON.parse(project.run(['check', '--json']).stdout);
    expect(checks).toMatchObject([{ reused: true }, { status: 'failed', reused: false }, { status: 'passed' }]);
  });

  test('is skipped with the check after it, if a reused build fails when its output is needed again', () => {
    const project = gated(
      ({ lint }) => ({
        checks: {
          build: { run: `test ! -e "$HOME/offline" && ${build}`, inputs: ['*.src'], isolated: true },
          test: { run: lint('test'), after: ['build'] },
        },
      }),
      { files },
    );
    expect(project.turn({ 'a.src': 'new\n' })).toEqual({});
    project.write({ '~/offline': '' });
    expect(project.turn({ 'b.txt': '' }).note).toContain('"test" was skipped: it runs after "build"');
  });

  test("never decides another check's verdict, and a build runs once for all that only read its output", () => {
    const intact = 'grep -q . a.src && grep -q own node_modules/p/a.js && test -e node_modules/q/b.js -a ! -e left';
    const wreck = ': > a.src; echo > node_modules/p/a.js; rm -r node_modules/q dist .git; touch left';
    const project = gated(
      ({ lint }) => ({
        checks: {
          build: { run: `${intact} && ${lint('pass')} && ${build}`, isolated: true },
          first: { run: `${intact} && { ${wreck}; }`, isolated: true },
          reads: { run: 'cmp a.src dist/a.txt', after: ['build'], isolated: true },
          wrecks: { run: `cmp a.src dist/a.txt && { ${wreck}; }`, after: ['reads'], isolated: true },
          test: { run: `${intact} && cmp a.src dist/a.txt`, after: ['build'] },
          second: { run: `${intact} && git status && ! cmp a.src dist/a.txt && { ${wreck}; }`, isolated: true },
        },
      }),
      { files: { ...files, 'node_modules/p/a.js': 'own', 'node_modules/q/b.js': '' } },
    );
    for (const text of ['one\n', 'two\n']) {
      expect(project.turn({ 'a.src': text })).toEqual({});
      expect(project.ran()).toEqual(['pass@copy']);
    }
  });

  test('has the build run again for it, when another one has spoiled the output', () => {
    const spoils = { run: 'cmp a.src dist/a.txt && rm dist/a.txt', after: ['build'], isolated: true };
    const project = gated(() => ({ checks: { build: { run: build, isolated: true }, one: spoils, two: spoils } }), {
      files,
    });
    expect(project.turn({ 'a.src': 'new\n' })).toEqual({});
  });

  test('does not make a new failure of another check look old', () => {
    const project = gated(
      ({ lint }) => ({
        checks: {
          spoils: { run: 'echo BAD > dist/a.txt; exit 1', isolated: true },
          lint: { run: `sleep 1; ${lint()}`, isolated: true },
        },
      }),
      { files },
    );
    expect(project.turn({ 'dist/a.txt': 'BAD\n' }).followUp).toContain('## lint');
  });

  test('with drift, names the files that the turn has outdated, and not those that differed before', () => {
    const generate = 'for f in *.src; do cp $f dist/${f%.src}.txt; done; echo $$ > dist/stamp; echo $PWD > dist/path';
    const project = gated(
      ({ lint }) => ({
        checks: {
          generate: { run: generate, isolated: true, drift: true },
          test: { run: lint('test'), after: ['generate'] },
        },
      }),
      { files: { ...files, 'dist/stamp': '' } },
    );
    project.write({ 'dist/path': `${project.root}\n` });
    const { followUp: none, note } = project.turn({ 'other.md': '' });
    expect([none, note]).toEqual([undefined, expect.stringContaining('1 problem from before this change')]);
    expect(note).not.toContain('"test"');

    const { followUp } = project.turn({ 'a.src': 'new\n', 'b.src': '' });
    expect(followUp).toContain("Run it at the project's root to bring them up to date");
    expect(followUp).toContain('dist/a.txt\n  would be changed\ndist/b.txt\n  would be added\n```');
    expect(project.read('dist/a.txt')).toBe('fine\n');
    project.write({ 'dist/a.txt': 'new\n', 'dist/b.txt': '' });
    expect(project.stop().followUp).toBeUndefined();
  });

  test('with drift and outputs, looks at no other file', () => {
    const run = 'cp a.src dist/a.txt; echo $$ > stamp';
    const checks = { generate: { run, isolated: true, drift: true, outputs: ['dist/**'] } };
    const project = gated(() => ({ checks }), { files: { ...files, stamp: '' } });
    expect(project.run(['check']).status).toBe(0);
    project.write({ 'a.src': 'new\n' });
    const [{ diagnostics }] = JSON.parse(project.run(['check', '--json']).stdout).checks;
    expect(diagnostics.map(({ file }) => file)).toEqual(['dist/a.txt']);
  });

  test('runs early, with drift too, and the stop uses that run', async () => {
    const { project, chat, settles } = earlyProject(
      ({ held }) => ({
        generate: { run: `${held('generate')} && ${build}`, isolated: true, drift: true, early: true },
      }),
      files,
    );
    chat.ask();
    await settles('generate', 1);
    chat.write('a.src', 'new\n');
    await settles('generate', 2);
    expect(chat.stop().followUp).toContain('dist/a.txt');
    await settles('generate', 2);
    expect([project.read('dist/a.txt'), project.exists('out')]).toEqual(['fine\n', false]);
  });

  test.each([
    ['web/package-lock.json', ''],
    ['web/pnpm-lock.yaml', 'false'],
  ])('has the setting for pnpm, of which npm warns, only where pnpm is used: %s', (lockfile, value) => {
    const checks = { same: { run: `test "$npm_config_verify_deps_before_run" = "${value}"`, isolated: true } };
    const project = gated(() => ({ checks }), { files: { 'web/package.json': '{}', [lockfile]: '' } });
    expect(project.run(['check']).status).toBe(0);
  });

  test.each([
    ['without git', { git: false }, () => build, 'a project that git tracks'],
    ['if it names the tree', {}, ({ root }) => `cd ${root} && ${build}`, 'it would not stay in the copy'],
    ['if it installs elsewhere', {}, () => 'pip install --no-index -e .', 'a Python environment outside the project'],
  ])('is skipped %s', (_, options, run, cause) => {
    const project = gated(() => ({}), { files, ...options });
    project.configure(() => ({ checks: { build: { run: run(project), isolated: true } } }));
    const { followUp, note } = project.turn({ 'a.src': 'new\n' });
    expect(note).toContain('"build" was skipped: it is isolated');
    expect([followUp, note, project.read('dist/a.txt')]).toEqual([undefined, expect.stringContaining(cause), 'fine\n']);
  });

  test("that fails for a file too large for the copy is not the agent's, whether it names the file or not", () => {
    const checks = { names: 'head -c1 data/big.bin', silent: 'test -e data/big.bin', other: '! grep new a.src' };
    const isolated = Object.entries(checks).map(([name, run]) => [name, { run, isolated: true }]);
    const project = gated(() => ({ checks: Object.fromEntries(isolated) }), {
      files: { ...files, 'data/big.bin': '' },
    });
    fs.truncateSync(project.path('data/big.bin'), 1024 ** 3 + 1);
    expect(project.turn({ 'a.src': 'new\n' }).followUp.match(/^## [a-z]+/gm)).toEqual(['## other']);
    project.write({ 'a.src': 'mended\n' });
    expect(project.stop().note).toMatch(/"names" was skipped: .* the copy lacks data\/big\.bin/);
  });
});
