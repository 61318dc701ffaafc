import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { earlyProject, soon } from '../support/early.js';
import { isAlive, posix } from '../support/gated.js';
import { tool } from '../support/payloads.js';

const withLint = (settings = { early: true }, more = () => ({}), files = { 'old.txt': 'BAD_old\n' }) =>
  earlyProject(
    (kit) => ({ lint: { run: `${kit.held('lint')}; ${kit.lint()}`, inputs: ['*.txt'], ...settings }, ...more(kit) }),
    files,
  );

const nap = { v: 1, data: { all: false, until: Date.now() + 30 * 60_000 } };

const runningIn = (project) => JSON.parse(project.run(['status', '--json']).stdout).earlyRun?.checks;

describe.skipIf(!posix)('in the working tree', () => {
  test('the stop runs nothing after early runs, and knows old from new without a copy', async () => {
    const { project, chat, settles } = withLint();
    chat.ask();
    await settles('lint', 1);
    chat.write('a.txt', 'BAD_new\n');
    await settles('lint', 2);
    const { followUp } = chat.stop();
    expect(followUp).toContain('found BAD_new');
    expect(followUp).not.toContain('BAD_old');
    expect(project.ran()).toEqual(['lint', 'lint']);
    expect(project.run(['why']).stdout).toContain('it ran in the background');
    const { waiting } = JSON.parse(project.run(['stats', '--json']).stdout);
    expect([waiting.stops, waiting.waitedMs > 0, waiting.checksMs > 0]).toEqual([1, true, true]);
  });

  test.each([
    ['a variable differs', ({ chat }) => chat.agent.send(chat.agent.stop(), { env: { MODE: 'other' } })],
    ['the person has edited an input', ({ chat, project }) => project.types({ 'b.txt': 'theirs\n' }) ?? chat.stop()],
  ])('an early pass is not taken when %s', async (_, stop) => {
    const setUp = withLint(undefined, undefined, {});
    setUp.chat.ask();
    await setUp.settles('lint', 1);
    setUp.chat.write('a.txt', 'one\n');
    await setUp.settles('lint', 2);
    expect(stop(setUp)).toEqual({});
    expect(setUp.started('lint')).toHaveLength(3);
  });

  test.each([
    ['the agent', ({ chat }) => chat.shell('sh -c "echo BAD_made > made/b.txt"')],
    ['a watcher', ({ project }) => project.write({ 'made/b.txt': 'BAD_made\n' })],
  ])('an early pass is not taken once %s has regenerated an ignored file', async (_, generate) => {
    const setUp = withLint(undefined, undefined, { '.gitignore': 'made\n', 'made/b.txt': 'fine\n' });
    setUp.chat.ask();
    await setUp.settles('lint', 1);
    setUp.chat.write('a.txt', 'one\n');
    await setUp.settles('lint', 2);
    generate(setUp);
    expect(setUp.chat.stop().followUp).toContain('BAD_made');
  });

  test('what an early run found of weakened checks is told only for the tree that it saw', async () => {
    const { project, chat, settles } = withLint(undefined, undefined, {});
    chat.ask();
    await settles('lint', 1);
    chat.write('a.txt', 'one\n');
    chat.write('a.js', '// eslint-disable-next-line\nrun();\n');
    await settles('lint', 2);
    expect(JSON.stringify(chat.stop())).toContain('a.js');
    chat.ask();
    chat.send(chat.agent.before(tool.shell('node edit.js')));
    project.write({ 'b.js': '// eslint-disable-next-line\nrun();\n' });
    expect(JSON.stringify(chat.stop())).toContain('b.js');
  });

  test('after a killed worker the next one takes over', async () => {
    const { chat, started, hold, release, worker, settles } = withLint(undefined, undefined, {});
    hold('lint');
    chat.ask();
    await soon(() => started('lint')).toHaveLength(1);
    process.kill(worker(), 'SIGKILL');
    await soon(() => started('lint').some(isAlive)).toBe(false);
    release('lint');
    chat.write('a.txt', 'one\n');
    await settles('lint', 2);
  });

  test('an edit cancels the checks that read the file, and no others', async () => {
    const docs = ({ held }) => ({ docs: { run: held('docs'), inputs: ['*.md'], early: true } });
    const { project, chat, started, hold, release, settles } = withLint(undefined, docs, { 'README.md': '' });
    ['lint', 'docs'].forEach(hold);
    chat.ask();
    await soon(() => runningIn(project)?.sort()).toEqual(['docs', 'lint']);
    await soon(() => started('lint').length + started('docs').length).toBe(2);
    chat.write('b.txt', 'BAD_new\n');
    await soon(() => started('lint').map(isAlive)).toEqual([false, true]);
    expect(started('docs').map(isAlive)).toEqual([true]);
    ['lint', 'docs'].forEach(release);
    await settles('lint', 2);
    expect(chat.stop().followUp).toContain('found BAD_new');
    expect(started('docs')).toHaveLength(1);
  });

  test('a stop joins the run that is under way, and runs the other checks meanwhile', async () => {
    const { chat, started, hold, release, settles } = withLint(undefined, ({ held }) => ({ late: held('late') }));
    chat.ask();
    await settles('lint', 1);
    hold('lint');
    chat.write('a.txt', 'BAD_new\n');
    await soon(() => started('lint')).toHaveLength(2);
    const stop = chat.agent.sendAsync(chat.agent.stop());
    await soon(() => started('late')).toHaveLength(1);
    release('lint');
    expect((await stop).followUp).toContain('found BAD_new');
    await settles('lint', 2);
  });

  test('a formatter that changes nothing leaves an early failure as it is', async () => {
    const { project, chat, settles } = withLint();
    const config = JSON.parse(project.read('turngate.jsonc'));
    project.write({ 'turngate.jsonc': { ...config, edit: [{ files: ['*.txt'], format: 'test -f {file}' }] } });
    chat.ask();
    await settles('lint', 1);
    chat.shell('echo BAD_new > a.txt');
    await settles('lint', 2);
    expect(chat.stop().followUp).toContain('found BAD_new');
    expect(project.ran()).toEqual(['lint', 'lint']);
  });

  test('a failure that was found early is sent without waiting for a slow check, which runs before the green answer', async () => {
    const slow = ({ held }) => ({ slow: { run: held('slow'), early: true } });
    const { chat, started, hold, release, settles } = withLint(undefined, slow, {});
    chat.ask();
    await settles('slow', 1);
    hold('slow');
    chat.write('a.txt', 'BAD_new\n');
    await soon(() => started('slow')).toHaveLength(2);
    expect(chat.stop().followUp).toMatch(/found BAD_new.*slow: the repair would outdate it/s);
    release('slow');
    const before = started('slow').length;
    chat.write('a.txt', 'mended\n');
    expect(chat.stop()).toEqual({});
    expect(started('slow').length).toBeGreaterThan(before);
  });

  test("a program of the agent's ends the run, which starts again after it", async () => {
    const { chat, started, hold, release, settles } = withLint();
    hold('lint');
    chat.ask();
    await soon(() => started('lint')).toHaveLength(1);
    chat.shell('ls');
    expect(started('lint').map(isAlive)).toEqual([true]);
    chat.send(chat.agent.before(tool.shell('npm test')));
    await settles('lint', 1);
    expect(started('lint').map(isAlive)).toEqual([false]);
    release('lint');
    chat.send(chat.agent.after(tool.shell('npm test')));
    await settles('lint', 2);
  });

  test.each([
    ['a killed worker', ({ worker }) => process.kill(worker(), 'SIGKILL')],
    ['an uninstall', ({ project }) => project.run(['uninstall'])],
    ['a nap', ({ project }) => project.write({ [`${project.state}/nap.json`]: nap })],
  ])('%s leaves nothing running, and the stop is right without it', async (_, end) => {
    const setUp = withLint();
    const { project, chat, started, hold, release } = setUp;
    hold('lint');
    chat.ask();
    await soon(() => started('lint')).toHaveLength(1);
    end(setUp);
    await soon(() => [started('lint').some(isAlive), runningIn(project)]).toEqual([false, undefined]);
    release('lint');
    chat.write('a.txt', 'BAD_new\n');
    expect(chat.stop().followUp).toContain('found BAD_new');
  });

  test.each([
    ['without the key', {}, []],
    ['after a check that is not early', { early: true, after: ['first'] }, []],
    ['by a user hook in an untrusted folder', { early: true }, ['--user']],
  ])('nothing is asked for %s', (_, settings, flags) => {
    const { project, chat, stateFile } = withLint(settings, ({ held }) => ({ first: held('first') }));
    if (flags.length > 0) project.remove('.claude');
    chat.agent.send(chat.agent.prompt(), { flags });
    expect(stateFile('early-request.json')).toBeUndefined();
  });
});

describe.skipIf(!posix)('in the kept copy', () => {
  const withBuild = (command, files) =>
    earlyProject((kit) => ({ build: { run: `${kit.held('build')} && ${command} && ${kit.lint()}`, early: 'copy' } }), {
      '.gitignore': 'dist\n.env\n',
      ...files,
    });

  test('a build leaves the working tree alone, and its verdicts stand at the stop', async () => {
    const { project, chat, settles } = withBuild('mkdir dist');
    chat.ask();
    await settles('build', 1);
    chat.write('b.txt', 'BAD_new\n');
    await settles('build', 2);
    expect(chat.stop().followUp).toMatch(/b\.txt.*found BAD_new/s);
    chat.shell('mv b.txt b.md');
    await settles('build', 3);
    expect(chat.stop()).toEqual({});
    expect(project.ran()).toEqual(['lint@copy', 'lint@copy', 'lint@copy']);
    expect(project.exists('dist')).toBe(false);
    project.run(['uninstall']);
    expect(fs.readdirSync(`${project.state}/copies`)).toEqual([]);
  });

  test('after its first run, a build does not wait for a check that only reads, and is still held back by its failure', async () => {
    const { project, chat, started, hold, release, settles } = earlyProject(
      ({ held }) => ({
        lint: { run: 'node_modules/.bin/eslint', early: true },
        build: { run: held('build'), after: ['lint'], early: 'copy' },
      }),
      { '.gitignore': 'node_modules\n' },
    );
    const eslint = 'while [ -f "$HOME/hold-lint" ]; do sleep 0.05; done; ! grep -n BAD /dev/null *.txt';
    project.write({ 'node_modules/.bin/eslint': `#!/bin/sh\n${eslint}\n` });
    fs.chmodSync(project.path('node_modules/.bin/eslint'), 0o755);
    hold('lint');
    chat.ask();
    await soon(() => runningIn(project)).toEqual(['lint']);
    expect(started('build')).toEqual([]);
    release('lint');
    await settles('build', 1);
    hold('lint');
    chat.write('a.txt', 'BAD_new\n');
    await soon(() => started('build'))
      .toHaveLength(2)
      .finally(() => release('lint'));
    await settles('build', 2);
    expect(chat.stop().followUp).toMatch(/BAD_new.*## Skipped\s+- build/s);
  });

  test('a package is built against what its dependencies are now, not against their old output', async () => {
    const { project, chat, worker } = earlyProject(
      () => ({ build: { run: 'sh build.sh', scope: 'affected', early: 'copy' } }),
      {
        '.gitignore': 'dist\n',
        'package.json': { workspaces: ['core', 'app'] },
        'core/package.json': { name: 'core' },
        'core/build.sh': 'mkdir -p dist && cp names dist',
        'core/names': 'old\n',
        'app/package.json': { name: 'app', dependencies: { core: '*' } },
        'app/build.sh': '! grep -vxFf ../core/dist/names uses',
        'app/uses': '',
      },
    );
    const turn = async (file, text) => {
      chat.ask();
      chat.write(file, text);
      await soon(worker).toBeDefined();
      await soon(worker).toBeUndefined();
      return chat.stop();
    };
    expect(project.run(['check']).status).toBe(0);
    expect(await turn('core/names', 'new\n')).toEqual({});
    expect(await turn('app/uses', 'new\n')).toEqual({});
    expect((await turn('app/uses', 'old\n')).followUp).toContain('build (app)');
  });

  test('a check that fails only in a copy blames nobody, and is not tried there again', async () => {
    const { project, chat, started, settles, stateFile, worker } = withBuild('test -f ../beside');
    project.write({ '~/beside': '' });
    chat.ask();
    await settles('build', 1);
    chat.write('a.txt', 'one\n');
    await settles('build', 2);
    expect(chat.stop()).toEqual({});
    expect(project.ran()).toEqual(['lint']);
    chat.ask();
    chat.write('a.txt', 'two\n');
    await soon(worker).toBeDefined();
    await settles('build', 3);
    expect(stateFile('early-run.json')).toBeUndefined();
    expect(chat.stop()).toEqual({});
    expect(started('build')).toHaveLength(4);
  });

  test('a program that local settings could lead to a database waits for the stop', async () => {
    const { project, chat, worker, settles } = withBuild('true', { '.env': 'DATABASE_URL=postgres://db/shop\n' });
    chat.ask();
    chat.write('a.txt', 'one\n');
    await soon(worker).toBeDefined();
    await settles('build', 0);
    expect(chat.stop()).toEqual({});
    expect(project.ran()).toEqual(['lint']);
  });
});
