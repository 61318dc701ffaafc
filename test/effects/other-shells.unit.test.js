// The commands in these tests are data: nothing runs them.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { analyse } from '../../src/effects/analyse.ts';
import { startAnalysis } from '../../src/effects/analysis.ts';
import { launch } from '../../src/effects/launch.ts';
import { terminal } from '../../src/effects/streams.ts';
import { known, unknown } from '../../src/effects/value.ts';

const system = {
  home: '/home/dev',
  variable: () => undefined,
  entries: () => [],
  linkTarget: () => undefined,
  isFolder: () => false,
  protectedFilesNamed: () => [],
  isAgent: (program) => program === 'some-agent',
};

/** Starts a program from a shell that has no syntax at all, and notes the code that programs hand to a shell. */
function start(...words) {
  const analysis = startAnalysis(system);
  const scripts = [];
  const callerOf = (process, variables) => ({
    process,
    variable: (name) => variables.get(name),
    setVariable: (name, value) => variables.set(name, [value]),
    environment: () => unknown([{ kind: 'environment' }]),
    assigned: () => ({}),
    load() {},
    noteTest() {},
    fork: (streams) => callerOf({ ...process, streams: { ...process.streams, ...streams } }, new Map(variables)),
    launch: (inner) => launch(inner, callerOf(process, variables)),
    shell: (code, dialect) => scripts.push({ code: code.text, dialect, cwd: process.cwd }),
  });
  callerOf({ analysis, cwd: '/app', streams: { 1: terminal(analysis) } }, new Map()).launch(words.map(known));
  return { effects: analysis.effects.filter(({ kind }) => kind !== 'run'), scripts };
}

describe('a program that is started without Bash', () => {
  test.each([
    [['Git.exe', 'reset', '--hard'], [{ kind: 'git', action: 'hard-reset' }]],
    [['sudo', '-D', 'web', 'rm', '-r', 'dist'], [{ kind: 'delete', path: '/app/web/dist', extent: 'tree' }]],
    [['env', 'HOME=/data', 'python3', '-c', 'shutil.rmtree(Path.home())'], [{ kind: 'delete', path: '/data' }]],
    [
      ['cat', '.env'],
      [
        { kind: 'read', path: '/app/.env' },
        { kind: 'show', sources: [{ path: '/app/.env' }] },
      ],
    ],
    [['npx', 'some-agent', '--flag'], [{ kind: 'control', program: 'some-agent', args: ['--flag'] }]],
    [['eval', 'rm -r dist'], []],
  ])('%j has its usual effects', (words, effects) => {
    expect(start(...words)).toMatchObject({ effects, scripts: [] });
  });

  test.each([
    [['env', '-C', 'web', 'sh', '-c', 'a; b'], { code: 'a; b', dialect: 'bash', cwd: '/app/web' }],
    [['pwsh', '-NoProfile', '-Command', 'Get-Item a'], { code: 'Get-Item a', dialect: 'powershell', cwd: '/app' }],
  ])('%j hands its code to the shell, with the dialect', (words, script) => {
    expect(start(...words).scripts).toEqual([script]);
  });
});

describe('PowerShell code', () => {
  test.each([
    ['pwsh -c "Get-Item a"', true],
    ['powershell.exe -NoProfile -command Get-Item a', true],
    ['pwsh -EncodedCommand ZwBpAA==', true],
    ['echo "Get-Item a" | pwsh', true],
    ['echo "Get-Item a" | pwsh -NoProfile -Command -', true],
    // A script on disk is an unknown program, as in any other language.
    ['pwsh build.ps1', false],
    ['pwsh -File build.ps1 -c Get-Item', false],
    ['pwsh build.ps1 -c Get-Item', false],
    ['pwsh --version', false],
  ])('within %j is read: %j', async (command, isRead) => {
    const { effects, limit } = await analyse(command, 'bash', '/app', system);
    expect([effects.some(({ program }) => program === 'get-item'), limit]).toEqual([isRead, undefined]);
  });

  test('does not hide the Bash around it', async () => {
    const { effects } = await analyse('pwsh -c dir; git clean -f', 'bash', '/app', system);
    expect(effects).toContainEqual({ kind: 'git', action: 'clean', folder: '/app', args: ['-f'] });
  });
});

describe('the imports of effects/ and guard/', () => {
  const src = path.join(import.meta.dirname, '../../src');
  const imports = new Map(
    fs
      .readdirSync(src, { recursive: true })
      .map((name) => name.replaceAll('\\', '/'))
      .filter((name) => /^(effects|guard)\/.*\.ts$/.test(name))
      .map((file) => [
        file,
        [...fs.readFileSync(path.join(src, file), 'utf8').matchAll(/(?:from |import\()'([^']+)'/g)].map(([, target]) =>
          target.startsWith('.') ? path.posix.join(path.posix.dirname(file), target) : target,
        ),
      ]),
  );

  test('reach Bash only from the three entry points', () => {
    const isBash = (file) => file === 'unbash' || file.startsWith('effects/shells/bash/');
    const users = [...imports].filter(([file, targets]) => !isBash(file) && targets.some(isBash));
    expect(users.map(([file]) => file).sort()).toEqual([
      'effects/analyse.ts',
      'effects/commands.ts',
      'effects/exit-codes.ts',
    ]);
  });

  test('form no cycle, not even of types', () => {
    const reachesItself = (file) => {
      const reached = new Set(imports.get(file));
      for (const each of reached) for (const target of imports.get(each) ?? []) reached.add(target);
      return reached.has(file);
    };
    expect(imports.size).toBeGreaterThan(50);
    expect([...imports.keys()].filter(reachesItself)).toEqual([]);
  });
});
