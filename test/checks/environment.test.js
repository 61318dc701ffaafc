import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { gated, posix } from '../support/gated.js';

function program(project, name, script) {
  project.write({ [name]: `#!/bin/sh\n${script}\n` });
  fs.chmodSync(project.path(name), 0o755);
  return path.dirname(project.path(name));
}
const fakeNode = (project, name, version) => program(project, name, `echo v${version}`);
const versionSeen = (project) => JSON.parse(project.run(['check', '--json']).stdout).checks[0].output.trim();
const printsVersion = () => ({ checks: { node: 'node --version; exit 1' } });

describe.runIf(posix)('the Node that checks get', () => {
  test.each([
    '.cursor-server/bin/abc',
    '.vscode-server/cli/servers/x',
    '.local/share/cursor-agent/versions/1',
    'Applications/Cursor.app/Contents/helpers',
  ])("is not the editor's in %s", (folder) => {
    const project = gated(printsVersion);
    project.env.PATH = `${fakeNode(project, `~/${folder}/node`, '1.0.0')}:${project.env.PATH}`;
    expect(versionSeen(project)).toBe(process.version);
  });

  test("is the editor's when there is no other", () => {
    const project = gated(printsVersion);
    const rest = program(project, '~/bin/cat', 'exec /bin/cat');
    project.env.PATH = `${fakeNode(project, '~/.cursor-server/bin/node', '1.0.0')}:${rest}`;
    expect(versionSeen(project)).toBe('v1.0.0');
  });

  test.each([
    [{ '.nvmrc': 'v7\r\n' }, '.nvm/versions/node/v7.2.1/bin'],
    [{ '.node-version': '7.2' }, '.local/share/fnm/node-versions/v7.2.1/installation/bin'],
    [{ '.tool-versions': 'python 3.12\nnodejs 7.2.1\n' }, '.asdf/installs/nodejs/7.2.1/bin'],
    [{ 'package.json': { volta: { node: '7.2.1' } } }, '.volta/tools/image/node/7.2.1/bin'],
    [{ 'package.json': { engines: { node: '>=7.1 <8' } } }, '.local/share/mise/installs/node/7.2.1/bin'],
  ])('is the one that %j asks for, in %s', (files, folder) => {
    const project = gated(printsVersion, { files });
    fakeNode(project, `~/${folder}/node`, '7.2.1');
    fakeNode(project, '~/.nvm/versions/node/v8.0.0/bin/node', '8.0.0');
    expect(versionSeen(project)).toBe('v7.2.1');
  });

  test('is the one in the config, and another Node makes stored results stale', () => {
    const project = gated(() => ({ ...printsVersion(), node: '~/mine/node' }), { files: { '.nvmrc': '8' } });
    for (const version of ['7.0.0', '7.0.1']) {
      fakeNode(project, '~/mine/node', version);
      expect(versionSeen(project)).toBe(`v${version}`);
    }
    project.remove('~/mine');
    expect(project.stop()).toEqual({ note: expect.stringContaining('there is no Node there') });
  });

  test('shows in the debug trace, which leaves stdout to the answer', () => {
    const project = gated(() => ({ checks: { own: 'own-tool' } }));
    program(project, 'node_modules/.bin/own-tool', 'exit 0');
    const { stdout, stderr } = project.hook(
      'cursor',
      'stop',
      { status: 'completed', loop_count: 2 },
      { env: { TURNGATE_DEBUG: '1' } },
    );
    expect(stdout).toBe('{}\n');
    for (const words of [
      /status completed, loop count 2/,
      /PATH before: /,
      /PATH after: \S+node_modules\/.bin/,
      /Node \d+\.\d+/,
      /`own-tool`.*exit 0, \d+ ms/,
    ])
      expect(stderr).toMatch(words);
    expect(fs.readFileSync(path.join(project.state, 'debug.log'), 'utf8')).toBe(stderr);
  });
});

describe('a broken environment goes to the person', () => {
  const needsPackage = { 'package.json': { dependencies: { 'left-pad': '1' } }, 'main.js': "require('left-pad');" };
  test.each([
    ['a missing command', 'no-such-tool --all', {}, '"no-such-tool" was not found. Install it'],
    [
      'a missing command behind a script',
      'npm run lint',
      { 'package.json': { scripts: { lint: 'no-such-tool' }, devDependencies: { a: '1' } } },
      'Run `npm install`',
    ],
    [
      'a dependency that is not installed',
      'node main.js',
      { ...needsPackage, 'pnpm-lock.yaml': '' },
      '"left-pad" is not installed. Run `pnpm install`',
    ],
    ['a script that never was', 'npm run lint', { 'package.json': {} }, 'There is no script "lint"'],
    ['the wrong Node', 'node main.js', { '.nvmrc': '99', 'main.js': 'process.exit(1)' }, '.nvmrc asks for Node 99'],
  ])('%s', (_, run, files, advice) => {
    const project = gated(() => ({ checks: { it: run } }), { files });
    expect(project.turn({ 'b.md': 'words' })).toEqual({ note: expect.stringContaining(advice) });
    expect(JSON.parse(project.run(['check', '--json']).stdout)).toMatchObject({
      ok: false,
      checks: [{ status: 'broken', reused: false }],
    });
  });

  test('through the agent at the next prompt, once, where the host shows no notes', () => {
    const project = gated(() => ({ checks: { it: 'no-such-tool' } }), { host: 'cursor' });
    project.turn({ b: '1' });
    expect(project.prompt().context).toMatch(/Pass this note.*\n.*"no-such-tool" was not found/);
    expect(project.prompt()).toEqual({});
  });

  test('but real findings still reach the agent on the wrong Node', () => {
    const { followUp, note } = gated(({ lint }) => ({ checks: { lint: lint() } }), { files: { '.nvmrc': '99' } }).turn({
      'a.txt': 'BAD',
    });
    expect(followUp).toContain('found BAD');
    expect(note).toContain('asks for Node 99');
  });
});

describe("what the agent's own change broke is the agent's", () => {
  const manifest = { scripts: { lint: 'node main.js' } };
  test.each([
    ['a script that calls a missing command', { 'package.json': { scripts: { lint: 'no-such-tool' } } }],
    ['a removed script', { 'package.json': {} }],
    ['an import of a missing file', { 'main.js': "require('./gone');" }],
    ['an import of an undeclared package', { 'main.js': "require('left-pad');" }],
    [
      'a dependency that it declared and did not install',
      { 'main.js': "require('left-pad');", 'package.json': { ...manifest, dependencies: { 'left-pad': '1' } } },
    ],
  ])('%s', (_, edit) => {
    const project = gated(() => ({ checks: { lint: 'npm run lint' } }), {
      files: { 'package.json': manifest, 'main.js': '' },
    });
    expect(project.turn(edit).followUp).toContain('## lint');
  });

  test.runIf(posix).each([true, false])('a deleted script file (prompt seen: %s)', (prompted) => {
    const project = gated(() => ({ checks: { lint: './lint.sh' } }));
    program(project, 'lint.sh', 'exit 0');
    project.commit();
    if (prompted) project.prompt();
    project.remove('lint.sh');
    expect(project.stop().followUp).toContain('lint.sh');
  });
});

test.skipIf(!posix)('a command beside a package.json is told its name and version, as a script is', () => {
  const run = 'test "$npm_package_name $npm_package_version" = "web 1.2.3"';
  const project = gated(() => ({ checks: { version: { run, cwd: 'web' } } }), {
    files: { 'web/package.json': { name: 'web', version: '1.2.3' } },
  });
  expect(project.run(['check'], { env: { npm_package_version: '9.0.0' } }).status).toBe(0);
});

test.skipIf(!posix)('a check that is killed is said to be so', () => {
  const project = gated(() => ({ checks: { lint: `sh -c 'kill -9 $$'; exit $?` } }));
  expect(project.run(['check']).stdout).toContain('It was killed, as when memory runs out.');
});

test.skipIf(!posix)('the checks that one fault holds up are named in one line', () => {
  const later = { run: 'true', after: ['generate'] };
  const project = gated(() => ({ checks: { generate: 'no-such-program', lint: later, types: later } }));
  const { note } = project.turn({ 'a.txt': 'other\n' });
  expect(note.match(/.*skipped.*/g)).toEqual([
    expect.stringMatching(/"lint"(?:,| and) "types" were skipped: they run after "generate"/),
  ]);
});
