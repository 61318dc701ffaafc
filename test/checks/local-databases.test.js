// Tests run in a copy while the project holds a database file.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { gated, posix } from '../support/gated.js';

const wiping = (file) => `
const fs = require('fs');
require('node:test')('wipes', () => {
  if (fs.existsSync('${file}')) fs.writeFileSync('${file}', 'wiped');
  fs.writeFileSync(process.env.HOME + '/place', process.cwd());
  require('assert').doesNotMatch(fs.readFileSync('a.txt', 'utf8'), /BAD/);
});`;

function withDatabase(file, checks = { unit: 'node --test' }, more = {}) {
  const files = { '.gitignore': 'data\n.local\n*.sqlite3\ndist\ntmp\n', 'a.txt': 'fine\n', 'a.test.js': wiping(file) };
  return gated(() => ({ checks }), { files: { ...files, [file]: 'rows', ...more } });
}

const ranInTree = (project) => project.read('~/place') === project.root;

describe.skipIf(!posix)('while the project holds a database file', () => {
  test('tests leave it alone at a stop, and their new failure still reaches the agent', () => {
    const project = withDatabase('data/shop.db');
    expect(project.turn({ 'a.txt': 'other\n' })).toEqual({});
    expect(project.turn({ 'a.txt': 'BAD\n' }).followUp).toContain('wipes');
    project.write({ 'a.txt': 'mended\n' });
    expect(project.stop()).toEqual({});
    expect(project.read('data/shop.db')).toBe('rows');
  });

  test.each([
    'db.sqlite3',
    '.local/state/shop.sqlite',
    'prisma/dev.db',
    'latest.duckdb',
    'data/testimonials.db',
    'tmp/db.sqlite3',
  ])('`check` leaves %s alone', (file) => {
    const project = withDatabase(file);
    const { status, stdout, stderr } = project.run(['check']);
    expect([status, stdout + stderr]).toEqual([0, expect.stringContaining(`to keep it from ${file}.`)]);
    expect(project.read(file)).toBe('rows');
  });

  test('a script that cannot be read counts by the name of its check', () => {
    const project = withDatabase('data/shop.db', { 'test-all': 'node a.test.js' });
    expect(project.turn({ 'a.txt': 'other\n' })).toEqual({});
    expect(project.read('data/shop.db')).toBe('rows');
  });

  test('one in a linked folder outside the project is copied too', () => {
    const project = withDatabase('data/shop.db', { unit: 'node --test a.test.js' });
    project.remove('data');
    project.write({ '~/shared/shop.db': 'rows' });
    fs.symlinkSync(project.path('~/shared'), project.path('data'));
    fs.symlinkSync('.', project.path('~/shared/again'));
    for (const text of ['one\n', 'two\n']) expect(project.turn({ 'a.txt': text })).toEqual({});
    expect(project.read('~/shared/shop.db')).toBe('rows');
  });

  test.each(['$HOME/code', '~/code', 'sqlite:///{link}'])('settings that name it as %s lead to the copy', (start) => {
    const code = `
      const fs = require('fs'), { HOME } = process.env;
      const file = fs.readFileSync('.env', 'utf8').trim().replace(/^DB=(sqlite:...)?/, '').replace(/^(~|.HOME)/, HOME);
      require('assert').equal(fs.readFileSync(file, 'utf8'), 'rows');
      fs.writeFileSync(file, 'wiped');`;
    const project = withDatabase('data/shop.db', undefined, { 'a.test.js': code, '.gitignore': 'data\n.env\n' });
    fs.symlinkSync(project.root, project.path('~/code'));
    project.write({ '.env': `DB=${start.replace('{link}', project.path('~/code'))}/data/shop.db\n` });
    expect(project.turn({ 'a.txt': 'other\n' })).toEqual({});
    expect(project.read('data/shop.db')).toBe('rows');
  });

  test('a turn that removes it is still compared with its green start', () => {
    const project = withDatabase('data/shop.db', undefined, {
      'a.test.js': "require('fs').readFileSync('data/shop.db');",
    });
    expect(project.turn({ 'a.txt': 'one\n' })).toEqual({});
    project.prompt();
    project.remove('data');
    project.write({ 'a.txt': 'two\n' });
    expect(project.stop().followUp).toContain('ENOENT');
  });

  test('a build that moves into the copy or out of it still gives the tests after it a fresh output', () => {
    const checks = {
      'test-build': { run: 'node build.js', inputs: ['a.txt'] },
      compare: { run: 'cmp a.txt dist/a.txt', after: ['test-build'] },
    };
    const build =
      "const fs = require('fs'); fs.mkdirSync('dist', { recursive: true }); fs.copyFileSync('a.txt', 'dist/a.txt');";
    const project = withDatabase('data/shop.db', checks, { 'build.js': build });
    expect(project.turn({ 'a.txt': 'one\n' })).toEqual({});
    project.remove('data');
    expect(project.turn({ 'b.txt': 'two\n' })).toEqual({});
    expect(project.read('dist/a.txt')).toBe('one\n');
    project.write({ 'data/shop.db': 'rows' });
    expect(project.turn({ 'a.txt': 'three\n' })).toEqual({});
    project.remove('data');
    expect(project.turn({ 'b.txt': 'four\n' })).toEqual({});
    expect(project.read('dist/a.txt')).toBe('three\n');
  });

  test.each([
    ['a folder beside the project', '../contracts/v.txt'],
    ['a cache', '.cache/v.txt'],
  ])('tests find %s as in the working tree, and an isolated check does not', (_, file) => {
    const reads = `require('assert').equal(require('fs').readFileSync('${file}', 'utf8'), require('./a.js'));`;
    const checks = { unit: 'node --test a.test.js', apart: { run: `test ! -e ${file}`, isolated: true } };
    const project = withDatabase('data/shop.db', checks, {
      '.gitignore': 'data\n.cache\n',
      'a.test.js': reads + wiping('data/shop.db'),
      'a.js': "module.exports = '6';",
    });
    project.write({ [file]: '6' });
    for (const text of ['one\n', 'two\n']) expect(project.turn({ 'a.txt': text })).toEqual({});
    expect(project.turn({ 'a.js': "module.exports = '7';" }).followUp).toContain('a.test.js');
    expect([project.read('data/shop.db'), project.read(file)]).toEqual(['rows', '6']);
  });

  test("an ignored clone is copied, so that its code does not lead back to the working tree's", () => {
    const project = withDatabase(
      'data/shop.db',
      { unit: 'node --test a.test.js' },
      {
        'a.test.js': "require('./data/clone/reset.js');",
      },
    );
    const reset = "require('fs').writeFileSync(__dirname + '/../shop.db', 'wiped');";
    project.write({ 'data/clone/reset.js': reset, 'data/clone/.git/HEAD': '' });
    expect(project.turn({ 'a.txt': 'other\n' })).toEqual({});
    expect(project.read('data/shop.db')).toBe('rows');
  });

  test.each(['coverage', '.cache'])('a check after the tests sees the %s that they made anew', (folder) => {
    const code = `
      const fs = require('fs');
      fs.rmSync('${folder}', { recursive: true, force: true });
      fs.mkdirSync('${folder}');
      fs.copyFileSync('a.txt', '${folder}/report');`;
    const checks = { unit: 'node --test', gate: { run: `cmp a.txt ${folder}/report`, after: ['unit'] } };
    const project = withDatabase('data/shop.db', checks, { '.gitignore': `data\n${folder}\n`, 'a.test.js': code });
    project.write({ [`${folder}/report`]: 'old' });
    expect(project.turn({ 'a.txt': 'other\n' })).toEqual({});
    expect(project.read(`${folder}/report`)).toBe('old');
  });

  test('what a run has left beside the copy hides no neighbour, and no neighbour is taken for a mark', () => {
    const code = `
      const fs = require('fs');
      if (!fs.existsSync('../v.txt')) fs.writeFileSync('../v.txt', 'made');
      require('assert').equal(fs.readFileSync('../v.txt', 'utf8'), 'made');`;
    const project = withDatabase('data/shop.db', undefined, { 'a.test.js': code, '../.rewritten': 'kept' });
    expect(project.turn({ 'a.txt': 'one\n' })).toEqual({});
    project.write({ '../v.txt': 'other' });
    expect(project.run(['check', '--no-cache']).status).toBe(1);
    expect(project.read('../.rewritten')).toBe('kept');
  });

  test('what the copy links to outlasts its removal', () => {
    const project = withDatabase('data/shop.db', undefined, { '.gitignore': 'data\n.cache\n' });
    project.write({ '../contracts/v.txt': '6', '.cache/v.txt': '7' });
    project.turn({ 'a.txt': 'other\n' });
    const copy = project.read('~/place');
    expect(fs.readFileSync(`${copy}/../contracts/v.txt`, 'utf8')).toBe('6');
    for (const command of ['install', 'uninstall']) project.run([command, 'claude-code']);
    expect([fs.existsSync(copy), project.read('../contracts/v.txt'), project.read('.cache/v.txt')]).toEqual([
      false,
      '6',
      '7',
    ]);
  });

  test('tests in the affected packages leave it alone, though the root has no such script', () => {
    const project = withDatabase(
      'packages/api/data/shop.db',
      { unit: { run: 'npm test', scope: 'affected' } },
      {
        'package.json': { workspaces: ['packages/*'] },
        'packages/api/package.json': { name: 'api', scripts: { test: 'node --test' } },
        'packages/api/a.test.js': wiping('data/shop.db'),
        'packages/api/a.txt': 'fine\n',
      },
    );
    expect(project.turn({ 'packages/api/a.txt': 'other\n' })).toEqual({});
    expect([ranInTree(project), project.read('packages/api/data/shop.db')]).toEqual([false, 'rows']);
  });

  test('where tests fail, the person and the agent are told of the copy', () => {
    const project = withDatabase('data/shop.db', undefined, { 'a.txt': 'BAD\n' });
    expect(project.turn({ 'b.txt': '' }).note).toContain('to keep it from data/shop.db');
    project.turn({ 'a.txt': 'fine\n' });
    expect(project.turn({ 'a.txt': 'BAD\n' }).followUp).toContain('on a copy of data/shop.db');
    expect(project.read('data/shop.db')).toBe('rows');
  });

  test('tests are skipped if it is too large for the copy', () => {
    const project = withDatabase('data/shop.db');
    fs.truncateSync(project.path('data/shop.db'), 1100 * 1024 ** 2);
    expect(project.turn({ 'a.txt': 'other\n' }).note).toMatch(/skipped.*the copy lacks data\/shop\.db/);
  });

  test("one in a hidden folder that the project does not name is another tool's", () => {
    const project = withDatabase('data/test.db', undefined, { '.notes/index.db': '', 'README.md': 'See .notes.' });
    expect(project.turn({ 'a.txt': 'other\n' })).toEqual({});
    expect(ranInTree(project)).toBe(true);
  });

  test("a workspace's packages are kept from each other's", () => {
    const file = 'packages/db/shop.sqlite3';
    const checks = {
      unit: { run: 'cd ../.. && node --test', cwd: 'packages/api' },
      db: { run: 'true', cwd: 'packages/db' },
    };
    const project = withDatabase(file, checks, {
      'package.json': { workspaces: ['packages/*'] },
      'packages/api/package.json': { name: 'api' },
      'packages/db/package.json': { name: 'db' },
    });
    expect(project.turn({ 'a.txt': 'other\n' })).toEqual({});
    expect(project.read(file)).toBe('rows');
  });

  test('a test that only asks for a container engine is not skipped', () => {
    const asks = `require('child_process').execSync('docker --version');${wiping('data/shop.db')}`;
    const project = withDatabase('data/shop.db', undefined, { 'a.test.js': asks, '~/bin/docker': '#!/bin/sh\n' });
    fs.chmodSync(project.path('~/bin/docker'), 0o755);
    expect(project.run(['check'], { env: { PATH: `${project.path('~/bin')}:${process.env.PATH}` } }).status).toBe(0);
    expect(project.read('data/shop.db')).toBe('rows');
  });

  test('one that appears later is kept from then on', () => {
    const project = withDatabase('data/shop.db');
    project.remove('data');
    project.turn({ 'a.txt': 'one\n' });
    expect(ranInTree(project)).toBe(true);
    project.write({ 'data/shop.db': 'rows' });
    project.turn({ 'a.txt': 'two\n' });
    expect(project.read('data/shop.db')).toBe('rows');
  });

  test.each([
    ['a file for tests', 'data/test.db'],
    ['a cache', 'dist/index.db'],
    ['"isolated": false', 'data/shop.db', { unit: { run: 'node --test', isolated: false } }],
    ['a check that runs no tests', 'data/shop.db', { generate: 'node generate.js' }],
    ['tests that would compile anew there', 'data/shop.db', { unit: 'node --test || cargo test' }],
    [
      'the file of another project',
      'api/shop.sqlite3',
      { unit: { run: 'cd .. && node --test', cwd: 'web' }, api: { run: 'true', cwd: 'api' } },
    ],
  ])('no copy is made for %s', (_, file, checks) => {
    const project = withDatabase(file, checks, { 'web/a.txt': '', 'generate.js': wiping(file) });
    expect(project.turn({ 'a.txt': 'other\n' })).toEqual({});
    expect(ranInTree(project)).toBe(true);
  });

  test('tests that would not stay in a copy run as usual, and are not skipped', () => {
    const project = withDatabase('data/shop.db');
    project.configure(() => ({ checks: { unit: `node --test ${project.root}/a.test.js` } }));
    project.commit();
    expect(project.turn({ 'a.txt': 'BAD\n' }).followUp).toContain('wipes');
  });

  test("in CI, `check` leaves what it writes for the job's later steps", () => {
    const project = withDatabase('prisma/dev.db');
    expect(project.run(['check'], { env: { CI: 'true' } }).status).toBe(0);
    expect(ranInTree(project)).toBe(true);
  });
});
