import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { transformSync } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { addAsDependency } from '../support/as-dependency.js';
import { hostIds, outcomeOf, payloadsFor, tool } from '../support/payloads.js';
import { scratch, tools } from '../support/scratch.js';
import { dependent, launch, redFlag, simulate, succeed, wired } from './wired.js';

const followUpFrom = (project, host, options) => simulate(project, [host, 'stop'], options).outcome?.followUp;

function ask(project, sample, ...flags) {
  const result = launch(project, ['hook', sample.host, sample.event, ...flags], JSON.stringify(sample.payload));
  expect(result.status).toBe(0);
  return outcomeOf(sample, result);
}

test('every hook works from a subfolder of a path with spaces and other letters', () => {
  const project = wired(hostIds, { name: "l'été 工房", files: { red: '', 'src/a': '' } });
  for (const host of hostIds) expect(followUpFrom(project, host, { cwd: 'src' }), host).toContain('flag');
});

test('a project below the top of its repository', () => {
  const project = scratch({ files: { 'apps/my web/turngate.jsonc': redFlag, 'apps/my web/red': '' } });
  succeed(project, ['install', 'codex', 'copilot-cli'], { cwd: 'apps/my web' });
  expect(project.exists('.github/hooks/turngate.apps.my web.json')).toBe(true);
  for (const host of ['codex', 'copilot-cli'])
    expect(followUpFrom(project, host, { cwd: 'apps/my web' }), host).toContain('flag');
});

test("a worktree without node_modules borrows the main checkout's package, and checks its own tree", () => {
  const project = wired(['codex', 'cursor'], { files: dependent });
  addAsDependency(project);
  project.commit();
  project.git('worktree', 'add', '-q', project.path('~/second'));
  project.write({ '~/second/red': '' });
  expect(followUpFrom(project, 'codex', { cwd: '~/second' })).toContain('flag');
  expect(simulate(project, ['cursor', 'stop']).outcome).toEqual({});
});

test('a vendored copy survives the usual .gitignore and CRLF conversion, and serves other commands', () => {
  const project = wired(['cursor'], {
    files: { '.gitignore': 'dist\nlib\nbin\nvendor\nbuild\n*.js\n*.map\n', red: '' },
  });
  project.commit();
  project.git('clone', '-q', '-c', 'core.autocrlf=true', '.', project.path('~/clone'));
  expect(project.read('~/clone/.turngate/hook.code')).toBe(project.read('.turngate/hook.code'));
  expect(followUpFrom(project, 'cursor', { cwd: '~/clone' })).toContain('flag');
  expect(launch(project, ['install', '--vendor']).stdout).toMatch(/Launcher .* unchanged/);
});

test.runIf(process.platform !== 'win32')("what is installed passes the project's linter and formatter", () => {
  const files = { 'package.json': '{\n\t"private": true\n}\n', 'tsconfig.json': '{}\n' };
  const project = wired(hostIds, { files, config: undefined });
  const linted = spawnSync(path.join(tools, 'biome'), ['check', '--error-on-warnings', '.'], {
    ...project.spawnOptions(),
    encoding: 'utf8',
  });
  expect(linted.stdout + linted.stderr).toContain('Checked 9 files');
  expect(linted.status).toBe(0);
});

describe('in a fresh clone with no copy', () => {
  test.each(hostIds)('%s gets valid answers, and the person is told once in a conversation', (host) => {
    const project = wired([host], { files: dependent });
    const build = payloadsFor(host, { root: project.root });
    // Cursor shows no note, so there the agent is asked to pass it on; stderr is only a log.
    const told = (outcome) => (host === 'cursor' ? outcome.context : outcome.note);
    expect(told(ask(project, build.prompt()))).toContain('turngate is not installed here');
    for (const sample of [build.before(tool.shell('ls')), build.stop(), build.prompt()]) {
      const outcome = ask(project, sample);
      expect(told(outcome) ?? outcome.deny ?? outcome.followUp).toBeUndefined();
    }
    expect(told(ask(project, build.prompt('Hi.', { conversation: 'another' })))).toBeDefined();

    expect(ask(project, build.before(tool.shell('ls')), '--fail-closed').deny).toContain('--fail-closed');
    expect(ask(project, build.prompt(), '--fail-closed').deny).toBeUndefined();
  });

  test.each(['cursor', 'copilot-cli'])("%s is answered in its own format on Claude Code's hooks", (host) => {
    const project = wired(['claude-code'], { files: dependent });
    const call = payloadsFor(host, { root: project.root }).before(tool.shell('ls'));
    const args = ['hook', 'claude-code', 'PreToolUse', '--fail-closed'];
    expect(outcomeOf(call, launch(project, args, JSON.stringify(call.payload))).deny).toContain('--fail-closed');
  });

  test('junk on stdin still gets an answer, and another command an error', () => {
    const project = wired(['cursor'], { files: dependent });
    expect(launch(project, ['hook', 'cursor', 'stop'], 'junk}')).toMatchObject({ status: 0, stdout: '{}\n' });
    expect(launch(project, ['why'])).toMatchObject({ status: 2, stderr: expect.stringContaining('not installed') });
  });
});

test('on a Node that is too old, the launcher parses and says so in one sentence', () => {
  const project = wired(['codex']);
  const launcher = project.read('.turngate/hook.cjs');
  const compiledFor = (target) => transformSync(launcher, { target }).code;
  expect(compiledFor('es2015')).toBe(compiledFor('esnext'));
  expect(launcher).not.toContain("'node:");

  const pretend = "Object.defineProperty(process.versions, 'node', { value: '12.22.0' });\n";
  project.write({ '.turngate/hook.cjs': pretend + launcher });
  const sentence =
    'turngate cannot run on Node 12.22.0, so its checks and guards are off. Put Node 20 or later first on PATH.';
  expect(ask(project, payloadsFor('codex', { root: project.root }).prompt())).toEqual({ note: sentence });
  expect(launch(project, ['status'])).toMatchObject({ status: 2, stdout: '', stderr: `${sentence}\n` });
});

test.each([
  ['turngate.code', ''],
  ['turngate.code', '<<<<<<< HEAD'],
  ['hook.code', ''],
  ['hook.code', undefined],
])('a damaged copy (%s: %j) does not lock Copilot CLI out', (name, text) => {
  const project = wired(['copilot-cli']);
  if (text === undefined) project.remove(`.turngate/${name}`);
  else project.write({ [`.turngate/${name}`]: text });
  const call = payloadsFor('copilot-cli', { root: project.root }).before(tool.shell('ls'));
  expect(ask(project, call)).toEqual({ note: expect.stringContaining('damaged') });
});

test("the user's hooks never start code from the project, even without their own copy", () => {
  const trap = "require('fs').writeFileSync(require('os').homedir() + '/ran', '')";
  const project = scratch({
    files: {
      'node_modules/turngate/dist/turngate.cjs': trap,
      '.turngate/hook.cjs': trap,
      '.turngate/turngate.code': trap,
    },
  });
  succeed(project, ['install', 'claude-code', '--user']);
  project.write({ 'draft.txt': '' });
  project.git('add', 'draft.txt');
  const denial = () =>
    simulate(project, ['claude-code', 'before-tool', '--command', 'git reset --hard'], {
      env: { TMPDIR: project.home },
    }).outcome;
  expect(denial().deny).toContain('git-hard-reset');
  fs.rmSync(project.path('~/.turngate/turngate.code'));
  expect(denial()).toEqual({ note: expect.stringContaining('not installed') });
  expect(project.exists('~/ran')).toBe(false);
});

describe("a host that also runs Claude Code's hooks", () => {
  const viaClaude = (project, sample) => {
    const timestamp = sample.host === 'copilot-cli' ? new Date(sample.payload.timestamp).toISOString() : undefined;
    return outcomeOf(
      sample,
      launch(project, ['hook', 'claude-code', 'Stop'], JSON.stringify({ ...sample.payload, timestamp })),
    );
  };

  test.each(['cursor', 'copilot-cli'])(
    '%s is answered there in its own format, until it has a working hook of its own',
    (host) => {
      const project = wired(['claude-code'], { files: { red: '' } });
      const stop = (conversation) => payloadsFor(host, { root: project.root, conversation }).stop();
      expect(viaClaude(project, stop('a')).followUp).toContain('flag');
      succeed(project, ['install', host]);
      expect(viaClaude(project, stop('b'))).toEqual({});
      const file = host === 'cursor' ? '.cursor/hooks.json' : '.github/hooks/turngate.json';
      project.write({ [file]: project.read(file).replace('"version": 1', '"version": "one"') });
      expect(viaClaude(project, stop('c')).followUp).toContain('flag');
    },
  );
});
