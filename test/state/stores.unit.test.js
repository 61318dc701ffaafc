import fs from 'node:fs';
import { beforeEach, expect, test, vi } from 'vitest';
import { stores } from '../../src/state/layout.ts';
import { sayOnce } from '../../src/state/once.ts';
import { number, object } from '../../src/state/shape.ts';
import { openStore, pathOf } from '../../src/state/store.ts';
import { scratch } from '../support/scratch.js';

let project;
let owner;
beforeEach(() => {
  project = scratch({ git: false });
  owner = { root: project.root, conversation: 'one', trusted: true };
  vi.stubEnv('XDG_STATE_HOME', project.path('~/state'));
});

const counter = {
  scope: 'user',
  path: 'counter.json',
  version: 3,
  shape: () => object({ count: number }),
  migrations: { 1: (text) => Number(text), 2: (count) => ({ count }) },
};

test.each([
  ['this version', { v: 3, data: { count: 7 } }, { count: 7 }],
  ['two versions back', { v: 1, data: '7' }, { count: 7 }],
  ['another shape', { v: 3, data: { count: '7' } }, undefined],
  ['a version without a migration', { v: 0, data: { count: 7 } }, undefined],
  ['a later version', { v: 4, data: { count: 7 } }, undefined],
])('a file of %s', (_, stored, value) => {
  const file = pathOf(counter);
  project.write({ [file]: stored });
  expect(openStore({ ...counter, cache: false }).read()).toEqual(value);
  expect(fs.existsSync(file)).toBe(true);
  expect(openStore({ ...counter, cache: true }).read()).toEqual(value);
  expect(fs.existsSync(file)).toBe(value !== undefined);
});

test("what depends on turngate's code is stored under the build's name", () => {
  const parsed = { sources: 'text', personal: {}, project: {} };
  openStore(stores.parsedConfigs, {}, 'key').write(parsed);
  expect(openStore(stores.parsedConfigs, {}, 'key').read()).toEqual(parsed);
  expect(fs.readdirSync(project.path('~/state/turngate/configs'))).toEqual([`key-${TURNGATE_BUILD}.json`]);
});

test.each([
  [{}, { trusted: false }, true],
  [{}, { trusted: false, restricted: true }, false],
  [{ perTrust: true }, { trusted: false }, false],
  [{}, { conversation: 'two' }, false],
])('a store with %j is shared with an owner with %j: %s', (marks, other, shared) => {
  const store = { ...stores.firstPrompt, ...marks };
  openStore(store, owner).write({ begun: true });
  expect(openStore(store, { ...owner, ...other }).read()).toEqual(shared ? { begun: true } : undefined);
});

test('a thing is said once in a conversation, or once in a project', async () => {
  const other = { ...owner, conversation: 'two' };
  expect(await sayOnce(stores.reminders, owner, ['a', 'a'])).toEqual({ fresh: ['a'], remembered: true });
  expect((await sayOnce(stores.reminders, owner, ['a', 'b'])).fresh).toEqual(['b']);
  expect((await sayOnce(stores.reminders, other, ['a'])).fresh).toEqual(['a']);
  expect((await sayOnce(stores.distrustNotes, owner, ['a'])).fresh).toEqual(['a']);
  expect((await sayOnce(stores.distrustNotes, other, ['a'])).fresh).toEqual([]);
});

test('where nothing can be stored, the caller is told', async () => {
  expect(await sayOnce(stores.reminders, { root: project.root }, ['a'])).toEqual({ fresh: ['a'], remembered: false });
  project.write({ '~/state': 'a file, where the folder should be' });
  expect(await sayOnce(stores.reminders, owner, ['a'])).toEqual({ fresh: ['a'], remembered: false });
});
