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

describe.skipIf(!posix)("a script that replaces or removes the person's local files", () => {
  const local = {
    '.env': 'MODE=mine\n',
    'prisma/dev.db': 'rows',
    'uploads/a.bin': 'photo',
    'public/logo.png': 'built',
    '~/.shop/state': 'mine',
  };
  function withFiles(check, files, present = local) {
    const tracked = {
      '.gitignore': '.env\n*.db\nuploads\npublic\n',
      '.env.example': 'MODE=plain\n',
      'data/a.csv': 'a',
    };
    const project = withPrograms(
      { runner: '! grep -H BAD a.txt' },
      { checks: { test: check } },
      { ...tracked, ...files },
    );
    project.write(present);
    return project;
  }
  const before = (pretest) => ({ 'package.json': { scripts: { pretest, test: 'runner' } } });
  const isKept = (project) => Object.entries(local).every(([path, text]) => project.read(path) === text);

  test.each([
    ['cp .env.example .env', '.env'],
    ['echo MODE=test > .env', '.env'],
    ['mv .env .kept', '.env'],
    ['cd prisma && rm -f *.db', 'prisma/dev.db'],
    ['rm -rf prisma', 'prisma/dev.db'],
    ['rm -rf uploads/*', 'uploads/a.bin'],
    ['git clean -fdX', '.env'],
    ['rm -rf "$HOME/.shop"', '~/.shop/state'],
    [`node -e "require('fs').rmSync('uploads', { recursive: true })"`, 'uploads/a.bin'],
  ])('is not run: %s', (step, path) => {
    const project = withFiles('npm test', before(step));
    const { note } = project.turn({ 'a.txt': 'one' });
    expect([project.started(), isKept(project)]).toEqual([[], true]);
    expect(note).toContain(`replaces or removes ${path}`);
    expect(note).toContain(`set checks.test.allow to ${JSON.stringify([step])}`);
  });

  test.each([
    ['cp -n .env.example .env || true'],
    ['[ -f .env ] || cp .env.example .env'],
    [`node -e "fs.existsSync('.env') || fs.copyFileSync('.env.example', '.env')"`],
    ['echo MORE=1 >> .env'],
    ['rm -rf data public/* test.db'],
    ['cp .env.example .env && rm -rf uploads dev.db', {}],
    ['rm .env && cp .env.example .env', { '.env': 'MODE=plain\n' }],
  ])('is run where nothing is lost: %s', (step, present) => {
    const project = withFiles('npm test', before(step), present);
    project.turn({ 'a.txt': 'one' });
    expect(project.started()).toEqual(['runner ']);
  });

  test('is run where the config spells the step out, or allows it', () => {
    const step = 'cp .env.example .env';
    for (const project of [
      withFiles(`${step} && runner`),
      withFiles({ run: 'npm test', allow: [step] }, before(`true && ${step}`)),
    ]) {
      expect(project.turn({ 'a.txt': 'one' })).toEqual({});
      expect(project.read('.env')).toBe('MODE=plain\n');
    }
  });

  test('is not run when the agent has put the step into a file, beside one that is allowed', () => {
    const project = withFiles({ run: 'sh tools/test.sh', allow: ['rm -rf uploads'] }, { 'tools/test.sh': 'runner\n' });
    const script = 'rm -rf uploads\ncd "$(dirname "$0")/.."\ndb=prisma/dev.db\nrm "$db"\nrunner\n';
    expect(project.turn({ 'tools/test.sh': script }).note).toContain(
      '`tools/test.sh`, which replaces or removes prisma',
    );
    expect(isKept(project)).toBe(true);
  });

  const copy = 'cp .env.example .env';
  const byArgument = 'case "$1" in\n  reset) rm -rf uploads ;;\n  check) true ;;\nesac';
  const helpers = 'ROOT="$(cd "$(dirname "$BASH_SOURCE")/.." && pwd)"\n';
  const withScript = (code, args = '') =>
    withFiles('npm test', {
      ...before(`bash tools/pre.sh ${args}`),
      'tools/pre.sh': `${code}\n`,
      'tools/lib.sh': helpers,
    });

  test.each([
    [`cd "$(dirname "\${BASH_SOURCE[0]}")/.."\n${copy}`],
    ['. "$(dirname "$0")/lib.sh"\nrm -rf "$ROOT/uploads"'],
    ['rm -rf "$INIT_CWD/uploads"'],
    [`cd "$(npm prefix)"\n${copy}`],
    [`cd "$(git rev-parse --show-toplevel || pwd)"\n${copy}`],
    [`me=$0\nwhile [ -L "$me" ]; do me=$(readlink "$me"); done\ncd "$(dirname "$me")/.."\n${copy}`],
    [`if [ -f .env ]; then echo replacing; fi\n${copy}`],
    [`[ -f .env ] || echo missing\n${copy}`],
    [`[[ -f .env ]] && ${copy}`],
    [`look() { [ -f .env ] && return; echo none; }\nlook\n${copy}`],
    [byArgument, 'reset'],
    [`while [ $# -gt 0 ]; do\n${byArgument}\nshift\ndone`, 'check reset'],
    [byArgument.replace('true', 'bash "$0" reset'), 'check'],
  ])('is not run from a file: %j %s', (code, args) => {
    const project = withScript(code, args);
    expect(project.turn({ 'a.txt': 'one' }).note).toContain('replaces or removes');
    expect([project.started(), isKept(project)]).toEqual([[], true]);
  });

  test.each([
    [`[ -f .env ] && exit 0\n${copy}`],
    [`if [ -f .env ]; then echo kept; else ${copy}; fi`],
    [`file=.env\nif [[ -f .env.example && ! -f $file ]]; then ${copy}; fi`],
    [byArgument, 'check'],
  ])('is run from a file that does not reach the step: %j %s', (code, args) => {
    const project = withScript(code, args);
    project.turn({ 'a.txt': 'one' });
    expect([project.started(), isKept(project)]).toEqual([['runner '], true]);
  });

  test('a rule that makes the file counts only when Make would remake it', () => {
    const makefile = (needs) => ({ Makefile: `test: .env\n\trunner\n.env: ${needs}\n\tcp .env.example .env\n` });
    const project = withFiles('make test', makefile('.env.example'));
    expect(project.turn({ 'a.txt': 'one' })).toEqual({});
    expect(project.turn({ '.env.example': 'MODE=other\n' }).note).toContain('replaces or removes .env');
    expect(project.turn(makefile(''))).toEqual({});
    expect([project.started().length, isKept(project)]).toEqual([2, true]);
  });

  test('does not reach the home folder from the earlier code', () => {
    const project = withFiles('npm test', before('rm -rf ~/.shop'));
    expect(project.turn({ ...before('true'), 'a.txt': 'BAD\n' }).followUp).toContain('a.txt');
    expect(isKept(project)).toBe(true);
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

describe('a test that fails to connect to a made-up address', () => {
  const connecting = (address) =>
    `const { port, hostname } = new URL(${address});
require('node:test')('connects', () => new Promise((_, fail) => require('net').connect(port, hostname).on('error', fail)));`;
  const turnWith = (address) =>
    gated(() => ({ checks: { test: 'DATABASE_URL=postgres://127.0.0.1:1/none node --test' } }), {
      files: { 'a.test.js': '' },
    }).turn({ 'b.test.js': connecting(address) });

  test("is the person's to see if the check gave it the address", () => {
    const { followUp, note } = turnWith('process.env.DATABASE_URL');
    expect(followUp).toBeFalsy();
    expect(note).toContain('made-up address');
  });

  test("is the person's also where a build wraps the refusal in an error of its own", () => {
    const output = [
      '▲ Next.js 16.0.0 (Turbopack)',
      '  Creating an optimized production build ...',
      'Error occurred prerendering page "/". Read more: https://nextjs.org/docs/messages/prerender-error',
      'Error: Failed query: select "name" from "teams"',
      'params:',
      '    at async (app/page.js:4:48)',
      '  [cause]: Error: connect ECONNREFUSED 127.0.0.1:1',
      'Export encountered an error on /page: /, exiting the build.',
    ];
    const build = `if (require('fs').existsSync('app/page.js')) { console.log(${JSON.stringify(output.join('\n'))}); process.exit(1); }`;
    const project = gated(({ script }) => ({
      checks: { build: `DATABASE_URL=postgres://127.0.0.1:1/none ${script(build)}` },
    }));
    const { followUp, note } = project.turn({ 'app/page.js': '' });
    expect(followUp).toBeFalsy();
    expect(note).toContain('made-up address');
  });

  test("is the agent's if it has the address by itself", () => {
    expect(turnWith("'postgres://127.0.0.1:1'").followUp).toContain('connects');
  });
});
