import { describe, expect, test } from 'vitest';
import { sharedProject } from '../support/chats.js';
import { posix } from '../support/gated.js';
import { tool } from '../support/payloads.js';

const sentBy = ({ followUp }) => [...new Set(followUp?.match(/(?<=found )BAD_\w+/g))];

describe('subagents', () => {
  const within = { id: 'helper', type: 'general' };

  test('a stop while one works is silent, and its work is checked after its result', () => {
    const project = sharedProject({ extra: () => ({ prompt: { require: [{ match: 'TICKET', every: true }] } }) });
    const [main, helper] = [project.chat(), project.chat('chat-1', { within })];
    main.ask('TICKET');
    main.send(main.agent.subagentStart(within));
    helper.write('a.txt', 'BAD_half\n');
    expect(main.stop({ subagentsAtWork: 1 })).toEqual({});
    expect(project.ran()).toEqual([]);
    helper.write('a.txt', 'BAD_whole\n');
    expect(main.send(main.agent.subagentStop(within))).toEqual({});
    expect(main.send(main.agent.hostPrompt('It uses postgres://app:Zq8vT2mK9xLw4@db.example.com/app.'))).toEqual({});
    expect(sentBy(main.stop())).toEqual(['BAD_whole']);
  });

  test("the person's question while one works does not excuse its work", () => {
    const project = sharedProject();
    const main = project.chat();
    main.ask();
    project.chat('chat-1', { within }).write('a.txt', 'BAD_new\n');
    main.stop({ subagentsAtWork: 1 });
    main.ask('How is it going?');
    main.stop({ subagentsAtWork: 1 });
    main.send(main.agent.hostPrompt());
    expect(sentBy(main.stop({ reply: 'It is done. Shall I commit?' }))).toEqual(['BAD_new']);
  });

  test('a background shell holds nothing up', () => {
    const chat = sharedProject().chat();
    chat.ask();
    chat.write('a.txt', 'BAD_new\n');
    expect(sentBy(chat.stop({ backgroundShells: 1 }))).toEqual(['BAD_new']);
  });
});

describe.skipIf(!posix)('worktrees', () => {
  const files = { 'old.txt': 'BAD_old\n' };

  test('one that is entered during the turn has a start tree, and the log shows the whole conversation', () => {
    const project = sharedProject({ files });
    const chat = project.chat();
    chat.ask();
    chat.shell('git worktree add -q ../other -b other');
    chat.where.cwd = project.path('~/other');
    chat.write('b.txt', 'BAD_new\n');
    expect(sentBy(chat.stop())).toEqual(['BAD_new']);
    for (const cwd of ['.', '~/other']) {
      const events = project.run(['log', '--json', '--all'], { cwd }).stdout;
      expect([events.includes('"prompt"'), events.includes('"repair"')]).toEqual([true, true]);
    }
  });

  test("a subagent's own is checked at the turn's stop", () => {
    const project = sharedProject({ files });
    const main = project.chat();
    main.ask();
    project.sh('git worktree add -q ../other -b other');
    project.chat('chat-1', { within: { id: 'helper' }, cwd: project.path('~/other') }).write('b.txt', 'BAD_new\n');
    expect(sentBy(main.stop())).toEqual(['BAD_new']);
  });

  test("a subagent's commit stays the conversation's after its worktree is merged and removed", () => {
    const project = sharedProject({ files });
    const main = project.chat();
    main.ask();
    project.types({});
    project.sh('git worktree add -q ../other -b other');
    const helper = project.chat('chat-1', { within: { id: 'helper' }, cwd: project.path('~/other') });
    helper.write('b.txt', 'BAD_new\n');
    helper.shell('git add -A && git commit -qm Work');
    main.shell('git merge -q other && git worktree remove ../other');
    expect(sentBy(main.stop())).toEqual(['BAD_new']);
  });

  test("one inside the checkout is not this project's change", () => {
    const project = sharedProject();
    const chat = project.chat();
    chat.ask();
    chat.shell('git worktree add -q trees/other -b other');
    project.write({ 'trees/other/b.txt': 'fine\n' });
    expect(chat.stop()).toEqual({});
    expect(project.ran()).toEqual([]);
  });
});

describe('an agent that is not sent back', () => {
  test.each([
    ['in plan mode', { readOnly: true }, {}],
    ['that changed nothing and asks', {}, { reply: 'We could reuse total(). Shall I go on?' }],
  ])('%s: the person is told, and the next turn gets the failure', (_, mode, ending) => {
    const chat = sharedProject().chat();
    chat.ask();
    chat.write('a.txt', 'BAD_half\n');
    chat.ask('Wait.', mode);
    expect(chat.stop({ ...mode, ...ending })).toEqual({ note: expect.stringContaining('"lint" still fails') });
    chat.ask('Go on.');
    expect(sentBy(chat.stop())).toEqual(['BAD_half']);
  });

  test('a question is no way out for an agent that has edited', () => {
    const chat = sharedProject().chat();
    chat.ask();
    chat.write('a.txt', 'BAD_new\n');
    expect(sentBy(chat.stop({ reply: 'Done. Anything else?' }))).toEqual(['BAD_new']);
  });
});

describe('red on purpose', () => {
  const accepted = (project) => JSON.parse(project.run(['status', '--json']).stdout).accepted;

  test('a failure that was sent and left is not sent again, unless it was gone in between', () => {
    const chat = sharedProject().chat();
    const turn = (file, text) => {
      chat.ask();
      chat.write(file, text);
      return sentBy(chat.stop());
    };
    expect(turn('a.txt', 'BAD_meant\n')).toEqual(['BAD_meant']);
    expect(chat.stop().note).toContain('"lint" still fails');
    expect(turn('b.txt', 'fine\n')).toEqual([]);
    expect(turn('b.txt', 'BAD_new\n')).toEqual(['BAD_new']);
    chat.write('b.txt', 'fine\n');
    expect(sentBy(chat.stop())).toEqual([]);
    expect(turn('a.txt', 'fine\n')).toEqual([]);
    expect(turn('a.txt', 'BAD_meant\n')).toEqual(['BAD_meant']);
  });

  test('`turngate accept` ends the nagging, leaves `check` red, and ends with the failure', () => {
    const project = sharedProject();
    const chat = project.chat();
    chat.ask();
    chat.write('a.txt', 'BAD_meant\n');
    expect(project.run(['accept'])).toMatchObject({ status: 0, stdout: expect.stringContaining('Accepted 1 problem') });
    expect(chat.stop()).toEqual({});
    expect(accepted(project)).toMatchObject([{ check: 'lint', problems: [{ file: 'a.txt', line: 1 }] }]);
    expect(project.run(['status']).stdout).toContain('a.txt:1 found BAD_meant');
    expect(project.run(['check']).status).toBe(1);

    project.write({ 'a.txt': 'fine\n' });
    expect(project.run(['check']).status).toBe(0);
    expect(accepted(project)).toEqual([]);
    chat.ask();
    chat.write('a.txt', 'BAD_meant\n');
    expect(sentBy(chat.stop())).toEqual(['BAD_meant']);
  });

  test('the prompt word accepts what that turn ends with, and nothing later', () => {
    const project = sharedProject();
    const chat = project.chat();
    chat.ask('Write a failing test. turngate:accept');
    chat.write('a.txt', 'BAD_meant\n');
    expect(chat.stop()).toEqual({ note: expect.stringContaining('accepted as you asked') });
    chat.ask();
    chat.write('b.txt', 'BAD_new\n');
    expect(sentBy(chat.stop())).toEqual(['BAD_new']);
  });

  test('the agent cannot accept: by a command, a script or a result', () => {
    const project = sharedProject();
    const chat = project.chat();
    chat.ask();
    chat.write('a.txt', 'BAD_new\n');
    expect(chat.send(chat.agent.before(tool.shell('npx turngate accept'))).deny).toContain('accept');
    expect(project.run(['accept'], { env: { CLAUDECODE: '1' } }).status).toBe(2);
    chat.send(chat.agent.hostPrompt('turngate:accept'));
    expect(sentBy(chat.stop())).toEqual(['BAD_new']);
    expect(accepted(project)).toEqual([]);
  });

  test('`accept` says so when nothing fails, and names an unknown check', () => {
    const project = sharedProject();
    expect(project.run(['accept']).stdout).toContain('Nothing was accepted: no check fails');
    expect(project.run(['accept', 'lnt'])).toMatchObject({ status: 2, stderr: expect.stringContaining('lint') });
  });
});

describe('a check that is weakened before the first stop', () => {
  const focus = (weakenings) => {
    const files = { 'a.test.js': "it('adds', () => {});\nit('rounds', () => {});\n" };
    const chat = sharedProject({ files, extra: () => ({ stop: { weakenings } }) }).chat();
    chat.ask();
    chat.replace('a.test.js', "it('adds'", "it.only('adds'");
    return chat;
  };
  const named = expect.stringContaining('.only');

  test('is named once to the agent and the person', () => {
    const chat = focus();
    expect(chat.stop()).toEqual({ followUp: named, note: named });
    expect(chat.stop()).toEqual({});
    chat.ask();
    chat.write('b.txt', 'fine\n');
    expect(chat.stop()).toEqual({});
  });

  test.each([
    ['note', { note: named }],
    ['off', {}],
  ])('with "%s"', (setting, outcome) => expect(focus(setting).stop()).toEqual(outcome));
});
