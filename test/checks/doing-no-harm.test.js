import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { gated, posix } from '../support/gated.js';

/** A project whose programs are stand-ins. Each writes down that it started, and then runs its shell code. */
function withPrograms(programs, config, files) {
  const project = gated(() => config, { files: { '.gitignore': '.next\n', 'a.txt': '', ...files } });
  project.write({ '~/ran': '' });
  for (const [name, code] of Object.entries(programs)) {
    project.write({ [`~/bin/${name}`]: `#!/bin/sh\necho "${name} $*" >> "$HOME/ran"\n${code}\n` });
    chmodSync(project.path(`~/bin/${name}`), 0o755);
  }
  project.env.PATH = `${project.path('~/bin')}:${project.env.PATH}`;
  return Object.assign(project, { started: () => project.read('~/ran').split('\n').filter(Boolean) });
}
const scripts = (build) => ({ 'package.json': { scripts: { build } } });

describe.skipIf(!posix)('a script that changes a database', () => {
  const files = scripts('prisma db push && prisma generate');

  test('is not run at a stop, and the person is told the key that allows it', () => {
    const project = withPrograms({ prisma: '' }, { checks: { build: 'npm run build' } }, files);
    const { note, followUp } = project.turn({ 'a.txt': 'one' });
    expect([project.started(), followUp]).toEqual([[], undefined]);
    expect(note).toContain('`prisma db push`, which changes a database');
    expect(note).toContain('set checks.build.allow to ["prisma db push"]');
    expect(project.run(['check']).status).toBe(0);
    expect(project.started()).toEqual(['prisma db push', 'prisma generate']);
  });

  test('runs once it is allowed, but never on the earlier code, and not with other arguments', () => {
    const checks = { build: { run: 'npm run build', allow: ['prisma db push'] } };
    const project = withPrograms({ prisma: 'exit 1' }, { checks }, files);
    expect(project.turn({ 'a.txt': 'one' }).followUp).toContain('npm run build');
    expect(project.started()).toEqual(['prisma db push']);
    expect(project.turn(scripts('prisma db push --force-reset')).note).toContain('--force-reset');
    expect(project.started()).toHaveLength(1);
  });

  test('runs where the config spells the command out', () => {
    const project = withPrograms({ prisma: '' }, { checks: { build: 'prisma db push' } });
    expect(project.turn({ 'a.txt': 'one' })).toEqual({});
    expect(project.started()).toEqual(['prisma db push']);
  });
});

describe.skipIf(!posix)('a command that the agent may not run', () => {
  const config = { checks: { build: 'sh build.sh' }, guard: { commands: [{ deny: 'ship' }] } };

  test('is not run by being put in a script, even once that is committed and a new conversation has begun', () => {
    const project = withPrograms({ ship: '' }, config, { 'build.sh': 'true\n' });
    project.prompt();
    project.write({ 'build.sh': 'tool=ship\n$tool now\n' });
    project.commit();
    expect(project.stop().note).toMatch(/"build" was skipped.*allow to \["build.sh"\]/);
    const next = { conversation: 'another' };
    project.agent.send(project.agent.prompt('Go on.', next));
    project.write({ 'a.txt': 'one' });
    expect(project.stop(next).note).toContain('"build" was skipped');
    expect(project.started()).toEqual([]);
  });

  test('is not run from a program that a check starts, nor when a built-in guard denies it', () => {
    const project = withPrograms({ ship: '' }, { ...config, checks: { build: 'node build.cjs' } }, { 'build.cjs': '' });
    const starting = (command) => ({ 'build.cjs': `require('child_process').execSync('${command}');` });
    expect(project.turn(starting('ship now')).note).toContain('`ship now`');
    expect(project.turn(starting('git reset --hard')).note).toContain('`git reset --hard`, which would');
    expect(project.started()).toEqual([]);
  });

  test("still runs in the person's own script", () => {
    const project = withPrograms({ ship: '' }, config, { 'build.sh': 'ship --dry\n' });
    expect(project.turn({ 'a.txt': 'one' })).toEqual({});
    expect(project.started()).toEqual(['ship --dry']);
  });
});

describe.skipIf(!posix)('Next.js', () => {
  test("builds in a copy once a dev server has used the folder, and the build's errors reach the agent", () => {
    const next = 'rm -rf .next; ! grep -Hn BAD a.txt | sed "s/:BAD/:1: error: bad/" | grep .';
    const project = withPrograms({ next }, { checks: { build: 'next build' } });
    project.write({ '.next/static/development/chunk.js': '' });
    expect(project.turn({ 'a.txt': 'one\n' })).toEqual({});
    expect(project.turn({ 'a.txt': 'BAD\n' }).followUp).toContain('a.txt');
    expect(project.exists('.next/static/development/chunk.js')).toBe(true);
  });

  test('the types of a route that is gone are no failure, and hide neither an error nor a later step', () => {
    const tsconfig = { compilerOptions: { noEmit: true, types: [] }, include: ['app', '.next/types/**/*.ts'] };
    const files = { 'tsconfig.json': tsconfig, 'app/old.ts': 'export const a = 1;\n' };
    const project = withPrograms({ after: '' }, { checks: { types: 'tsc', chain: 'tsc && after' } }, files);
    project.write({ '.next/types/old.ts': "export * from '../../app/old.js';\n" });
    project.prompt();
    project.git('mv', 'app/old.ts', 'app/new.ts');
    expect(project.stop().followUp).toBeUndefined();
    expect(project.started()).toEqual(['after ']);
    const { followUp } = project.turn({ 'app/new.ts': 'export const a: string = 1;\n' });
    expect(followUp).toContain('TS2322');
    expect(followUp).not.toContain('TS2307');
  });

  test("types that the dev server has garbled are the person's news, and the build still has its say", () => {
    const tsconfig = { compilerOptions: { noEmit: true, types: [] }, include: ['app', '.next/dev/types/*.ts'] };
    const checks = { types: 'tsc', build: { run: 'build', after: ['types'] } };
    const project = withPrograms({ build: '' }, { checks }, { 'tsconfig.json': tsconfig });
    project.write({ '.next/dev/types/validator.ts': 'export {};\n}\n' });
    const { followUp, note } = project.turn({ 'app/page.ts': 'export const a = 1;\n' });
    expect(followUp).toBeUndefined();
    expect(note).toContain('"types" gives up at .next/dev/types/validator.ts');
    expect(project.started()).toEqual(['build ']);
  });
});

test.skipIf(!posix)('an edit rule with a cwd formats with the tools and the settings of that folder', () => {
  const edit = [{ files: ['web/**'], cwd: 'web', format: 'tidy {file}' }];
  const files = { 'web/node_modules/.bin/tidy': '#!/bin/sh\ncat style >> "$1"\n', 'web/style': 'tidy' };
  const project = withPrograms({}, { edit }, files);
  chmodSync(project.path('web/node_modules/.bin/tidy'), 0o755);
  project.turn({ 'web/src/a.txt': 'un' });
  expect(project.read('web/src/a.txt')).toBe('untidy');
});
