import { expect, test } from 'vitest';
import { sharedProject } from '../support/chats.js';
import { tool } from '../support/payloads.js';

function setUp(extra = ({ lint }) => ({ checks: { lint: { run: lint(), when: 'commit' } } })) {
  const project = sharedProject({ extra, files: { 'old.txt': 'BAD_old\n' } });
  const chat = project.chat();
  chat.ask();
  return { project, chat, attempt: (command) => chat.send(chat.agent.before(tool.shell(command))) };
}

test('a commit check runs at the commit and not at the stop, also for the work of an earlier turn', () => {
  const { project, chat, attempt } = setUp();
  chat.write('a.txt', 'BAD_new\n');
  expect(chat.stop()).toEqual({});
  expect(project.ran()).toEqual([]);
  chat.ask('Commit it.');
  const { deny } = attempt('git add -A && git commit -nm Done');
  expect(deny).toContain('found BAD_new');
  expect(deny).not.toContain('BAD_old');
  expect(project.run(['why']).stdout).toContain('lint');
  expect(attempt('git commit -am Done').ask).toContain('found BAD_new');
  chat.write('a.txt', 'fine\n');
  expect(attempt('git add -A && git commit -m Done')).toEqual({});
});

test("`stop.beforeCommit` holds a push to the stop's checks, for the commits that no remote has", () => {
  const { project, attempt } = setUp(() => ({ stop: { beforeCommit: true } }));
  project.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  project.write({ 'a.txt': 'BAD_new\n' });
  project.commit();
  const { deny } = attempt('git push origin HEAD');
  expect(deny).toContain('found BAD_new');
  expect(deny).not.toContain('BAD_old');
});

test('other calls run no check', () => {
  const { project, chat, attempt } = setUp();
  chat.write('a.txt', 'BAD_new\n');
  project.git('init', '-q', '../other');
  for (const command of ['git commit --dry-run', 'git -C ../other commit -m x', 'echo git commit', 'git push -n'])
    expect(attempt(command)).toEqual({});
  expect(attempt('echo x > b.txt && git commit -am x').deny).toContain('a call of its own');
  expect(project.ran()).toEqual([]);
});

test('a call that may change files before it commits is denied, and one that only checks them is not', () => {
  const { project, attempt } = setUp();
  project.write({ 'package.json': { scripts: { test: 'vitest run', fix: 'eslint --fix .' } } });
  const commitAfter = (command) => attempt(`${command} && git commit -am x`);
  for (const command of [
    'node codemod.js',
    'npm run fix',
    'npx prettier --write .',
    'git stash pop',
    'git switch b',
    'git -C . stash pop',
    'git -c pull.ff=only pull',
  ])
    expect(commitAfter(command).deny).toContain('which may change files');
  const harmless = [
    'git switch -c topic && git add -A',
    'git stash list',
    'git -C ../elsewhere pull',
    'source .venv/bin/activate',
    'gh auth status',
  ];
  for (const command of ['npm test', 'npx tsc --noEmit', 'git status | head', "bash -c 'ls'", ...harmless])
    expect(commitAfter(command), command).toEqual({});
  expect(attempt('git pull --rebase && git push').deny).toContain('Run `git push` in a call of its own');
});

test('a repair counts only once it is in the commit', () => {
  const { project, chat, attempt } = setUp();
  project.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  chat.write('a.txt', 'BAD_new\n');
  project.git('add', 'a.txt');
  expect(attempt('git commit -m x').deny).toContain('found BAD_new');
  chat.write('a.txt', 'fine\n');
  chat.write('helper.txt', 'needed\n');
  expect(attempt('git commit -m x').deny).toMatch(/a\.txt, helper\.txt that this commit leaves out\. Stage/);
  expect(attempt('git commit -am x').deny).toMatch(/changes to helper\.txt that/);
  expect(attempt('git commit -am x').ask).toMatch(/changes to helper\.txt that/);
  expect(attempt('git add a.txt ./helper.txt && git commit -m x')).toEqual({});

  project.git('commit', '-qm', 'Red');
  expect(attempt('git push').deny).toMatch(/changes to a\.txt that this push leaves out\. Commit/);
  expect(attempt('git commit -am x && git push')).toEqual({});
});

test('the person hears that a branch which is not checked out leaves unchecked', () => {
  const { project, attempt } = setUp();
  project.git('switch', '-qc', 'other');
  project.write({ 'a.txt': 'BAD_new\n' });
  project.commit();
  project.git('switch', '-q', '-');
  expect(attempt('git push origin other').note).toContain('"other" is not checked out');
});

test('the hook before a tool call gets the time that the checks may take', () => {
  const { PreToolUse, Stop } = JSON.parse(setUp().project.read('.claude/settings.json')).hooks;
  expect(PreToolUse[0].hooks[0].timeout).toBe(Stop[0].hooks[0].timeout);
});
