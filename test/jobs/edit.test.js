import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { githubToken } from '../secrets/made-up.js';
import { agentIn, hostIds, tool } from '../support/payloads.js';
import { scratch } from '../support/scratch.js';

const posix = test.skipIf(process.platform === 'win32');

/** A formatter that writes capitals, notes each file, and ruins one that says "broken" or "slow". */
const shout = `
const fs = require('node:fs');
for (const file of process.argv.slice(2)) {
  const text = fs.readFileSync(file, 'utf8');
  fs.appendFileSync('../formatted', file + '\\n');
  fs.writeFileSync(file, /broken|slow/.test(text) ? 'half' : text.toUpperCase());
  if (text.includes('broken')) process.exit(2);
  if (text.includes('slow')) setTimeout(() => {}, 60000);
}`;

function setUp(edit, { host = 'claude-code', files, config, git } = {}) {
  const project = scratch({ git, files: { 'shout.cjs': shout, ...files }, config: { edit, ...config } });
  const agent = agentIn(project, host);
  const write = (file, text, overrides, options) => {
    project.write({ [file]: text });
    agent.send(agent.fileEdited(project.path(file), overrides), options);
    return agent.send(agent.after(tool.write(project.path(file), text), overrides), options);
  };
  const formatted = () => (project.exists('~/formatted') ? project.read('~/formatted').trimEnd().split('\n') : []);
  return { project, agent, write, formatted };
}

const shouting = [{ files: ['**/*.txt'], format: 'node shout.cjs {file}' }];

describe('format', () => {
  test.each(hostIds)('on %s runs once, silently, on just the edited file', (host) => {
    const { project, write, formatted } = setUp(shouting, { host, files: { 'other.txt': 'quiet' } });
    expect(write('src/a.txt', 'hello')).toEqual({});
    expect(project.read('src/a.txt')).toBe('HELLO');
    expect(formatted()).toEqual(['src/a.txt']);
  });

  test('works with a real formatter, and leaves a file that it cannot parse', () => {
    const { project, write } = setUp([{ files: ['**/*.js'], format: 'biome format --write {file}' }]);
    expect([write('a.js', 'let a  =  1'), write('b.js', 'let  = = ;')]).toEqual([{}, {}]);
    expect([project.read('a.js'), project.read('b.js')]).toEqual(['let a = 1;\n', 'let  = = ;']);
  });

  posix('takes file names as data', () => {
    const names = [
      'two words.txt',
      `it's "so".txt`,
      '$(touch pwned).txt',
      '`touch pwned`;.txt',
      '-rf.txt',
      ':(x)é.txt',
    ];
    const { project, write } = setUp(shouting);
    for (const name of names) write(name, 'hello');
    expect(names.map((name) => project.read(name))).toEqual(names.map(() => 'HELLO'));
    expect(project.exists('pwned')).toBe(false);
  });

  posix('skips deleted, ignored and unmatched files, and all outside the project', () => {
    const { project, agent, formatted } = setUp(shouting, { files: { '.gitignore': 'dist/\n', 'old.txt': 'x' } });
    const files = ['dist/a.txt', 'dist/clone/a.txt', 'a.md', '../outside.txt', '.git/a.txt', 'nested/a.txt', 'new.txt'];
    project.write(Object.fromEntries(files.map((file) => [file, 'hello'])));
    for (const folder of ['dist/clone', 'nested']) project.git('init', '-q', folder);
    fs.symlinkSync('../outside.txt', project.path('link.txt'));
    fs.symlinkSync('..', project.path('up'));
    const added = [...files, 'link.txt', 'up/outside.txt', 'gone.txt'].map((path) => ({ path, action: 'add' }));
    const codex = agentIn(project, 'codex');
    expect(codex.send(codex.after(tool.patch(...added, { path: 'old.txt', action: 'delete' })))).toEqual({});
    expect(agent.send(agent.after(tool.write(project.path('old.txt')), { failed: true }))).toEqual({});
    expect(formatted()).toEqual(['nested/a.txt', 'new.txt']);
  });

  test('that fails leaves the file as it was written, and still does the rest of its batch', () => {
    const { project, agent } = setUp([{ format: 'node shout.cjs {files}' }], { host: 'codex', git: false });
    const files = { a: 'one', b: 'broken', c: 'three' };
    project.write(files);
    expect(agent.send(agent.after(tool.patch(...Object.keys(files).map((path) => ({ path, action: 'add' })))))).toEqual(
      {},
    );
    expect(['a', 'b', 'c'].map((file) => project.read(file))).toEqual(['ONE', 'broken', 'THREE']);
  });

  test('that times out leaves the file as it was written, is not run twice, and the person hears', () => {
    const { project, write, formatted } = setUp([{ ...shouting[0], timeout: 2 }], { host: 'cursor' });
    expect(write('a.txt', 'slow').context).toMatch(/on to the person.*ran out of time/s);
    expect(project.read('a.txt')).toBe('slow');
    expect(formatted()).toEqual(['a.txt']);
  });

  posix.each(['cat {file} > {file}', 'rm {file}', 'chmod 600 {file}; false'])(
    'cannot lose a file to `%s`',
    (format) => {
      const { project, write } = setUp([{ format }], { files: { 'run.sh': '' } });
      fs.chmodSync(project.path('run.sh'), 0o755);
      write('run.sh', 'echo hello');
      expect(project.read('run.sh')).toBe('echo hello');
      expect(fs.statSync(project.path('run.sh')).mode & 0o777).toBe(0o755);
    },
  );

  test('does not run in a folder that is not trusted', () => {
    const { write, formatted } = setUp(shouting);
    write('a.txt', 'hello', {}, { flags: ['--user'] });
    expect(formatted()).toEqual([]);
  });

  test('reaches files changed through the shell at the stop, before the checks, and no file twice', () => {
    const loud = `node -e "process.exit(+(fs.readFileSync('shell.txt', 'utf8') !== 'HELLO'))"`;
    const { project, agent, write, formatted } = setUp(shouting, { config: { checks: { loud } } });
    project.write({ 'mine.txt': "the person's" });
    agent.send(agent.prompt());
    write('tool.txt', 'hello');
    project.write({ 'shell.txt': 'hello' });
    expect(agent.finish('Done.')).toEqual({});
    expect(formatted()).toEqual(['tool.txt', 'shell.txt']);
  });

  posix(
    'at the stop leaves what a merge brought and what a new link points to, but not what the agent committed',
    () => {
      const { project, agent, formatted } = setUp(shouting, { files: { 'old.txt': 'old' } });
      project.git('switch', '-c', 'theirs');
      project.write({ 'theirs.txt': 'theirs', 'both.txt': 'theirs' });
      project.commit();
      project.git('switch', 'main');
      agent.send(agent.prompt());
      project.git('merge', 'theirs');
      project.write({ 'committed.txt': 'mine' });
      project.commit();
      project.write({ 'both.txt': 'theirs and mine' });
      fs.symlinkSync('theirs.txt', project.path('link.txt'));
      fs.symlinkSync('old.txt', project.path('other-link.txt'));
      expect(agent.finish('Done.')).toEqual({});
      expect(formatted()).toEqual(['both.txt', 'committed.txt']);
    },
  );
});

describe('check', () => {
  const linting = [{ files: ['**/*.js'], check: 'biome lint {file}' }];
  const todos = [{ check: 'node todos.cjs {file}' }];
  const files = {
    'todos.cjs': `require('node:fs').readFileSync(process.argv[2], 'utf8').split('\\n').forEach((line, index) => {
      if (line.includes('TODO')) process.exitCode = 1, console.log('line ' + (index + 1) + ' has ' + line);
    });`,
  };

  test.each(hostIds)('on %s gives findings with the result of the edit, and blocks nothing', (host) => {
    const { write } = setUp(linting, { host });
    expect(write('a.js', 'debugger;\n')).toEqual({ context: expect.stringMatching(/a\.js:1:1: error.*noDebugger/) });
  });

  test('repeats no finding that only moved, and reports one that came back', () => {
    const { write } = setUp(linting);
    write('a.js', 'debugger;\n');
    expect(write('a.js', '// moved\ndebugger;\n')).toEqual({});
    const { context } = write('a.js', 'if (globalThis.a) debugger;\ndebugger;\n');
    expect(context).toMatch(/a\.js:1:19.*\n.*Not repeated: 1/);
    expect(write('a.js', 'export {};\n')).toEqual({});
    expect(write('a.js', 'debugger;\n').context).toContain('noDebugger');
  });

  test('does the same for output in no known format, for each agent, with secrets masked', () => {
    const { write } = setUp(todos, { files });
    expect(write('a', 'TODO one').context).toContain('line 1 has TODO one');
    const text = `TODO ${githubToken()}\nTODO one`;
    expect(write('a', text).context).toMatch(/:\nline 1 has TODO \[masked\]\n\(Not repeated: 1/);
    expect(write('a', text, { within: { id: 'helper', type: 'explore' } }).context).toContain('TODO one');
  });

  test('keeps a flood short, and says so', () => {
    const { context } = setUp(todos, { files }).write('a', 'TODO: much to do here\n'.repeat(300));
    expect(context.length).toBeLessThan(3200);
    expect(context).toMatch(/\d+ more did not fit/);
  });

  test('sees the formatted file', () => {
    const { write } = setUp([...todos, ...shouting], { files });
    expect(write('a.txt', 'todo').context).toContain('has TODO');
  });
});

test.each(['format', 'check'])('a missing %s tool is one note for the person, and nothing for the agent', (step) => {
  const { write } = setUp([{ [step]: 'no-such-tool {file}' }]);
  expect(write('a.txt', 'one')).toEqual({ note: expect.stringContaining('`no-such-tool {file}` cannot start') });
  expect(write('b.txt', 'two')).toEqual({});
});
