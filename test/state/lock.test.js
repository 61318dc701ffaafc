import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { withLock } from '../../src/platform/lock.ts';
import { checkout, scratch } from '../support/scratch.js';

const deadPid = () => String(spawnSync(process.execPath, ['-e', '']).pid);
const never = Number.POSITIVE_INFINITY;

/** Takes each lock that it is sent. Creating a file that must not exist yet shows whether it is alone inside. */
const waiter = `
  const fs = require('node:fs');
  const { rmSync } = fs;
  // A slow removal widens the gap between finding a lock dead and removing it.
  fs.rmSync = (file, options) => {
    if (/lock-\\d+$/.test(file)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Number(process.argv[2]));
    rmSync(file, options);
  };
  const { withLock } = require('./lock.cjs');
  process.on('message', (file) =>
    withLock(file, Infinity, async () => {
      fs.writeFileSync(file + '.inside', '', { flag: 'wx' });
      await new Promise((resolve) => setTimeout(resolve, 25));
      rmSync(file + '.inside');
    }).then(() => process.send('alone'), (error) => process.send(error.code)));
  process.send('ready');
`;

test("several waiters on a dead owner's lock get it one at a time", async ({ onTestFinished }) => {
  const project = scratch({ git: false, files: { 'waiter.cjs': waiter } });
  buildSync({
    entryPoints: [path.join(checkout, 'src/platform/lock.ts')],
    bundle: true,
    platform: 'node',
    outfile: project.path('lock.cjs'),
  });
  const waiters = [2, 8, 14, 20].map((delay) =>
    spawn(process.execPath, [project.path('waiter.cjs'), String(delay)], {
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    }),
  );
  onTestFinished(() => {
    for (const child of waiters) child.kill();
  });
  const replies = () => Promise.all(waiters.map(async (child) => (await once(child, 'message'))[0]));
  await replies();
  const pid = deadPid();
  for (let round = 0; round < 5; round++) {
    project.write({ [`lock-${round}`]: pid });
    for (const child of waiters) child.send(project.path(`lock-${round}`));
    expect(await replies()).toEqual(waiters.map(() => 'alone'));
  }
  expect(fs.readdirSync(project.root).sort()).toEqual(['lock.cjs', 'waiter.cjs']);
});

test('a process that died while taking a lock over blocks nobody', async () => {
  const project = scratch({ git: false, files: { lock: deadPid(), 'lock.takeover': deadPid() } });
  expect(await withLock(project.path('lock'), never, () => project.read('lock'))).toBe(String(process.pid));
});

test('a lock that was taken over is left to its new owner', async () => {
  const project = scratch({ git: false });
  await withLock(project.path('lock'), never, () => {
    project.remove('lock');
    project.write({ lock: '1' });
  });
  expect(project.read('lock')).toBe('1');
});

function silentLock(pid, seconds) {
  const project = scratch({ git: false, files: { lock: String(pid) } });
  fs.utimesSync(project.path('lock'), Date.now() / 1000 - seconds, Date.now() / 1000 - seconds);
  return project;
}

test('a live owner keeps its lock while its heartbeat is held up', async () => {
  // Process 1 is as old as the machine, so it may have taken the lock at any time since.
  const project = silentLock(process.platform === 'linux' ? 1 : process.ppid, 35);
  const before = project.read('lock');
  expect(await withLock(project.path('lock'), Date.now() + 100, () => project.read('lock'))).toBe(before);
});

test.runIf(process.platform === 'linux')(
  "a process that has only inherited the owner's id does not keep the lock",
  async () => {
    const project = silentLock(process.pid, process.uptime() + 60);
    const ageInside = () => Date.now() - fs.statSync(project.path('lock')).mtimeMs;
    expect(await withLock(project.path('lock'), Date.now() + 5000, ageInside)).toBeLessThan(60_000);
  },
);

test('waiting can be cancelled, and the work is then not done', async () => {
  const project = scratch({ git: false, files: { lock: String(process.ppid) } });
  const controller = new AbortController();
  const waiting = withLock(project.path('lock'), never, () => project.write({ done: '' }), controller.signal);
  controller.abort(new Error('cancelled'));
  await expect(waiting).rejects.toThrow('cancelled');
  expect(fs.readdirSync(project.root)).toEqual(['lock']);
});
