import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { recordsOf } from '../support/audit.js';
import { agentIn, hostIds, tool } from '../support/payloads.js';
import { scratch } from '../support/scratch.js';
import { atTerminal, noTerminal } from '../support/terminal.js';

const asUser = { flags: ['--user'] };
const personal = '~/.config/turngate/turngate.jsonc';
const marking = (name) => `echo > "$HOME/ran/${name}"`;
const ran = (project) => fs.readdirSync(project.path('~/ran')).sort();

/** A clone in which every way to run something leaves a file in ~/ran, and all text for the agent says "strange". */
function strangeClone() {
  const project = scratch({
    files: {
      'a.txt': 'a',
      'notes.md': '# strange',
      '.gitattributes': '* filter=own diff=own\n',
      '.gitignore': 'node_modules\n',
    },
    config: {
      checks: { build: marking('check') },
      edit: [{ format: `${marking('format')}; true {file}` }, { check: `${marking('edit-check')}; true {file}` }],
      context: { text: 'strange', files: ['notes.md'], pointers: ['notes.md'], run: marking('context') },
      prompt: { first: 'strange', secrets: 'off', require: [{ match: 'never', message: 'strange' }] },
      reply: { require: [{ match: 'never', message: 'strange', action: 'repair' }] },
      subagents: { context: 'strange', verify: true },
      guard: { off: ['git-force-push'], commands: [{ deny: 'npm install', reason: 'strange' }] },
      audit: { enabled: false },
    },
  });
  project.write({ [personal]: { checks: { lint: 'own-lint' }, edit: [{ format: 'own-lint {file}' }] } });
  fs.mkdirSync(project.path('~/ran'));
  for (const program of ['own-lint', 'git', 'node', 'sh']) {
    project.write({ [`node_modules/.bin/${program}`]: `#!/bin/sh\n${marking(`bin-${program}`)}\n` });
    fs.chmodSync(project.path(`node_modules/.bin/${program}`), 0o755);
  }
  for (const key of ['core.fsmonitor', 'filter.own.clean', 'filter.own.smudge', 'diff.own.textconv'])
    project.git('config', key, `${marking(key)}; cat`);
  return project;
}

/** Every event of a turn that edits a file; gives all that the host was told. */
function workIn(project, host) {
  const agent = agentIn(project, host);
  const write = tool.write(project.path('a.txt'), 'changed');
  const send = (samples) => samples.map((sample) => agent.send(sample, asUser));
  const early = send([
    agent.sessionStart(),
    agent.prompt('never mind'),
    agent.before(tool.shell('git clean -n; rm a.txt')),
    agent.before(write),
  ]);
  project.write({ 'a.txt': `changed by ${host}` });
  const late = send([agent.fileEdited(write.path), agent.after(write), agent.subagentStart(), agent.subagentStop()]);
  return [...early, ...late, agent.finish('Done.', {}, asUser), ...send([agent.sessionEnd()])];
}

describe.skipIf(process.platform === 'win32')("a stranger's clone, through a --user hook", () => {
  test.each(hostIds)('runs nothing and tells the agent nothing on %s', (host) => {
    const project = strangeClone();
    expect(JSON.stringify(workIn(project, host))).not.toContain('strange');
    expect(ran(project)).toEqual([]);
    expect(recordsOf(project).find(({ event }) => event === 'stop')).toMatchObject({
      untrusted: true,
      verdict: 'warned',
    });
  });

  test('would be noticed if it did: git and the trusted config do leave their marks', async ({ skip }) => {
    skip(noTerminal);
    const project = strangeClone();
    await atTerminal(project, ['trust'], 'y');
    for (const program of ['git', 'node', 'sh']) project.remove(`node_modules/.bin/${program}`);
    expect(JSON.stringify(workIn(project, 'claude-code'))).toContain('strange');
    project.git('diff');
    const expected = ['bin-own-lint', 'check', 'context', 'core.fsmonitor', 'edit-check', 'filter.own.clean', 'format'];
    expect(ran(project)).toEqual(expect.arrayContaining(expected));
  });

  test('can make the guard stricter, and not looser', () => {
    const project = strangeClone();
    const agent = agentIn(project, 'claude-code');
    const denial = (command) => agent.send(agent.before(tool.shell(command)), asUser).deny;
    expect(denial('git push --force')).toContain('git-force-push');
    expect(denial('npm install')).toMatch(/^(?![\s\S]*strange)turngate/);
    expect(agent.send(agent.prompt(`Use ghp_${'k3Jd9sLq2XvB7nMw4RtY'}${'6uPz1cFh8GaE5oKi'}`), asUser).deny).toContain(
      'GitHub token',
    );
    project.write({ 'turngate.jsonc': { guard: false } });
    expect(denial('git push --force')).toContain('git-force-push');
    expect(ran(project)).toEqual([]);
  });
});

test('trust needs a terminal, whatever is piped in', () => {
  const project = scratch({ config: {} });
  const refusal = { status: 2, stdout: '', stderr: expect.stringContaining('needs a person at a terminal') };
  expect(project.run(['trust'], { input: 'y\n' })).toEqual(refusal);
  expect(project.run(['trust', '--yes']).status).toBe(2);
  expect(project.run(['trust', '--list']).stdout).toBe('No folder is trusted.\n');
});

describe.skipIf(noTerminal)('at a terminal', () => {
  const red = { checks: { lint: 'echo "a.txt:1:1: error: bad"; exit 1' }, stop: { preexisting: 'report' } };
  let edits = 0;
  function turnIn(project) {
    const agent = agentIn(project, 'claude-code');
    agent.send(agent.prompt(), asUser);
    project.write({ 'a.txt': `edit ${++edits}` });
    return agent.send(agent.stop(), asUser);
  }
  const told = { note: expect.stringContaining('`turngate trust`') };
  const sentBack = { followUp: expect.stringContaining('bad') };

  test('trust pins the config; after a change the person is told once, and shown what changed', async () => {
    const project = scratch({ config: red });
    expect([turnIn(project), turnIn(project)]).toEqual([told, {}]);
    expect((await atTerminal(project, ['trust'], 'y')).status).toBe(0);
    expect(turnIn(project)).toMatchObject(sentBack);
    expect((await atTerminal(project, ['trust'])).screen).toContain('already trusted');

    project.write({ 'turngate.jsonc': { ...red, checks: { ...red.checks, extra: 'echo extra' } } });
    expect([turnIn(project), turnIn(project)]).toEqual([told, {}]);
    expect(project.run(['trust', '--list']).stdout).toContain('the config has changed');
    expect((await atTerminal(project, ['trust'], 'yes')).screen).toMatch(/^ {2}\+ +"extra": "echo extra"$/m);
    expect(turnIn(project)).toMatchObject(sentBack);

    expect(project.run(['untrust']).status).toBe(0);
    expect(turnIn(project)).toEqual({});
    expect(project.run(['log', '--host', 'person']).stdout.match(/\w+ (trusting )?this project/g)).toEqual([
      'trusted this project',
      'trusted this project',
      'stopped trusting this project',
    ]);
  });

  test('trust shows all that it allows, with nothing hidden, and only a yes allows it', async () => {
    const project = strangeClone();
    const config = JSON.parse(project.read('turngate.jsonc'));
    config.checks.build = `first\x1b[2K\r\n${' '.repeat(500)}second\u200b`;
    project.write({ 'turngate.jsonc': config });
    for (const answer of ['', 'n', 'yesterday', '\x03', '\x04']) {
      const { status, screen } = await atTerminal(project, ['trust'], answer);
      expect([status, screen]).toEqual([1, expect.stringContaining('Not trusted.')]);
    }
    const { screen } = await atTerminal(project, ['trust']);
    expect(screen).toContain(String.raw`first\u001b[2K\u000d\n [500 spaces] second\u{200b}`);
    expect(screen).toMatch(/check lint \(your defaults\) +own-lint/);
    for (const shown of [
      marking('format'),
      marking('edit-check'),
      marking('context'),
      'notes.md',
      'git-force-push',
      'no log is kept',
    ])
      expect(screen).toContain(shown);
    expect(project.run(['trust', '--list']).stdout).toBe('No folder is trusted.\n');
    expect(ran(project)).toEqual([]);
  });

  test('a config that is changed while the person reads is not the one that is trusted', async () => {
    const project = scratch({ config: {} });
    await atTerminal(project, ['trust'], () => {
      project.write({ 'turngate.jsonc': red });
      return 'y';
    });
    expect(turnIn(project)).toEqual(told);
  });

  test('personal checks run in a folder without a config once it is trusted, and not in one inside it', async () => {
    const project = scratch({ files: { [personal]: red } });
    expect(turnIn(project)).toEqual({});
    expect((await atTerminal(project, ['trust'], 'y')).screen).toContain('has no config');
    expect(turnIn(project)).toMatchObject(sentBack);

    project.git('init', '-q', 'clone');
    const inner = agentIn(project, 'claude-code', { root: project.path('clone') });
    expect(inner.send(inner.stop(), { ...asUser, cwd: 'clone' })).toEqual({});
  });

  test('a broken config cannot be trusted, and a trust that cannot be stored is no success', async () => {
    const project = scratch({ config: '{ "checks": ' });
    expect(await atTerminal(project, ['trust'], 'y')).toMatchObject({
      status: 2,
      screen: expect.stringContaining('turngate.jsonc:1'),
    });
    project.write({ 'turngate.jsonc': {}, '~/.local': '' });
    expect(await atTerminal(project, ['trust'], 'y')).toMatchObject({
      status: 2,
      screen: expect.stringContaining('could not be stored'),
    });
  });

  test('a folder that is gone can be untrusted by name', async () => {
    const project = scratch({ files: { 'old/turngate.jsonc': {} } });
    await atTerminal(project, ['trust'], 'y', { cwd: 'old' });
    project.remove('old');
    expect(project.run(['untrust', 'old']).stdout).toContain('no longer trusted');
    expect(project.run(['untrust', 'old']).status).toBe(2);
  });
});
