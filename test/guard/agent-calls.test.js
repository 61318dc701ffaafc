import { expect, test } from 'vitest';
import { recordsOf, storedText } from '../support/audit.js';
import { agentIn, hostIds, tool } from '../support/payloads.js';
import { scratch } from '../support/scratch.js';

const failClosed = { flags: ['--fail-closed'] };

test.each(hostIds)('%s is told of a denial in three lines, and hears nothing of harmless commands', (host) => {
  const project = scratch({ config: { guard: true }, files: { 'a.js': '' } });
  project.write({ 'a.js': 'changed\n', '.env': 'A=1\n' });
  const agent = agentIn(project, host);
  expect(agent.send(agent.before(tool.shell('npm test')))).toEqual({});
  const { deny } = agent.send(agent.before(tool.shell('git reset --hard')));
  const { id } = recordsOf(project).at(-1);
  expect(deny.split('\n')).toEqual([
    'turngate denied this call (git-hard-reset): it would throw away 1 file with uncommitted changes (a.js).',
    expect.stringContaining('git stash'),
    `Details: turngate why ${id}`,
  ]);
  expect(agent.send(agent.before(tool.read(project.path('.env')))).deny).toContain('secret-env');
});

test('the log keeps the structure of a command and none of its values', () => {
  const project = scratch({ config: { guard: true } });
  const agent = agentIn(project, 'claude-code');
  const command =
    'T=hunter2 mysql -phunter2 --user=ann@example.com hunter2 | git -C hunter2 commit -m hunter2; node hunter2.js; echo --hunter; git hunter2';
  agent.send(agent.before(tool.shell(command)));
  agent.send(agent.before(tool.shell('rm -rf .git')));
  expect(recordsOf(project)).toMatchObject([
    { verdict: 'neutral', tool: 'Bash', commands: ['mysql -p --user', 'git commit -C -m', 'node', 'echo', 'git'] },
    { verdict: 'denied', rule: 'git-directory', commands: ['rm -rf'], paths: [expect.stringMatching(/\/\.git$/)] },
  ]);
  expect(storedText(project)).not.toMatch(/hunter|ann@/);
});

test("a relative path is judged from the call's own folder", () => {
  const project = scratch({ config: { guard: true }, files: { 'dist/a.js': '' } });
  const agent = agentIn(project, 'gemini-cli');
  expect(agent.send(agent.before(tool.shell('rm -rf *', 'dist')))).toEqual({});
  expect(agent.send(agent.before(tool.shell('rm -rf *'))).deny).toContain('wipe-project');
});

test.each([
  ['length', `echo ${'a '.repeat(600_000)}`, 'longer than'],
  ['nesting', `${'echo $('.repeat(120)}a${')'.repeat(120)}`, 'more than 100 levels'],
  ['braces', `echo ${'{a,b}'.repeat(30)}`, 'brace expansion'],
  ['work', '$('.repeat(200_000), 'more work'],
])('past the limit on %s the failure mode decides, unless a disaster was seen', (_, command, cause) => {
  const project = scratch({ config: { guard: true } });
  const agent = agentIn(project, 'claude-code');
  expect(agent.send(agent.before(tool.shell(command)))).toEqual({});
  expect(recordsOf(project)[0]).toMatchObject({ verdict: 'error', cause: expect.stringContaining(cause) });
  const { deny } = agent.send(agent.before(tool.shell(command)), failClosed);
  expect(deny).toMatch(new RegExp(`${cause}.*\\nDo the work in smaller`));
  project.write({ 'draft.js': '' });
  expect(agent.send(agent.before(tool.shell(`git clean -fd; ${command}`))).deny).toContain('git-clean');
});

test('an unknown or merely large command is neutral under --fail-closed', () => {
  const agent = agentIn(scratch({ config: { guard: true } }), 'claude-code');
  const large = `cat > big.txt <<'E'\n${'a line of text\n'.repeat(60_000)}E`;
  for (const command of [
    '"$TOOL" --frobnicate $(unheard-of)',
    'echo "never closed',
    large,
    `${'( '.repeat(100)}a${' )'.repeat(100)}`,
  ])
    expect(agent.send(agent.before(tool.shell(command)), failClosed)).toEqual({});
});

test('PowerShell that cannot be read is recorded as not judged, and --fail-closed denies it', () => {
  const project = scratch({ config: { guard: true } });
  const agent = agentIn(project, 'claude-code');
  const cause = 'the guard cannot read this PowerShell command: a closing quote was expected on line 1';
  const call = { ...tool.shell('echo "open'), dialect: 'powershell' };
  expect(agent.send(agent.before(call))).toEqual({});
  expect(agent.send(agent.before(call), failClosed).deny).toContain(cause);
  expect(recordsOf(project)).toMatchObject([
    { verdict: 'error', reason: 'unsupported-shell', cause },
    { verdict: 'denied', rule: 'fail-closed', cause },
  ]);
});

test('a PowerShell call is judged, with the shells that it starts', () => {
  const agent = agentIn(scratch({ config: { guard: true } }), 'claude-code');
  const send = (command) => agent.send(agent.before({ ...tool.shell(command), dialect: 'powershell' }), failClosed);
  expect(send('Get-ChildItem | Select-Object Name')).toEqual({});
  expect(send(`cmd /c "bash -c 'x' & rd /s /q ."`).deny).toContain('wipe-project');
});

test('a broken config leaves the built-in guards on', () => {
  const agent = agentIn(scratch({ config: '{ "guard": false, ' }), 'cursor');
  expect(agent.send(agent.before(tool.shell('git push -f'))).deny).toContain('git-force-push');
});
