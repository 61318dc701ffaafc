import { describe, expect, test } from 'vitest';
import { recordsOf } from '../support/audit.js';
import { sharedProject } from '../support/chats.js';
import { posix } from '../support/gated.js';
import { tool } from '../support/payloads.js';

const lines = (...words) => `${words.join('\n')}\n`;

describe.each(['claude-code', 'codex', 'gemini-cli', 'copilot-cli'])('on %s', (host) => {
  test("each of two chats gets its own failures, and the person's go to neither", () => {
    const project = sharedProject({ host });
    const [one, two] = [project.chat('one'), project.chat('two')];
    one.ask();
    two.ask();
    one.write('one.txt', 'BAD_one\n');
    two.write('two.txt', 'BAD_two\n');
    project.types({ 'mine.txt': 'BAD_person\n' });
    const [first, second] = [one.stop().followUp, two.stop().followUp];
    expect([first, second].map((text) => [...new Set(text.match(/BAD_\w+/g))])).toEqual([['BAD_one'], ['BAD_two']]);
    expect(first).toContain('Someone else changed mine.txt, two.txt');
    expect(recordsOf(project).at(-1)).toMatchObject({ files: ['two.txt'], othersFiles: ['mine.txt', 'one.txt'] });
  });
});

test('a chat that only reads runs no check, whatever others change', () => {
  const project = sharedProject();
  const chat = project.chat();
  chat.ask('Explain it.');
  chat.shell('git status');
  project.types({ 'a.txt': 'BAD\n' });
  expect(chat.stop()).toEqual({});
  expect(project.ran()).toEqual([]);
  expect(project.run(['why']).stdout).toContain('a.txt');
});

test('two authors in one file each keep their lines', () => {
  const project = sharedProject({ files: { 'a.txt': lines('one', 'two', 'three', 'four') } });
  const chat = project.chat();
  chat.ask();
  chat.replace('a.txt', 'four', 'fine');
  project.types({ 'a.txt': lines('BAD_person', 'one', 'two', 'three', 'fine') });
  chat.replace('a.txt', 'three', 'BAD_agent');
  const { followUp } = chat.stop();
  expect(followUp).toContain('found BAD_agent');
  expect(followUp).not.toContain('found BAD_person');
  expect(followUp).toContain('Someone else also edited a.txt');
});

test("an error that the agent causes in the person's file is the agent's", () => {
  const needsFlag = "process.exitCode = +(fs.existsSync('uses.md') && !fs.existsSync('flag.md'))";
  const project = sharedProject({
    files: { 'flag.md': 'on\n' },
    extra: ({ script }) => ({ checks: { link: script(`const fs = require('fs'); ${needsFlag}`) } }),
  });
  const chat = project.chat();
  chat.ask();
  project.types({ 'uses.md': 'flag\n' });
  chat.shell('git rm -q flag.md');
  expect(chat.stop().followUp).toContain('## link');
});

describe('a file that git removes without the command naming it', () => {
  function withSideBranch() {
    const project = sharedProject({ files: { 'src/a.txt': 'a\n', 'src/b.txt': 'b\n', 'src/c.txt': 'c\n' } });
    project.sh('git checkout -qb side && git rm -q src/a.txt && git commit -qm less && git checkout -q main');
    project.sh('git diff main side > ../less.diff');
    return project;
  }
  /** The failure names no file, so it is in doubt if any file is. The new file moves the folder's time. */
  function followUpAfterCrash(chat) {
    chat.write('src/new.txt', 'CRASH\n');
    return chat.stop().followUp;
  }

  test.each([
    "git rm -q 'src/a.*'",
    'git apply ../less.diff',
    'git restore -s side .',
    'git -C src cherry-pick side',
    'git ls-files src | grep a.txt | while read name; do git mv "$name" .; done',
  ])("is the agent's: %s", (command) => {
    const chat = withSideBranch().chat();
    chat.ask();
    chat.shell(command);
    expect(followUpAfterCrash(chat)).not.toMatch(/someone else/i);
  });

  test("is the agent's out of its own stash, but may be the person's out of theirs", () => {
    const project = withSideBranch();
    project.sh('rm src/b.txt && git stash -q');
    project.types({});
    const chat = project.chat();
    chat.ask();
    chat.shell('rm src/a.txt && git stash -q');
    chat.stop();
    chat.ask();
    chat.shell('git stash pop -q && git stash pop -q');
    const followUp = followUpAfterCrash(chat);
    expect(followUp).toContain('someone else may also have changed src/b.txt');
    expect(followUp).not.toContain('src/a.txt');
  });

  test('is not one that the person deleted before or after', () => {
    const project = withSideBranch();
    const chat = project.chat();
    chat.ask();
    project.remove('src/b.txt');
    chat.shell('git stash -q');
    chat.shell('git stash pop -q && git apply ../less.diff');
    project.remove('src/c.txt');
    expect(followUpAfterCrash(chat)).toContain('someone else may also have changed src/b.txt, src/c.txt');
  });
});

test('a change while a background shell runs is of unknown authorship, and is sent once', () => {
  const project = sharedProject();
  const chat = project.chat();
  chat.ask();
  for (const step of ['before', 'after'])
    chat.send(chat.agent[step](tool.backgroundShell('npm run dev'), { call: 'c' }));
  project.types({ 'a.txt': 'BAD\n' });
  expect(chat.stop({ backgroundShells: 1 }).followUp).toContain('someone else may also have changed a.txt');
  const again = chat.stop({ backgroundShells: 1 });
  expect(again.followUp).toBeUndefined();
  expect(again.note).toContain('"lint"');
});

test("the person's edit between turns is theirs, also in the agent's file and after an interrupt", () => {
  const project = sharedProject();
  const chat = project.chat();
  chat.ask();
  chat.write('a.txt', lines('one', 'two'));
  project.types({ 'a.txt': lines('BAD_person', 'one', 'two') });
  chat.ask('Go on.');
  chat.write('b.txt', 'fine\n');
  expect(chat.stop().followUp).toBeUndefined();
  project.types({ 'b.txt': 'BAD_later\n' });
  chat.ask();
  chat.write('c.txt', 'BAD_agent\n');
  expect([...new Set(chat.stop().followUp.match(/BAD_\w+/g))]).toEqual(['BAD_agent']);
});

test("the person's edit after an interrupt stays theirs when the agent's program then writes that file", () => {
  const project = sharedProject({ files: { 'a.txt': 'one\n' } });
  const chat = project.chat();
  chat.ask();
  chat.write('b.txt', 'BAD_agent\n');
  project.types({ 'a.txt': 'BAD_person\n' });
  chat.ask('Go on.');
  project.write({ '~/append.sh': 'echo fine >> a.txt\n' });
  chat.shell('sh ~/append.sh');
  expect([...new Set(chat.stop().followUp.match(/found BAD_\w+/g))]).toEqual(['found BAD_agent']);
});

test('hooks that report only prompts and stops give every change to the agent', () => {
  const project = sharedProject();
  const settings = JSON.parse(project.read('.claude/settings.json'));
  for (const event of ['PostToolUse', 'PostToolUseFailure']) delete settings.hooks[event];
  project.write({ '.claude/settings.json': settings });
  expect(project.turn({ 'a.txt': 'BAD\n' }).followUp).toContain('found BAD');
  expect(project.run(['status']).stdout).toContain('PostToolUse');
});

test("reply rules and remarks on weakened checks leave out the person's files", () => {
  const project = sharedProject({
    files: { 'a.test.js': "it('adds', () => {});\n" },
    extra: () => ({ reply: { remind: [{ when: ['*.js'], update: 'CHANGELOG.md' }] } }),
  });
  const chat = project.chat();
  chat.ask();
  chat.write('b.txt', 'fine\n');
  project.types({ 'a.test.js': "it.skip('adds', () => {});\n" });
  expect(chat.stop()).toEqual({});
});

describe.skipIf(!posix)('what git brings', () => {
  const withBranch = () => {
    const project = sharedProject({ files: { 'a.txt': lines('one', 'two', 'three', 'four', 'five') } });
    project.sh(`git checkout -qb theirs && echo BAD_theirs > t.txt && sed -i.bak 1s/one/BAD_top/ a.txt && rm a.txt.bak
      git add -A && git commit -qm Theirs && git checkout -q main`);
    return project;
  };
  const commitOwn = 'sed -i.bak 5s/five/BAD_own/ a.txt && rm a.txt.bak && git commit -qam Own';

  test.each([
    ['checkout', 'git checkout -q theirs', []],
    ['pull', 'git pull -q . theirs', []],
    ['merge', `${commitOwn} && git merge -q --no-edit theirs`, ['BAD_own']],
    ['squashed merge', 'git merge -q --squash theirs', []],
    ['rebase', `${commitOwn} && git rebase -q theirs`, ['BAD_own']],
    ['own branch', `git checkout -qb own && ${commitOwn} && git checkout -q main && git merge -q own`, ['BAD_own']],
  ])('%s', (_, command, own) => {
    const chat = withBranch().chat();
    const sent = () => [...new Set(chat.stop().followUp?.match(/(?<=found )BAD_\w+/g))];
    chat.ask();
    chat.shell(command);
    expect(sent()).toEqual(own);
    chat.ask();
    chat.write('b.txt', 'BAD_next\n');
    expect(sent()).toEqual([...own, 'BAD_next']);
  });
});

test.skipIf(!posix).each([
  ['a merge', 'git merge -q feature'],
  ['a checkout', 'git checkout -q feature'],
  ["someone else's squash", 'git merge -q squashed'],
])("the agent's commit from an earlier turn is still its own when it comes back by %s", (_, command) => {
  const project = sharedProject();
  const chat = project.chat();
  chat.ask();
  chat.shell('git checkout -qb feature');
  chat.write('b.txt', 'BAD_own\n');
  chat.shell('git add -A && git commit -qm Own && git checkout -q main');
  expect(chat.stop()).toEqual({});
  project.sh('git branch squashed $(git commit-tree -p main -m Squashed feature^{tree})');
  chat.ask();
  chat.shell(command);
  expect(chat.stop().followUp).toContain('found BAD_own');
});

describe.skipIf(!posix)('a stash', () => {
  const sentBy = ({ followUp }) => [...new Set(followUp?.match(/(?<=found )BAD_\w+/g))];

  test("that the agent makes and pops leaves each file its author's", () => {
    const project = sharedProject();
    const chat = project.chat();
    chat.ask();
    chat.write('b.txt', 'BAD_agent\n');
    project.types({ 'a.txt': 'BAD_person\n' });
    chat.shell('git stash -qu && git stash pop -q');
    expect(sentBy(chat.stop())).toEqual(['BAD_agent']);
  });

  test.each(['the agent', 'the person'])("of the person's work, made earlier by %s, comes back as theirs", (who) => {
    const project = sharedProject();
    const chat = project.chat();
    project.write({ 'a.txt': 'BAD_person\n', 'new.txt': 'BAD_untracked\n' });
    chat.ask();
    (who === 'the agent' ? chat.shell : project.sh)('git stash -qu');
    chat.stop();
    chat.ask();
    chat.shell('git stash pop -q');
    chat.write('b.txt', 'BAD_agent\n');
    expect(sentBy(chat.stop())).toEqual(['BAD_agent']);
  });
});

test('a deletion that no call names is not put down to the agent without doubt', () => {
  const project = sharedProject({ files: { 'a.test.js': "it('adds', () => {});\n" } });
  const chat = project.chat();
  chat.ask();
  project.remove('a.test.js');
  chat.shell(`node -e "require('fs').mkdirSync('cache')"`);
  expect(chat.stop().note).toMatch(/deleted .*a\.test\.js.*unless someone else did that/);
});

describe('formatters', () => {
  const capitals = ({ script }) => ({
    edit: [
      {
        files: ['**/*.md'],
        format: `${script("const fs = require('fs'), f = process.argv[2]; fs.writeFileSync(f, fs.readFileSync(f, 'utf8').toUpperCase())")} {file}`,
      },
    ],
  });

  test("the agent's files are formatted, and the person's are not", () => {
    const project = sharedProject({ extra: capitals });
    const chat = project.chat();
    chat.ask();
    chat.shell(`node -e "require('fs').writeFileSync('own.md', 'own')"`);
    project.types({ 'mine.md': 'mine' });
    expect(chat.stop()).toEqual({});
    expect([project.read('own.md'), project.read('mine.md')]).toEqual(['OWN', 'mine']);
  });

  test('a file that was not formatted before stays as the agent wrote it', () => {
    const project = sharedProject({ extra: capitals, files: { 'raw.md': 'one\ntwo\n', 'neat.md': 'ONE\nTWO\n' } });
    const chat = project.chat();
    chat.ask();
    chat.replace('raw.md', 'two', 'new');
    chat.replace('neat.md', 'TWO', 'new');
    chat.stop();
    expect([project.read('raw.md'), project.read('neat.md')]).toEqual(['one\nnew\n', 'ONE\nNEW\n']);
    expect(project.git('status', '--porcelain')).toBe(' M neat.md\n M raw.md\n');
  });

  test("the person's unformatted lines stay through the agent's edits of that file", () => {
    const project = sharedProject({ extra: capitals, files: { 'a.md': 'ONE\nTWO\n' } });
    const chat = project.chat();
    chat.ask();
    project.types({ 'a.md': 'ONE\nTWO\nmine\n' });
    chat.replace('a.md', 'ONE', 'FIRST');
    chat.replace('a.md', 'TWO', 'SECOND');
    chat.stop();
    expect(project.read('a.md')).toBe('FIRST\nSECOND\nmine\n');
  });

  test.skipIf(!posix)('an unmerged file is left alone', () => {
    const project = sharedProject({ extra: capitals, files: { 'a.md': 'ONE\n' } });
    project.sh(`git checkout -qb theirs && echo TWO > a.md && git commit -qam Two
      git checkout -q main && echo THREE > a.md && git commit -qam Three && (git merge theirs || true)`);
    const chat = project.chat();
    chat.ask();
    chat.write('a.md', 'half resolved\n');
    chat.stop();
    expect(project.read('a.md')).toBe('half resolved\n');
  });
});
