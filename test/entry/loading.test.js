import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkout, scratch } from '../support/scratch.js';

const hookArgs = ['claude-code', 'PreToolUse'];
const call = (project, tool_name, tool_input) => ({
  hook_event_name: 'PreToolUse',
  session_id: 'one',
  tool_use_id: crypto.randomUUID(),
  cwd: project.root,
  tool_name,
  tool_input,
});
const shell = (project, command) => call(project, 'Bash', { command });
const guarded = () => scratch({ config: { guard: true }, files: { 'a.txt': 'a' } });

/** Run options that make Node evaluate `source` before the program. */
function preloading(project, source, env) {
  project.write({ '~/preload.cjs': source });
  return { env: { NODE_OPTIONS: `--require ${JSON.stringify(project.path('~/preload.cjs'))}`, ...env } };
}

/** Sends a tool call. Adds `compiled`: the size of each part that V8 compiled, and whether it took the cached code. */
function observe(project, payload) {
  const spy = `
    // A low draw starts the pruner, whose part no earlier run has cached.
    const { random } = Math;
    Math.random = () => 0.5 + random() / 2;
    const vm = require('node:vm');
    vm.Script = class extends vm.Script {
      constructor(source, options) {
        super(source, options);
        const part = { size: source.length, accepted: this.cachedDataRejected === false };
        require('node:fs').appendFileSync(__dirname + '/compiled', JSON.stringify(part) + '\\n');
      }
    };`;
  project.remove('~/compiled');
  const result = project.hook(...hookArgs, payload, preloading(project, spy));
  return { ...result, compiled: project.read('~/compiled').trim().split('\n').map(JSON.parse) };
}

const acceptance = ({ compiled }) => [...new Set(compiled.map(({ accepted }) => accepted))];

function cacheFile(project) {
  const folder = path.join(project.state, 'code-cache');
  const names = fs.readdirSync(folder).filter((name) => name.includes(process.version));
  expect(names).toHaveLength(1);
  return path.join(folder, names[0]);
}

function editIndex(bytes, edit) {
  const end = bytes.indexOf('\n');
  return Buffer.concat([Buffer.from(JSON.stringify(edit(JSON.parse(bytes.subarray(0, end))))), bytes.subarray(end)]);
}

describe('the code cache', () => {
  test('is accepted on the second run', () => {
    const project = guarded();
    expect(acceptance(observe(project, shell(project, 'ls')))).toEqual([false]);
    expect(acceptance(observe(project, shell(project, 'ls')))).toEqual([true]);
  });

  test('is not written again for other programs, until it is old', () => {
    const project = guarded();
    project.hook(...hookArgs, shell(project, 'ls'));
    const first = fs.readFileSync(cacheFile(project));
    for (const command of ['git status | head', 'npm test && cat a.txt', 'grep -c a a.txt'])
      project.hook(...hookArgs, shell(project, command));
    const savedAt = (bytes) => JSON.parse(bytes.subarray(0, bytes.indexOf('\n'))).savedAt;
    // A program may import a part that no earlier call needed. Once that is saved, combinations are free.
    const settled = fs.readFileSync(cacheFile(project));
    for (const command of ['cat a.txt | head', 'git status && npm test', 'ls; wc -l a.txt', 'echo a | sort | uniq'])
      project.hook(...hookArgs, shell(project, command));
    expect(savedAt(fs.readFileSync(cacheFile(project)))).toBe(savedAt(settled));

    fs.writeFileSync(
      cacheFile(project),
      editIndex(settled, (index) => ({ ...index, savedAt: 0 })),
    );
    project.hook(...hookArgs, shell(project, 'ls'));
    expect(savedAt(fs.readFileSync(cacheFile(project)))).toBeGreaterThan(savedAt(first));
  });

  const flipBytes = (bytes) => bytes.map((byte, at) => (at > 4096 && at % 997 === 0 ? byte ^ 0xff : byte));
  const shiftParts = ({ parts, ...rest }) => ({
    ...rest,
    parts: Object.fromEntries(Object.keys(parts).map((part, at, all) => [part, parts[all.at(at - 1)]])),
  });
  test.each([
    ['emptied', () => ''],
    ['cut short', (bytes) => bytes.subarray(0, 20_000)],
    ['zeroed behind its index', (bytes) => bytes.fill(0, bytes.indexOf('\n') + 1)],
    ['changed in single bytes', flipBytes],
    ['given an index of another shape', (bytes) => editIndex(bytes, () => null)],
    ['given impossible ranges', (bytes) => editIndex(bytes, (index) => ({ ...index, parts: { 0: [-5, 1e15] } }))],
    ['given the code of other parts', (bytes) => editIndex(bytes, shiftParts)],
  ])('is survived and replaced when it was %s', (_, damage) => {
    const project = guarded();
    const send = () => observe(project, shell(project, 'rm -rf ~'));
    send();
    fs.writeFileSync(cacheFile(project), damage(fs.readFileSync(cacheFile(project))));
    const damaged = send();
    expect(damaged.status).toBe(0);
    expect(damaged.answer.hookSpecificOutput.permissionDecision).toBe('deny');
    expect(acceptance(damaged)).toContain(false);
    expect(acceptance(send())).toEqual([true]);
  });
});

test('a read loads under a third of the code, and less than a shell call', () => {
  const project = guarded();
  const loaded = (payload) => observe(project, payload).compiled.reduce((sum, { size }) => sum + size, 0);
  // The first call also parses the config.
  loaded(shell(project, 'ls'));
  const read = loaded(call(project, 'Read', { file_path: project.path('a.txt') }));
  const [index] = fs.readFileSync(path.join(checkout, 'dist', 'hook.code'), 'utf8').split('\n', 1);
  expect(read).toBeLessThan(JSON.parse(index).map[0] / 3);
  expect(read).toBeLessThan(loaded(shell(project, 'ls')));
});

test('no module exports a variable, since other chunks would not see it change', () => {
  const files = fs.readdirSync(path.join(checkout, 'src'), { recursive: true }).filter((file) => file.endsWith('.ts'));
  const exportsVariable = (file) =>
    /^export (let|var) /m.test(fs.readFileSync(path.join(checkout, 'src', file), 'utf8'));
  expect(files.length).toBeGreaterThan(100);
  expect(files.filter(exportsVariable)).toEqual([]);
});

describe('a crash under TURNGATE_DEBUG', () => {
  const failingCwd = `process.cwd = () => { throw new TypeError('made to fail'); };`;

  /** The source text at the place where the stack says that the failing function was called. */
  function blamedSource(stderr) {
    const [, file, line] = stderr.match(/TypeError: made to fail\n.*preload.*\n\s+at (src\/\S+\.ts):(\d+)\n/) ?? [];
    expect(file, stderr).toBeDefined();
    return fs.readFileSync(path.join(checkout, file), 'utf8').split('\n')[line - 1];
  }

  test('names the source file and line in a hook, also from cached code', () => {
    const project = guarded();
    const payload = { ...shell(project, 'ls'), cwd: undefined };
    for (let run = 0; run < 2; run++) {
      const { status, stderr } = project.hook(
        ...hookArgs,
        payload,
        preloading(project, failingCwd, { TURNGATE_DEBUG: '1' }),
      );
      expect(status).toBe(0);
      expect(blamedSource(stderr)).toContain('process.cwd()');
    }
  });

  test('names the source file and line in a command, also in a vendored copy', () => {
    const project = guarded();
    expect(project.run(['install', 'claude-code', '--vendor']).status).toBe(0);
    const options = preloading(project, failingCwd, { TURNGATE_DEBUG: '1' });
    for (const { status, stderr } of [project.run(['status'], options), runLauncher(project, ['status'], options)]) {
      expect(status).toBe(2);
      expect(blamedSource(stderr)).toContain('process.cwd()');
    }
  });
});

function runLauncher(project, args, options) {
  const argv = [project.path('.turngate/hook.cjs'), ...args];
  return spawnSync(process.execPath, argv, {
    ...project.spawnOptions(options),
    input: options.input,
    encoding: 'utf8',
  });
}

describe('on a Node that is too old', () => {
  const asNode18 = (project) =>
    preloading(project, `Object.defineProperty(process.versions, 'node', { value: '18.20.0' });`);
  const sentence = 'turngate needs Node 20 or later, but this is Node 18.20.0.\n';

  test('a command says one sentence', () => {
    const project = guarded();
    expect(project.run(['check'], asNode18(project))).toEqual({ status: 2, stdout: '', stderr: sentence });
  });

  test('a hook says it too, and answers neutrally', () => {
    const project = guarded();
    const result = project.hook(...hookArgs, shell(project, 'ls'), asNode18(project));
    expect(result).toMatchObject({ status: 0, stdout: '{}\n', stderr: sentence });
  });

  test('the launcher still denies under --fail-closed', () => {
    const project = guarded();
    project.run(['install', 'claude-code', '--vendor']);
    const options = { ...asNode18(project), input: JSON.stringify(shell(project, 'ls')) };
    const { stdout } = runLauncher(project, ['hook', ...hookArgs, '--fail-closed'], options);
    expect(JSON.parse(stdout).hookSpecificOutput).toMatchObject({
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringContaining('cannot run on Node 18.20.0'),
    });
  });
});
