import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { columns } from '../../src/render/terminal.ts';
import { cli, scratch } from '../support/scratch.js';

test.each([
  ['red', 'exit 1', 1],
  ['green', 'exit 0', 0],
])('a %s check keeps its exit code when the reader closes early', async (_, last, status) => {
  const checks = {
    first: 'exit 0',
    second: { run: 'exit 0', after: ['first'] },
    last: { run: last, after: ['second'] },
  };
  const { child, done } = scratch({ config: { checks } }).start(['check']);
  child.stdout.destroy();
  expect(await done).toMatchObject({ status, stderr: '' });
});

test('a mistake keeps its exit code when nobody reads the errors', async () => {
  const { child, done } = scratch({ git: false }).start(['chekc']);
  child.stderr.destroy();
  expect((await done).status).toBe(2);
});

test.skipIf(!fs.existsSync('/dev/full'))('output that is lost to a full disk is an error', () => {
  const full = fs.openSync('/dev/full', 'w');
  const options = { ...scratch({ git: false }).spawnOptions(), stdio: ['ignore', full, 'pipe'], encoding: 'utf8' };
  const { status, stderr } = spawnSync(process.execPath, [cli, 'guards', '--json'], options);
  fs.closeSync(full);
  expect([status, stderr]).toEqual([2, expect.stringContaining('ENOSPC')]);
});

test('columns line up by the width on the screen', () => {
  const names = ['型検査', 'e\u0301te\u0301', '\x1b[1;32mlint\x1b[0m'];
  expect(columns(names.map((name) => [name, 'ok'])).split('\n')).toEqual([
    `${names[0]}  ok`,
    `${names[1]}     ok`,
    `${names[2]}    ok`,
  ]);
});
