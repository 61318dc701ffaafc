// Checks that reach only the servers that they start themselves.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sandboxProfile, whyNotOffline } from '../../src/exec/offline.ts';
import { gated, isAlive, posix } from '../support/gated.js';

const canRunOffline = !(await whyNotOffline());

/** A server in another process, which notes each connection in a file. */
async function serverIn(project, address) {
  const log = project.path('~/connections');
  const code = `const server = require('net').createServer((socket) => {
    require('fs').appendFileSync(${JSON.stringify(log)}, 'x');
    socket.end();
  }).listen(${address}, () => console.log(JSON.stringify(server.address().port ?? server.address())));`;
  const child = spawn(process.execPath, ['-e', code]);
  onTestFinished(() => child.kill());
  const [line] = await once(child.stdout, 'data');
  return { address: String(line).trim(), wasReached: () => fs.existsSync(log) };
}

const visit = (address) => `require('net').connect(${address}).on('error', () => {}).resume();`;

describe.skipIf(!canRunOffline)('an offline check', () => {
  test.each([
    ['a port', () => `0, '127.0.0.1'`],
    ["the service manager's socket", (project) => JSON.stringify(project.path('~/bus'))],
    ["a database's socket", (project) => JSON.stringify(project.path('~/.s.PGSQL.5432'))],
  ])('does not reach a server of the machine at %s, as the same check otherwise does', async (_, listen) => {
    const project = gated(() => ({ checks: {} }));
    const server = await serverIn(project, listen(project));
    const runWith = (keys) => {
      project.configure(({ script }) => ({ checks: { test: { run: script(visit(server.address)), ...keys } } }));
      expect(project.run(['check']).status).toBe(0);
      return server.wasReached();
    };
    expect([{ offline: true }, { offline: 'if-possible', isolated: true }, {}].map(runWith)).toEqual([
      false,
      false,
      true,
    ]);
  });

  test('reaches its own server, is the same user, gets its files, and leaves no process', () => {
    const code = `const net = require('net'), fs = require('fs');
      const daemon = require('child_process').spawn('sleep', ['60'], { stdio: 'ignore', detached: true, env: {} });
      const server = net.createServer().listen(0, 'localhost', () => net.connect(server.address().port, 'localhost', () => {
        fs.writeFileSync('.git/seen', JSON.stringify([process.getuid(), process.argv.slice(2), daemon.pid]));
        process.exit(0);
      }));`;
    const project = gated(({ script }) => ({
      checks: { test: { run: `${script(code)} 'a b' {files}`, inputs: ['*.txt'], offline: true } },
    }));
    expect(project.turn({ "it's.txt": '' })).toEqual({});
    const [user, words, pid] = JSON.parse(project.read('.git/seen'));
    expect([user, words]).toEqual([process.getuid(), ['a b', "it's.txt"]]);
    return expect.poll(() => isAlive(pid)).toBe(false);
  });

  test.skipIf(process.platform !== 'linux').each([
    ['in the working tree', {}],
    ['in a copy', { isolated: true }],
  ])("%s reads the project's own data in the home folder, and cannot change it", (_, keys) => {
    const data = ['.app/store', '.config/app/store', '.local/share/app/store'];
    const others = ['.gitconfig', '.yarn/a', '.local/share/pnpm/a'];
    const run = `set -e; cd "$HOME"; for file in ${[...data, ...others].join(' ')}; do
      grep -q v7 $file; echo v8 > new; mv new $file; grep -q v8 $file; done; rm .app/store`;
    const project = gated(() => ({ checks: { test: { run, offline: true, ...keys } } }));
    project.write(Object.fromEntries([...data, ...others].map((path) => [`~/${path}`, 'v7\n'])));
    expect(project.run(['check']).status).toBe(0);
    expect([...data, ...others].filter((path) => project.read(`~/${path}`) !== 'v7\n')).toEqual(others);
  });

  test.each([
    ['if-possible', undefined],
    [true, expect.stringContaining('runs offline to keep it from your data')],
  ])('with %s does not blame the agent for a build that downloads at every run', async (offline, note) => {
    const project = gated(() => ({ checks: { test: { run: 'cargo test', offline } } }));
    const server = await serverIn(project, `0, '127.0.0.1'`);
    project.write({
      '~/bin/cargo': `#!/usr/bin/env node
        require('net').connect(${server.address}, () => process.exit(0))
          .on('error', () => { console.log('error: failed to run custom build command for a\\n --> build.rs:1:1'); process.exit(101); });`,
    });
    fs.chmodSync(project.path('~/bin/cargo'), 0o755);
    project.prompt();
    project.write({ 'b.txt': '' });
    const outcome = project.stop({}, { env: { PATH: `${project.path('~/bin')}:${process.env.PATH}` } });
    expect([outcome.followUp, outcome.note]).toEqual([undefined, note]);
  });

  test('says once for the project that tests were skipped, and again when there are more', () => {
    const skips = `for (const table of require('./tables.json')) require('node:test')(table, (t) => t.skip('no server'));`;
    const project = gated(() => ({ checks: { test: { run: 'node --test', offline: true } } }), {
      files: { 'db.test.js': skips, 'tables.json': '["users"]' },
    });
    expect(project.turn({ 'a.js': '' }).note).toContain('"test" runs offline, and skipped 1 test.');
    project.write({ 'b.js': '' });
    expect(project.stop({ conversation: 'another' })).toEqual({});
    expect(project.run(['check']).stdout).toContain('1 test skipped offline');
    expect(project.turn({ 'tables.json': '["users", "orders"]' }).note).toContain('skipped 2 tests');
  });

  test('keeps its results apart in the caches of Go and Turborepo', () => {
    const run = `printf '%s\\n' "$GOFLAGS" "$TURBO_CACHE_DIR" > .git/seen`;
    const project = gated(() => ({ checks: { test: { run, offline: true } } }));
    project.run(['check'], { env: { GOFLAGS: '-mod=mod' } });
    expect(project.read('.git/seen')).toBe('-benchtime=1001ms -mod=mod\nnode_modules/.cache/turngate/offline/turbo\n');
  });

  test('gives the agent what it broke, beside a test that needs a database, of which the person is told once', () => {
    const needsServer = `require('node:test')('reads users', () => { throw new Error('connect ECONNREFUSED 127.0.0.1:' + 5432); });`;
    const adds = (sum) => `require('node:test')('adds', () => require('node:assert').equal(1 + 1, ${sum}));`;
    const project = gated(() => ({ checks: { test: { run: 'node --test', offline: true } } }), {
      files: { 'db.test.js': needsServer, 'sum.test.js': adds(2), '.gitignore': '.env\n' },
    });
    project.write({ '.env': 'DATABASE_URL=postgres://db.invalid/app\n' });
    const first = project.turn({ 'a.js': '' });
    expect(first.followUp).toBeUndefined();
    expect(first.note).toContain('It runs offline');
    expect(project.turn({ 'b.js': '' })).toEqual({});
    const { followUp } = project.turn({ 'sum.test.js': adds(3) });
    expect(followUp).toContain('adds');
    expect(followUp).not.toMatch(/reads users|may be older/);
  });

  test('gives the agent a test that passed offline and now fails for want of a server, and says that it ran offline', () => {
    const health = (body) => `module.exports = () => { ${body} };`;
    const query = `throw new Error('connect ECONNREFUSED 127.0.0.1:' + 5432);`;
    const project = gated(() => ({ checks: { test: { run: 'node --test', offline: true } } }), {
      files: {
        'health.js': health(`try { ${query} } catch {}`),
        'health.test.js': `require('node:test')('never throws', () => require('./health.js')());`,
      },
    });
    expect(project.turn({ 'health.js': health(query) }).followUp).toMatch(
      /It ran offline.*never throws.*any other server, say so/s,
    );
  });

  test('tells the person of a check that cannot start without the network, or waits for it', () => {
    const project = gated(({ script }) => ({
      checks: {
        setup: { run: script(`throw new Error('getaddrinfo ENOTFOUND db.' + 'invalid');`), offline: true },
        waits: { run: 'sleep 30', timeout: 0.3, offline: true },
      },
    }));
    const { followUp, note } = project.turn({ 'b.txt': '' });
    expect(note).toMatch(/"setup" could not run.*runs offline to keep it from your data/);
    expect(followUp).toMatch(/## waits.*It ran offline/s);
    expect(project.stop().note).toMatch(/"waits" timed out again.*It runs offline/);
  });

  test('gives the agent a new failure, though the output also tells of the missing network', () => {
    const code = `console.log('telemetry: getaddrinfo ENOTFOUND stats.invalid');
      if (require('fs').readFileSync('a.txt', 'utf8') !== 'fine\\n') { console.log('the rules are broken'); process.exit(1); }`;
    const project = gated(({ script }) => ({ checks: { rules: { run: script(code), offline: true } } }));
    expect(project.turn({ 'a.txt': 'other' }).followUp).toContain('the rules are broken');
  });

  test.each([
    ['postgres://db.invalid/app', ['test', 'test@copy']],
    ['file:./dev.db', ['test', 'test@copy']],
    ['file:/srv/dev.db', ['test']],
    ['sqlite:///../dev.db', ['test']],
  ])('with %s in .env runs in %j, and so on the earlier code unless a file leads outside', (address, runs) => {
    const project = gated(({ lint }) => ({ checks: { test: { run: lint('test'), offline: true } } }), {
      files: { 'a.txt': 'BAD_old\n', '.gitignore': '.env\n' },
    });
    project.write({ '.env': `DATABASE_URL=${address}\n` });
    project.turn({ 'a.txt': 'BAD_old\nBAD_new\n' });
    expect(project.ran()).toEqual(runs);
  });

  test.each([
    ['go test ./...', 'go: downloading a v1.0.0', 'mod download'],
    ['deno test -A src', 'error\\x1b[0m: Failed caching npm package', 'test --no-run -A src'],
    [
      'cargo nextest run -p a --profile ci --features=x --no-fail-fast -- --skip b',
      'error: failed to get `b` as a dependency of package `a`',
      'test --no-run -p a --features=x',
    ],
  ])('has what %s lacks fetched with the network, and then runs offline', async (run, complaint, fetch) => {
    const [tool, ...words] = run.split(' ');
    const project = gated(() => ({ checks: {} }));
    const server = await serverIn(project, `0, '127.0.0.1'`);
    project.write({
      [`~/bin/${tool}`]: `#!/usr/bin/env node
        const fs = require('fs'), cache = __dirname + '/cache';
        const note = (how) => fs.appendFileSync('.git/calls', how + ' ' + process.argv.slice(2).join(' ') + '\\n');
        require('net').connect(${server.address}, () => { note('online'); fs.writeFileSync(cache, ''); process.exit(0); })
          .on('error', () => { note('offline'); if (!fs.existsSync(cache)) { console.log('${complaint}'); process.exit(1); } });`,
    });
    fs.chmodSync(project.path(`~/bin/${tool}`), 0o755);
    project.configure(() => ({ checks: { test: { run, offline: true } } }));
    const env = { PATH: `${project.path('~/bin')}:${process.env.PATH}` };
    expect(project.run(['check'], { env })).toMatchObject({ status: 0 });
    const offline = `offline ${words.join(' ')}\n`;
    expect(project.read('.git/calls')).toBe(`${offline}online ${fetch}\n${offline}`);
  });
});

test.skipIf(!posix)('a machine that cannot run offline skips only the check that must, and says so once', () => {
  const project = gated(({ lint }) => ({
    checks: { must: { run: lint('must'), offline: true }, may: { run: lint('may'), offline: 'if-possible' } },
  }));
  project.write({ '~/other-system.cjs': `Object.defineProperty(process, 'platform', { value: 'freebsd' });` });
  const env = { NODE_OPTIONS: `--require ${project.path('~/other-system.cjs')}` };
  const turn = (name) => {
    project.prompt();
    project.write({ [name]: '' });
    return project.stop({}, { env });
  };
  expect(turn('b.txt').note).toContain('"must" was skipped: it must run offline, which this machine cannot do');
  expect(project.ran()).toEqual(['may']);
  expect(turn('c.txt')).toEqual({});
  const { stdout } = project.run(['doctor'], { env });
  expect(stdout).toMatch(/"must" offline .* is skipped/s);
  expect(stdout).toMatch(/"may" offline .* runs with the\s+network/s);
});

test('on macOS, the ports that listen already are closed', () => {
  const netstat = `Active Internet connections (including servers)
Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)
tcp4       0      0  192.0.2.7.50123        192.0.2.9.443          ESTABLISHED
tcp4       0      0  127.0.0.1.5432         *.*                    LISTEN
tcp6       0      0  ::1.5432               *.*                    LISTEN
tcp46      0      0  *.54322                *.*                    LISTEN
udp4       0      0  *.5353                 *.*`;
  expect(sandboxProfile(netstat).split('\n').slice(2)).toEqual([
    '(deny network-outbound (remote ip "*:*"))',
    '(allow network-outbound (remote ip "localhost:*"))',
    '(deny network-outbound (remote ip "localhost:5432"))',
    '(deny network-outbound (remote ip "localhost:54322"))',
  ]);
});
