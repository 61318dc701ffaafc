import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { agentIn, tool } from '../support/payloads.js';
import { scratch } from '../support/scratch.js';

const red = (options) => scratch({ config: { checks: { report: { exists: 'REPORT.md' } } }, ...options });
const stop = '{"status":"completed","loop_count":0}';
const followUp = { followup_message: expect.stringContaining('REPORT.md is missing') };

test.each([
  ['a BOM', `\uFEFF${stop}`],
  ['two BOMs and a CRLF', `\uFEFF\uFEFF${stop}\r\n`],
  ['junk', `n++${stop}`],
  ['UTF-16', Buffer.from(`\uFEFF${stop}\r\n`, 'utf16le')],
])('a payload behind %s is read', (_, input) => {
  expect(red().hook('cursor', 'stop', input)).toMatchObject({ status: 0, answer: followUp });
});

test.each(['', 'not json', '{"status":', '[]', 'null', '[{"status":"completed"}]', '\0\0\0'])(
  '%j gets the neutral answer',
  (input) => {
    const project = red();
    expect(project.hook('cursor', 'stop', input)).toMatchObject({ status: 0, stdout: '{}\n' });
    expect(project.hook('cursor', 'preToolUse', input)).toMatchObject({ status: 0, stdout: '{}\n' });
    expect(project.hook('cursor', 'preToolUse', input, { flags: ['--fail-closed'] }).answer.permission).toBe('deny');
    for (const event of ['stop', 'beforeSubmitPrompt'])
      expect(project.hook('cursor', event, input, { flags: ['--fail-closed'] }).answer).toEqual({});
  },
);

test('a payload may come in slow pieces, split inside a letter, on a stdin that never closes', async () => {
  const project = red({ name: 'äpp' });
  const { child, done } = project.start(['hook', 'cursor', 'stop'], { cwd: project.home });
  const bytes = Buffer.from(
    JSON.stringify({ model: { id: 'x' }, workspace_roots: [project.root], status: 'completed', loop_count: 0 }),
  );
  const cuts = [0, bytes.indexOf('}') + 1, bytes.indexOf('ä') + 1, bytes.length];
  for (let piece = 1; piece < cuts.length; piece++) {
    await sleep(200);
    child.stdin.write(bytes.subarray(cuts[piece - 1], cuts[piece]));
  }
  expect(JSON.parse((await done).stdout)).toEqual(followUp);
});

test.each(['', '{"status":'])('a stdin that stays open after %j still gets an answer', async (input) => {
  const { child, done } = red().start(['hook', 'cursor', 'stop']);
  child.stdin.write(input);
  expect(await done).toMatchObject({ status: 0, stdout: '{}\n' });
});

test.each([[[]], [['no-such-host', 'stop']], [['cursor', 'noSuchEvent']], [['--fail-closed']]])(
  'hook %j exits 0 with the neutral answer',
  (args) => {
    expect(red().run(['hook', ...args], { input: stop })).toMatchObject({ status: 0, stdout: '{}\n' });
  },
);

test('a flag from a later release is passed over', () => {
  expect(red().hook('cursor', 'stop', stop, { flags: ['--later'] }).answer).toEqual(followUp);
});

test('no config, no git, no open folder and a folder that is gone are all neutral', () => {
  const project = scratch({ git: false });
  for (const roots of [[project.root], [], ['/no/such/folder']]) {
    expect(project.hook('cursor', 'stop', { ...JSON.parse(stop), workspace_roots: roots })).toMatchObject({
      status: 0,
      stdout: '{}\n',
      stderr: '',
    });
  }
});

test("the project is found from outside it: by the payload, or else by the host's variable", () => {
  const project = red();
  const outside = { cwd: project.home };
  expect(
    project.hook('cursor', 'stop', { ...JSON.parse(stop), workspace_roots: [project.root] }, outside).answer,
  ).toEqual(followUp);
  expect(
    project.hook('cursor', 'stop', stop, { ...outside, env: { CURSOR_PROJECT_DIR: project.root } }).answer,
  ).toEqual(followUp);
  const agent = agentIn(project, 'claude-code', { cwd: project.home });
  expect(agent.send(agent.stop(), { ...outside, env: { CLAUDE_PROJECT_DIR: project.root } }).followUp).toContain(
    'REPORT.md',
  );
});

test('with several folders open, each is checked and one follow-up names them', () => {
  const project = red();
  project.write({ '~/docs/turngate.jsonc': { checks: { index: { exists: 'INDEX.md' } } }, '~/plain/a.txt': '' });
  const roots = ['~/plain', '~/docs', '.'].map((name) => project.path(name));
  const { answer } = project.hook('cursor', 'stop', {
    ...JSON.parse(stop),
    conversation_id: 'c',
    workspace_roots: roots,
  });
  for (const words of ['REPORT.md is missing', 'INDEX.md is missing', `In ${roots[1]}`, `In ${roots[2]}`])
    expect(answer.followup_message).toContain(words);
});

test('damaged state changes no verdict', () => {
  const staysEmpty = `node -e "process.exit(fs.statSync('a.txt').size && 3)"`;
  const project = scratch({ config: { checks: { no: staysEmpty } }, files: { 'a.txt': '' } });
  const agent = agentIn(project, 'codex');
  const verdicts = (round) => {
    project.write({ 'a.txt': '' });
    agent.send(agent.prompt());
    project.write({ 'a.txt': String(round) });
    return [
      agent.send(agent.before(tool.shell('git reset --hard'))).deny !== undefined,
      agent.send(agent.stop()).followUp?.includes('exit code 3'),
    ];
  };
  const damages = [
    (bytes) => bytes.subarray(0, bytes.length >> 1),
    (bytes) => bytes.fill(0xa5, bytes.length >> 2, Math.min((bytes.length >> 2) + 8, bytes.length)),
  ];
  expect(verdicts(0)).toEqual([true, true]);
  for (const [round, damage] of damages.entries()) {
    for (const name of fs.readdirSync(project.state, { recursive: true })) {
      const file = `${project.state}/${name}`;
      if (!fs.statSync(file).isFile()) continue;
      fs.chmodSync(file, 0o600);
      fs.writeFileSync(file, damage(fs.readFileSync(file)));
    }
    expect(verdicts(round + 1)).toEqual([true, true]);
  }
  // The snapshots work again: a turn that changes nothing is silent.
  project.write({ 'turngate.jsonc': { checks: { no: 'exit 4' } } });
  agent.send(agent.stop({ loopCount: 9 }));
  agent.send(agent.prompt());
  expect(agent.send(agent.stop())).toEqual({});
});
