// Tests and builds run in a copy while the project holds a database file.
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
  const files = { '.gitignore': 'data\n.local\n*.sqlite3\ndist\n', 'a.txt': 'fine\n', 'a.test.js': wiping(file) };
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

  test.each(['db.sqlite3', '.local/state/shop.sqlite', 'prisma/dev.db', 'latest.duckdb'])(
    '`check` leaves %s alone',
    (file) => {
      const project = withDatabase(file);
      const { status, stdout, stderr } = project.run(['check']);
      expect([status, stdout + stderr]).toEqual([0, expect.stringContaining(`so that it cannot change ${file}.`)]);
      expect(project.read(file)).toBe('rows');
    },
  );

  test('a script that cannot be read counts by the name of its check', () => {
    const project = withDatabase('data/shop.db', { 'test-all': 'node a.test.js' });
    expect(project.turn({ 'a.txt': 'other\n' })).toEqual({});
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
    ['a check that runs no tests', 'data/shop.db', { generate: 'node a.test.js' }],
    ['tests that would compile anew there', 'data/shop.db', { unit: 'node --test || cargo test' }],
    [
      'the file of another project',
      'api/shop.sqlite3',
      { unit: { run: 'cd .. && node --test', cwd: 'web' }, api: { run: 'true', cwd: 'api' } },
    ],
  ])('no copy is made for %s', (_, file, checks) => {
    const project = withDatabase(file, checks, { 'web/a.txt': '' });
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
