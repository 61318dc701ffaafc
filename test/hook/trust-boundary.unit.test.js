import { afterAll, expect, test, vi } from 'vitest';
import { claimAfter, claimBefore, modeOf } from '../../src/hook/duplicate-hooks.ts';
import { findProjects } from '../../src/hook/find-projects.ts';
import { handle } from '../../src/hook/handle.ts';
import { ask, deny, followUp, none } from '../../src/protocol/decision.ts';
import { Scratch } from '../support/scratch.js';

const events = {
  shell: { kind: 'before-tool', tool: { kind: 'shell' } },
  subagent: { kind: 'before-tool', tool: { kind: 'subagent' } },
  prompt: { kind: 'prompt' },
  stop: { kind: 'stop' },
};

test.each([
  ['shell', true, true, 'trusted', undefined],
  ['shell', false, true, 'untrusted', undefined],
  ['subagent', false, true, 'restricted', 'untrusted'],
  ['stop', true, true, 'trusted', 'trusted'],
  ['stop', false, false, 'untrusted', 'untrusted'],
  ['stop', false, true, 'restricted', 'untrusted'],
])(
  'at a %s, trusted %s, beside a project hook %s: the hook is %s and first claims %s',
  (name, trusted, beside, mode, label) => {
    expect(modeOf(events[name], trusted, () => beside)).toBe(mode);
    expect(claimBefore(events[name], mode)).toBe(label);
  },
);

test.each([
  ['shell', none, 'passed'],
  ['shell', deny('d'), 'denied'],
  // One hook's ask must not hide the other's denial.
  ['shell', ask('a'), 'asked'],
  ['prompt', deny('d'), 'denied'],
  ['prompt', none, undefined],
  ['stop', followUp('f'), undefined],
])('after a %s with %j the hook claims %s', (name, decision, label) =>
  expect(claimAfter(events[name], decision)).toBe(label),
);

const configs = (...folders) =>
  Object.fromEntries(folders.map((folder) => [`${folder}/turngate.jsonc`, { guard: true }]));
const repositories = (...folders) =>
  Object.fromEntries(folders.map((folder) => [`${folder}/.git/HEAD`, 'ref: refs/heads/main\n']));
const machine = new Scratch({
  git: false,
  files: {
    ...configs('~/app', '~/app/example', '~/app/clone', '~/other', '~/tree', '~/tree/example'),
    ...repositories('~/app', '~/app/clone', '~/other', '~/plain'),
    '~/app/.git/worktrees/tree/commondir': '../..\n',
    '~/app/.git/worktrees/tree/HEAD': 'ref: refs/heads/tree\n',
    '~/tree/.git': 'gitdir: ../app/.git/worktrees/tree\n',
  },
});
afterAll(() => machine.dispose());
const at = (name) => machine.path(`~/${name}`);
const script = at('app/.turngate/hook.cjs');
const starts = {
  "app's launcher": { scope: 'project', script, variables: {} },
  'a user hook in app': { scope: 'user', script, variables: { CLAUDE_PROJECT_DIR: at('app') } },
  'a user hook with no known project': { scope: 'user', script, variables: {} },
};

test.each([
  ["app's launcher", 'app', [], ['app']],
  ["app's launcher", 'app', ['app', 'other'], ['app', 'other']],
  ["app's launcher", 'app/example', [], ['app']],
  ["app's launcher", 'tree', [], ['tree']],
  ["app's launcher", 'tree/example', [], ['tree']],
  ["app's launcher", 'app/clone', [], ['app']],
  ["app's launcher", 'other', [], ['app']],
  ["app's launcher", 'plain', [], ['app']],
  ['a user hook in app', 'app/example', [], ['app']],
  ['a user hook in app', 'app/clone', [], ['app']],
  ['a user hook in app', 'other', [], ['other']],
  ['a user hook with no known project', 'app/example', [], ['app/example']],
  ['a user hook with no known project', 'app/example', ['app'], ['app']],
  ['a user hook with no known project', 'plain', [], ['plain']],
])('started by %s, with the agent in %s and %j open, the projects are %j', (start, cwd, open, projects) => {
  const { scope, ...environment } = starts[start];
  const event = { kind: 'stop', cwd: at(cwd), roots: open.map(at) };
  expect(findProjects(event, scope, { ...environment, cwd: () => machine.home })).toEqual(projects.map(at));
});

test('an error outside the hook still gets an answer, which under --fail-closed is a denial', async () => {
  for (const name of ['XDG_STATE_HOME', 'XDG_CONFIG_HOME']) vi.stubEnv(name, at(name));
  const payload = { tool_name: 'Read', tool_input: { file_path: 'a.txt' }, workspace_roots: [at('plain')] };
  const request = { args: ['cursor', 'preToolUse', '--fail-closed'], input: { payload } };
  const environment = { variables: {}, cwd: () => machine.home, startedAt: Date.now(), trace() {} };
  const crashed = await handle(request, { ...environment, uncaughtError: Promise.resolve(new Error('stray')) });
  expect(JSON.parse(crashed.answer.stdout).permission).toBe('deny');
  expect(crashed.answer.stdout).toContain('stray');
  expect((await handle(request, environment)).answer.stdout).not.toContain('deny');
});
