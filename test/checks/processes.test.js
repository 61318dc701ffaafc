import os from 'node:os';
import { expect, test } from 'vitest';
import { gated, isAlive, posix } from '../support/gated.js';

/** Starts a child that ignores SIGTERM and one that leaves the process group, writes down their ids, and hangs. */
const family = `
  const { spawn } = require('child_process');
  const stubborn = "process.on('SIGTERM', () => {}); setTimeout(() => {}, 100000)";
  const pids = [false, true].map((detached) => spawn(process.execPath, ['-e', stubborn], { detached, stdio: 'inherit' }).pid);
  console.log('still working');
  require('fs').writeFileSync(__dirname + '/pids', JSON.stringify([process.pid, ...pids]));`;
const survivors = (project) => JSON.parse(project.read('~/pids')).filter(isAlive);
const patiently = { timeout: 30_000 };

test('past its timeout a check and all its children end, and the result is not stored', async () => {
  const project = gated(({ script }) => ({ checks: { slow: { run: script(family), timeout: 4 } } }));
  expect(project.stop().followUp).toMatch(/timed out\nIt was ended after \d+ s\.\n```\nstill working/);
  await expect.poll(() => survivors(project), patiently).toEqual([]);
  expect(JSON.parse(project.run(['check', '--json']).stdout).checks[0]).toMatchObject({
    status: 'timeout',
    reused: false,
  });
});

test.runIf(posix).each(['SIGTERM', 'SIGKILL'])(
  'when the host ends the hook with %s, the checks end too',
  async (signal) => {
    const project = gated(({ script }) => ({ checks: { slow: script(family) } }));
    const { child } = project.start(['hook', 'cursor', 'stop']);
    child.stdin.end('{"status":"completed","loop_count":0}');
    await expect.poll(() => survivors(project).length, patiently).toBe(3);
    child.kill(signal);
    await expect.poll(() => survivors(project), patiently).toEqual([]);
    project.configure(({ lint }) => ({ checks: { lint: lint() } }));
    expect(project.stop()).toEqual({});
  },
);

test("the hook answers within the host's own limit, whatever stop.timeout says", () => {
  const project = gated(({ script }) => ({ checks: { slow: script('setTimeout(() => {}, 1e6)') } }), {
    host: 'cursor',
  });
  project.write({
    '.cursor/hooks.json': {
      version: 1,
      hooks: { stop: [{ command: 'node .turngate/hook.cjs hook cursor stop', timeout: 8 }] },
    },
  });
  expect(project.stop().followUp).toMatch(/It was ended after [0-5] s/);
});

test.runIf(posix)('a device that a script names is not read to judge its failure', () => {
  const script = 'head -c 4 /dev/urandom < /dev/zero > /dev/null; ! grep -n BAD /dev/null a.txt';
  const project = gated(() => ({ checks: { lint: 'sh check.sh' } }), { files: { 'check.sh': script, 'a.txt': '' } });
  expect(project.turn({ 'a.txt': 'BAD_new\n' }).followUp).toContain('BAD_new');
});

test('a check gets no input, is told not to watch, and may leave a process behind', () => {
  const source = `
    require('assert').equal(require('fs').readFileSync(0, 'utf8') + process.env.CI + !!process.stdout.isTTY, 'truefalse');
    const daemon = require('child_process').spawn(process.execPath, ['-e', 'setTimeout(() => {}, 1e6)'], { stdio: 'inherit', detached: true, cwd: require('os').tmpdir() });
    require('fs').writeFileSync(__dirname + '/pids', JSON.stringify([daemon.pid]));
    daemon.unref();`;
  const project = gated(({ script }) => ({ checks: { daemon: script(source) } }));
  expect(project.stop()).toEqual({});
  const left = survivors(project);
  for (const pid of left) process.kill(pid);
  expect(left).toHaveLength(1);
});

test.runIf(posix)('a check may write to /dev/stderr, and one that kills its own group has failed', () => {
  const project = gated(() => ({
    checks: { device: 'echo to-the-device > /dev/stderr; exit 4', group: 'kill -KILL 0' },
  }));
  expect(project.stop().followUp).toMatch(/exit code 4\n```\nto-the-device\n```[\s\S]*## group/);
});

test('checks run side by side, no more of them than there are cores', () => {
  const cores = os.availableParallelism();
  const meet = `
    const fs = require('fs'), room = __dirname + '/room';
    fs.mkdirSync(room, { recursive: true });
    fs.writeFileSync(room + '/' + process.pid, '');
    const timer = setInterval(() => {
      const present = fs.readdirSync(room).length;
      if (present < ${cores} && !fs.existsSync(__dirname + '/met')) return;
      clearInterval(timer);
      fs.appendFileSync(__dirname + '/met', present + '\\n');
      setTimeout(() => fs.rmSync(room + '/' + process.pid), 300);
    }, 20);`;
  const project = gated(({ script }) => {
    const run = script(meet);
    return { checks: Object.fromEntries(Array.from({ length: cores + 2 }, (_, index) => [`c${index}`, run])) };
  });
  expect(project.stop()).toEqual({});
  expect(Math.max(...project.read('~/met').trim().split('\n').map(Number))).toBe(cores);
});
