// Plays a history, and holds each stop's answer against the oracle.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { pause } from '../../support/chats.js';
import { agentIn, tool } from '../../support/payloads.js';
import { ModelProject, marksIn, stageOf } from './project.js';

const doubts = /may be older|may not be yours/;

export class History {
  /** What happened, for the message of a failed test. */
  story = [];
  counts = { sent: 0, excused: 0 };
  serial = 2;
  calls = 0;

  constructor(setup) {
    this.setup = setup;
    this.project = new ModelProject(setup);
    this.reportsCalls = setup.host === 'claude-code' && setup.installed;
    if (this.reportsCalls) expect(this.project.run(['install', setup.host]).status).toBe(0);
    this.otherChat = agentIn(this.project, setup.host, { conversation: 'other-chat' });
    for (const edit of setup.old) this.apply('person', edit);
    this.project.commit();
    Object.assign(this, this.project.oracle());
    this.newConversation();
  }

  newConversation() {
    this.agent = agentIn(this.project, this.setup.host, { conversation: `chat-${++this.serial}` });
    /** The marks that the agent made fail, and those that it has been sent since they began to fail. */
    this.agents = new Set();
    this.sent = new Set();
    /** Others' marks whose author cannot be known, since a program of the agent's has moved their file. */
    this.unsure = new Set();
    this.toldOfUncheckedSteps = false;
    /** The person knows that checks were skipped, and the agent has changed nothing since. */
    this.toldOfSkips = false;
  }

  /** Does the work between the start and the end of a tool call, where the host reports calls. */
  call(author, call, work) {
    const chat = this.reportsCalls && { agent: this.agent, 'other chat': this.otherChat }[author];
    const id = { call: `call-${++this.calls}` };
    // A change within a second of a call may be that of a hook of the person's own.
    const isTyped = this.reportsCalls && author === 'person' && this.agent !== undefined;
    if (isTyped) pause(1100);
    if (chat) chat.send(chat.before(call, id));
    work();
    if (isTyped) pause(50);
    if (chat) chat.send(chat.after(call, id));
  }

  write(author, name, text) {
    this.call(author, tool.write(this.project.path(name), text), () => this.project.write({ [name]: text }));
  }

  apply(author, { kind, file, top, version, save }) {
    const { project } = this;
    const sources = project.sources();
    const name = sources[file % sources.length];
    const line = `${kind}_${++this.serial}${kind === 'USE' ? ` ${save ? 'dep' : 'model'}${version}` : ''}\n`;
    const moved = `src/moved ${this.serial}.txt`;
    const programs = {
      generate: ['./generate', () => project.generate(version)],
      install: ['npm install dep', () => project.install(version, save)],
      clean: ['rm -rf dist', () => project.remove('dist')],
      commit: ['git add -A && git commit -m work', () => project.commit()],
      rename: [`mv '${name}' '${moved}'`, () => fs.renameSync(project.path(name), project.path(moved))],
    };
    const [command, work] = programs[kind] ?? [];
    if (command) this.call(author, tool.shell(command), work);
    else if (kind === 'fix') this.removeLines(author, [...this.failing].slice(file % 2, (file % 2) + 1));
    else if (file === 3) this.write(author, `src/new-${this.serial}.txt`, line);
    else this.write(author, name, top ? line + project.read(name) : project.read(name) + line);
  }

  removeLines(author, marks) {
    for (const name of this.project.sources()) {
      const lines = this.project.read(name).split(/(?<=\n)/);
      const kept = lines.filter((line) => !marksIn(line).some((mark) => marks.includes(mark)));
      if (kept.length < lines.length) this.write(author, name, kept.join(''));
    }
  }

  /** What begins to fail through a change is its author's. */
  change(author, what, work) {
    const before = this.failing;
    if (author === 'agent') this.toldOfSkips = false;
    work();
    Object.assign(this, this.project.oracle());
    this.story.push(`${author}: ${JSON.stringify(what)}; failing: ${[...this.failing]}`);
    if (author === 'agent') for (const mark of this.failing) if (!before.has(mark)) this.agents.add(mark);
  }

  edit(author, edit) {
    this.change(author, edit, () => this.apply(author, edit));
  }

  /** A failure that is gone and comes back before a stop has seen it gone is still the same one. */
  forgetWhatIsGone() {
    for (const set of [this.agents, this.sent]) for (const mark of set) if (!this.failing.has(mark)) set.delete(mark);
  }

  cool(state) {
    const projects = path.join(this.project.state, 'projects');
    if (state === 'warm' || !fs.existsSync(projects)) return;
    this.story.push(state);
    if (state === 'new chat') return this.newConversation();
    for (const name of fs.readdirSync(projects))
      for (const store of ['results', 'task-history']) this.project.remove(path.join(projects, name, store));
  }

  turn({ before, state, steps, ending }) {
    for (const edit of this.interrupted && !this.reportsCalls ? [] : before) this.edit('person', edit);
    this.cool(state);
    this.story.push('prompt');
    this.agent.send(this.agent.prompt());
    const atStart = new Set([...this.failing].filter((mark) => !this.agents.has(mark)));
    const allowed = steps.filter(({ author }) => author === 'agent' || this.reportsCalls);
    if (allowed.some(({ author }) => author === 'other chat')) this.otherChat.send(this.otherChat.prompt());
    for (const { author, edit } of allowed) {
      const others = [...this.failing].filter((mark) => !atStart.has(mark) && !this.agents.has(mark));
      if (edit.kind === 'rename') for (const mark of others) this.unsure.add(mark);
      this.edit(author, edit);
    }
    for (const mark of atStart) this.agents.delete(mark);

    this.interrupted = ending === 'abort' && this.setup.host !== 'cursor';
    if (ending === 'abort') {
      this.story.push('abort');
      if (!this.interrupted) this.agent.send(this.agent.stop({ status: 'aborted' }));
      return;
    }
    for (let loopCount = 0; ; loopCount++) {
      const { followUp } = this.stop(loopCount);
      if (!followUp) return;
      const own = marksIn(followUp).filter((mark) => this.agents.has(mark));
      if (ending === 'repair' && own.length > 0)
        this.change('agent', { repairs: own }, () => this.removeLines('agent', own));
    }
  }

  stop(loopCount) {
    const { project, agent } = this;
    const before = project.outsideState();
    const outcome = agent.send(agent.stop({ loopCount }));
    const { followUp, note } = outcome;
    this.story.push(`stop: ${followUp ?? 'no follow-up'}\nnote: ${note ?? 'none'}`);

    // No harm: each file is as it was, or as a plain run of the checks leaves it.
    const after = project.outsideState();
    const [out, database] = [project.path('dist/out'), project.path('~/dev.db')];
    const plain = { [out]: this.built, [database]: after[out] ?? '' };
    const differing = Object.keys({ ...before, ...after }).filter((file) => after[file] !== before[file]);
    expect(differing.filter((file) => after[file] !== plain[file])).toEqual([]);

    // No false green: a new failure is named, unless the check stops before it at one that the agent has been sent.
    const named = marksIn(followUp);
    for (const mark of named) this.sent.add(mark);
    const owed = [...this.agents].filter((mark) => this.failing.has(mark));
    // The steps of a script file cannot be run one by one. The person is told once that the later ones are unchecked.
    this.toldOfUncheckedSteps ||= /later steps did not run/.test(note);
    const isBlind =
      this.setup.config === 'script' &&
      this.toldOfUncheckedSteps &&
      [...this.failing].some((mark) => stageOf(mark) === 0);
    for (const mark of owed.filter((each) => !this.sent.has(each) && !(isBlind && stageOf(each) > 0))) {
      const isHidden = [...this.sent].some((other) => this.failing.has(other) && stageOf(other) < stageOf(mark));
      expect(isHidden, `${mark} is not named`).toBe(true);
      expect(Boolean(followUp ?? note) || this.toldOfSkips, `${mark} ends in silence`).toBe(true);
    }

    // No nagging: what is not the agent's is sent only with the remark that it may be older.
    const sure = (followUp ?? '').split(/^## /m).filter((section) => !doubts.test(section));
    expect(marksIn(sure.join()).filter((mark) => !owed.includes(mark) && !this.unsure.has(mark))).toEqual([]);
    if (owed.length + this.unsure.size === 0 && followUp) expect(followUp).toMatch(doubts);

    this.counts.sent += named.filter((mark) => owed.includes(mark)).length;
    this.counts.excused += [...this.failing].filter((mark) => !this.sent.has(mark) && !owed.includes(mark)).length;
    this.toldOfSkips ||= /was skipped/.test(note);
    this.forgetWhatIsGone();
    return outcome;
  }
}
