// What 0.1.0 left in the state folder, opened by today's build.
import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { addHistory, logOf, recordsOf } from '../support/audit.js';
import { fixture, Scratch, scratch } from '../support/scratch.js';
import { breaks } from './compare.js';
import { hosts, stopAfter } from './hosts.js';
import { jsonLines, onWindows, sample, sampleText } from './samples.js';

describe.skipIf(onWindows)('the audit log', () => {
  let project;
  let stored;
  const output = (...args) => {
    const result = project.run(args, { env: { TZ: 'UTC' } });
    expect(result).toMatchObject({ status: 0, stderr: '' });
    return result.stdout;
  };
  const readings = sample('state/audit-readings.json');
  const titled = (list) => list.map((reading) => [reading.run.join(' '), reading]);

  beforeAll(() => {
    project = new Scratch();
    const text = sampleText('state/audit.jsonl', project);
    project.write({ [logOf(project)]: text });
    stored = jsonLines(text);
  });
  afterAll(() => project.dispose());

  test('log gives every record, with every field as it was stored', () => {
    expect(breaks(stored, jsonLines(output('log', '--json', '--all-projects')))).toEqual([]);
    const timeline = output('log', '--all', '--all-projects', '--limit', '100');
    expect(stored.filter(({ id }) => !timeline.includes(id))).toEqual([]);
  });

  test.each(titled(readings.log))('%s selects the same records', (_, { run, ids }) => {
    expect(output(...run).match(new RegExp(stored.map(({ id }) => id).join('|'), 'g')) ?? []).toEqual(ids);
  });

  test.each(titled(readings.stats))('%s gives the same figures', (_, { run, json }) => {
    expect(breaks(json, JSON.parse(output(...run)))).toEqual([]);
  });

  test('why finds a record by the start of its id, and explains it', () => {
    const denial = stored.find(({ verdict }) => verdict === 'denied');
    const repair = stored.find(({ verdict }) => verdict === 'repair');
    expect(breaks(repair, JSON.parse(output('why', repair.id.slice(0, 5), '--json')))).toEqual([]);
    expect(output('why', repair.id)).toContain(repair.checks.find(({ status }) => status === 'failed').name);
    expect(output('why', denial.id)).toContain(denial.rule);
  });

  test.each(['--follow', '-f'])('log %s goes on to new records', async (flag) => {
    const { child, out } = project.start(['log', flag, '--json', '--since', '1h']);
    onTestFinished(() => child.kill());
    for (const id of [`first${flag}`, `second${flag}`]) {
      addHistory(project, [{ id }]);
      await vi.waitFor(() => expect(out.stdout).toContain(id), { timeout: 60_000 });
    }
  });
});

test.skipIf(onWindows)('a trust record holds for its folder and its exact config, and for no other', () => {
  const files = sample('installs/project-files.json');
  const project = scratch({ files, commit: false });
  const written = Object.entries(sample('installs/user-fail-open.json', project));
  project.write(Object.fromEntries(written.filter(([name]) => name.includes('/trust/'))));
  project.write({ '~/other/app/turngate.jsonc': files['turngate.jsonc'] });
  const trustIn = (cwd) => JSON.parse(project.run(['status', '--json'], { cwd }).stdout).trust;

  expect([trustIn('.'), trustIn('~/other/app')]).toEqual(['trusted', 'untrusted']);
  project.write({ 'turngate.jsonc': `${files['turngate.jsonc']} ` });
  expect(trustIn('.')).toBe('changed');
});

test('a nap lasts until its time', () => {
  const project = scratch({ git: false });
  const until = new Date(Date.now() + 360_000);
  project.write({ [`${project.state}/nap.json`]: fixture('state-v1/nap.json').replace(/\d{13}/, until.getTime()) });
  expect(JSON.parse(project.run(['status', '--json']).stdout).nap).toMatchObject({ all: false, until: until.toJSON() });
});

describe.skipIf(onWindows)('after an upgrade between a red stop and the next', () => {
  function inMidTurn(host, answer) {
    const project = scratch({ files: sample('installs/project-files.json') });
    const { text, base64, folders } = sample(`state/mid-turn-${host}.json`, project);
    project.write(text);
    for (const [name, content] of Object.entries(base64)) project.write({ [name]: Buffer.from(content, 'base64') });
    for (const name of folders) fs.mkdirSync(project.path(name), { recursive: true });
    project.write({ 'answer.txt': answer });
    const result = project.hook(host, hosts[host].events.stop, stopAfter(project, host, 1));
    expect(result.status).toBe(0);
    return { followUp: hosts[host].followUp(result.answer), verdict: recordsOf(project).at(-1).verdict };
  }

  test('work that is left as it was does not pass', () => {
    expect(['red', 'repair']).toContain(inMidTurn('claude-code', 'wrong\n').verdict);
  });

  test('work that is still broken is sent back', () => {
    const followUp = expect.stringContaining('wrong again');
    expect(inMidTurn('cursor', 'wrong again\n')).toEqual({ verdict: 'repair', followUp });
  });

  test('repaired work is green', () => {
    expect(inMidTurn('claude-code', 'right again\n')).toEqual({ verdict: 'green', followUp: undefined });
  });
});
