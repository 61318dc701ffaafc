import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { sharedProject } from '../support/chats.js';
import { isAlive, posix } from '../support/gated.js';

const soon = (read) => expect.poll(read, { timeout: 60_000, interval: 50 });

/** The check notes its process, and waits while the file `~/hold` exists. */
function setUp(settings = { early: true }) {
  const wait = `const fs = require('fs');
    fs.appendFileSync(__dirname + '/started', process.pid + '\\n');
    const timer = setInterval(() => fs.existsSync(__dirname + '/hold') || clearInterval(timer), 20);`;
  const project = sharedProject({
    files: { 'a.txt': 'fine\n', 'old.txt': 'BAD_old\n' },
    extra: ({ lint, script }) => ({
      checks: { lint: { run: `${script(wait)}; ${lint()}`, inputs: ['*.txt'], ...settings } },
    }),
  });
  const worker = () => {
    const lock = fs.readdirSync(project.state, { recursive: true }).find((name) => /locks.early$/.test(name));
    return lock && Number(fs.readFileSync(`${project.state}/${lock}`, 'utf8'));
  };
  const started = () => (project.exists('~/started') ? project.read('~/started').trim().split('\n').map(Number) : []);
  const settles = (runs) => soon(() => [started().length, worker()]).toEqual([runs, undefined]);
  onTestFinished(async () => {
    project.remove('~/hold');
    await soon(() => isAlive(worker())).toBe(false);
  });
  return { project, chat: project.chat(), worker, started, settles };
}

const onPosix = test.skipIf(!posix);

onPosix('the stop runs nothing after early runs, and knows old from new without a copy', async () => {
  const { project, chat, settles } = setUp();
  chat.ask();
  await settles(1);
  chat.write('a.txt', 'BAD_new\n');
  await settles(2);
  const { followUp } = chat.stop();
  expect(followUp).toContain('found BAD_new');
  expect(followUp).not.toContain('BAD_old');
  expect(project.ran()).toEqual(['lint', 'lint']);
});

onPosix('an edit of an input cancels the run, and an edit of another file does not', async () => {
  const { project, chat, started } = setUp();
  project.write({ '~/hold': '' });
  chat.ask();
  await soon(started).toHaveLength(1);
  chat.write('README.md', 'words\n');
  expect(JSON.parse(project.run(['status', '--json']).stdout).earlyRun.checks).toEqual(['lint']);
  expect(started().map(isAlive)).toEqual([true]);
  chat.write('a.txt', 'BAD_new\n');
  await soon(() => started().map(isAlive)).toEqual([false, true]);
  project.remove('~/hold');
  expect(chat.stop().followUp).toContain('found BAD_new');
});

onPosix('a stop joins the run that is under way', async () => {
  const { project, chat, started, settles } = setUp();
  chat.ask();
  await settles(1);
  project.write({ '~/hold': '' });
  chat.write('a.txt', 'BAD_new\n');
  await soon(started).toHaveLength(2);
  const stop = chat.agent.sendAsync(chat.agent.stop());
  const request = fs
    .readdirSync(project.state, { recursive: true })
    .find((name) => name.endsWith('early-request.json'));
  await soon(() => fs.readFileSync(`${project.state}/${request}`, 'utf8')).toContain('awaited');
  project.remove('~/hold');
  expect((await stop).followUp).toContain('found BAD_new');
  await settles(2);
});

onPosix('a killed worker leaves nothing running, and the stop is right without it', async () => {
  const { project, chat, started, worker } = setUp();
  project.write({ '~/hold': '' });
  chat.ask();
  await soon(started).toHaveLength(1);
  process.kill(worker(), 'SIGKILL');
  await soon(() => started().some(isAlive)).toBe(false);
  expect(JSON.parse(project.run(['status', '--json']).stdout).earlyRun).toBe(null);
  project.remove('~/hold');
  chat.write('a.txt', 'BAD_new\n');
  expect(chat.stop().followUp).toContain('found BAD_new');
});

onPosix('nothing is asked for without the key, or by a user hook in an untrusted folder', () => {
  for (const [settings, flags] of [
    [{}, []],
    [{ early: true }, ['--user']],
  ]) {
    const { project, chat } = setUp(settings);
    if (flags.length > 0) project.remove('.claude');
    chat.agent.send(chat.agent.prompt(), { flags });
    expect(fs.readdirSync(project.state, { recursive: true }).filter((name) => name.includes('early'))).toEqual([]);
  }
});
