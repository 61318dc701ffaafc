import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { fileNameFor } from '../../src/platform/hash.ts';
import { gated } from '../support/gated.js';
import { agentIn } from '../support/payloads.js';
import { scratch } from '../support/scratch.js';

const [hour, day, megabyte] = [3600, 86_400, 1024 * 1024];
const deadPid = spawnSync(process.execPath, ['-e', '']).pid;

/** A state folder with files of these ages in seconds, or `[age, bytes]`. OWN stands for this project's folder. */
function withState(files, config = {}) {
  const project = scratch({ config, git: false, files: { 'src/keep.ts': 'kept' } });
  const at = (name) => path.join(project.state, name.replace('OWN', `projects/${fileNameFor('app', project.root)}`));
  const plant = (more) => {
    const ages = new Map();
    for (const [name, spec] of Object.entries(more)) {
      const [age, bytes = 0] = [spec].flat();
      project.write({ [at(name)]: '' });
      fs.truncateSync(at(name), bytes);
      for (let file = at(name); file !== project.state; file = path.dirname(file))
        ages.set(file, Math.min(age, ages.get(file) ?? age));
    }
    for (const [file, age] of ages) fs.utimesSync(file, Date.now() / 1000 - age, Date.now() / 1000 - age);
  };
  plant(files);
  const agent = agentIn(project, 'cursor');
  const endSession = () => expect(agent.send(agent.sessionEnd())).toEqual({});
  /** On a busy machine a sweep may run out of time; it then moves its mark back, and the next goes on. */
  const sweep = () => {
    do {
      fs.rmSync(at('last-pruned'), { force: true });
      endSession();
    } while (Date.now() - fs.statSync(at('last-pruned')).mtimeMs > 30 * 60_000);
  };
  return {
    project,
    at,
    plant,
    endSession,
    sweep,
    left: (all = files) => Object.keys(all).filter((name) => fs.existsSync(at(name))),
  };
}

function expectSweep(gone, kept, config) {
  const { sweep, left, at } = withState({ ...gone, ...kept }, config);
  sweep();
  expect(left()).toEqual(Object.keys(kept));
  expect(fs.existsSync(at('trash'))).toBe(false);
}

test('old state goes, also with the log off, and what is recent or not known stays', () => {
  const gone = {
    'claims/old': 2 * hour,
    'code-cache/old': 31 * day,
    'debug.log.1': 15 * day,
    [`nap.json.${deadPid}.tmp`]: 2 * hour,
    [`OWN/conversations/new/turn.json.${deadPid}.tmp`]: 2 * hour,
    [`OWN/snapshots/index.${deadPid}.1700000000000.tmp`]: 2 * hour,
    'OWN/conversations/old/turn.json': 31 * day,
    'OWN/results/old.json': 15 * day,
    'OWN/logs/old.log': 15 * day,
    'OWN/locks/old': 2 * day,
    [`OWN/scratch/${deadPid}-a/app/a.ts`]: 0,
    'projects/paused/snapshots/HEAD': 22 * day,
    'projects/forgotten/fired/cursor': 61 * day,
    'projects/installed/results/a.json': 61 * day,
  };
  const kept = {
    'claims/new': 60,
    'code-cache/new': day,
    'debug.log': day,
    'trust/app.json': 900 * day,
    'installs/app.json': 900 * day,
    [`nap.json.${process.pid}.tmp`]: 2 * hour,
    'OWN/conversations/new/turn.json': day,
    'OWN/conversations/new/context.json': 40 * day,
    'OWN/results/new.json': day,
    'OWN/logs/new.log': day,
    'OWN/snapshots/objects/ab/old': 90 * day,
    'projects/paused/fired/cursor': 22 * day,
    'projects/installed/unknown.json': 900 * day,
  };
  expectSweep(gone, kept, { audit: { enabled: false } });
});

test('logs go by size, oldest first, but never a fresh one', () => {
  const size = 60 * megabyte;
  const logs = (folder, ages) => Object.fromEntries(ages.map((age) => [`${folder}/logs/${age}.log`, [age, size]]));
  expectSweep(logs('OWN', [5 * hour, 6 * hour]), {
    ...logs('OWN', [hour, 2 * hour, 3 * hour, 4 * hour]),
    ...logs('projects/hot', [1, 2, 3, 4, 5, 6]),
  });
});

test('only the 100 projects that were used last stay', () => {
  const used = (from, to) =>
    Object.fromEntries(
      Array.from({ length: to - from }, (_, n) => [`projects/p${from + n}/fired/cursor`, 2 * day + (from + n) * hour]),
    );
  expectSweep(used(99, 103), used(0, 99));
});

test('nothing is taken from a project in which a hook is at work', () => {
  const signs = ['locks/check', `scratch/${process.pid}-a/a.ts`, `snapshots/index.${process.pid}.1.tmp`];
  const projects = signs.map((sign, index) => ({
    [`projects/p${index}/${sign}`]: sign.endsWith('.tmp') ? 90 * day : 0,
    [`projects/p${index}/snapshots/HEAD`]: [90 * day, 600 * megabyte],
    [`projects/p${index}/logs/a.log`]: 90 * day,
  }));
  expectSweep({}, Object.assign({}, ...projects));
});

test('an overgrown snapshot store is cut back while in use, and keeps the trees of open turns and carried work', () => {
  const project = gated(({ lint }) => ({ checks: { lint: lint() }, stop: { maxRepairs: 0 } }));
  const [own, open, carrying, resting] = ['own', 'open', 'carrying', 'resting'].map((conversation) =>
    agentIn(project, 'claude-code', { conversation }),
  );
  const promptAt = (agent, text) => {
    project.write({ 'notes.md': text });
    agent.send(agent.prompt());
  };
  promptAt(resting, 'at rest');
  resting.send(resting.stop());
  promptAt(open, 'start of an open turn');
  promptAt(carrying, 'base of carried work');
  project.write({ 'a.txt': 'BAD\n' });
  carrying.send(carrying.stop());
  for (const text of ['forgotten', 'latest']) {
    promptAt(own, text);
    own.send(own.stop());
  }

  const folder = path.join(project.state, 'projects', fileNameFor('app', project.root));
  const objectOf = (text) => {
    project.write({ '~/text': text });
    const id = project.git('hash-object', project.path('~/text')).trim();
    return path.join(folder, 'snapshots', 'objects', id.slice(0, 2), id.slice(2));
  };
  const texts = ['at rest', 'start of an open turn', 'base of carried work', 'forgotten', 'latest'];
  for (const text of ['at rest', 'forgotten']) {
    fs.chmodSync(objectOf(text), 0o600);
    fs.truncateSync(objectOf(text), 300 * megabyte);
  }
  const then = Date.now() / 1000 - 4 * hour;
  for (const name of fs.readdirSync(folder, { recursive: true })) fs.utimesSync(path.join(folder, name), then, then);
  project.write({ [path.join(folder, 'locks', 'check')]: '' });
  fs.rmSync(path.join(project.state, 'last-pruned'));
  own.send(own.stop());
  expect(texts.filter((text) => fs.existsSync(objectOf(text)))).toEqual([
    'start of an open turn',
    'base of carried work',
    'latest',
  ]);
});

test.skipIf(process.platform === 'win32')('links from a scratch copy into the project are not followed', () => {
  const copy = `OWN/scratch/${deadPid}-a`;
  const { project, at, sweep } = withState({ [`${copy}/a.ts`]: 0 });
  fs.utimesSync(project.path('src/keep.ts'), 1, 1);
  for (const link of [`${copy}/node_modules`, `OWN/scratch/${deadPid}-b`, 'OWN/logs', 'claims', 'trash'])
    fs.symlinkSync(project.path('src'), at(link));
  sweep();
  expect(fs.readdirSync(project.path('src'))).toEqual(['keep.ts']);
  expect(fs.readdirSync(at('OWN/scratch'))).toEqual([]);
});

test('a sweep comes at most once an hour', () => {
  const { endSession, plant, left } = withState({ 'claims/old': day, 'last-pruned': hour / 2 });
  endSession();
  expect(left()).toContain('claims/old');
  plant({ 'last-pruned': 2 * hour });
  endSession();
  expect(left()).not.toContain('claims/old');
});
