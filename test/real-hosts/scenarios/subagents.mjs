import assert from 'node:assert/strict';
import { delegate, say, shell } from '../script.mjs';
import { arrivesAt, endsAfter } from './expectations.mjs';
import { noMkdir } from './guard.mjs';
import { lightProject } from './repair.mjs';

export default [
  {
    id: 'subagent-deny',
    shows: 'a denied type of subagent does not start, and the model is told',
    async run(open, host) {
      const session = open({ config: { subagents: { deny: [host.subagentType] } } });
      session.install();
      const { agent, subagent } = await session.play([delegate(), say('Done.')]);
      endsAfter(subagent, 0);
      arrivesAt(agent, 1, 'does not allow subagents of type');
    },
  },
  {
    id: 'subagent-context',
    shows: "subagents.context is in the subagent's first request",
    async run(open) {
      const context = 'Errands are run on foot.';
      const session = open({ config: { subagents: { context } } });
      session.install();
      arrivesAt((await session.play([delegate(), say('Done.')])).subagent, 0, context);
    },
  },
  {
    id: 'subagent-max',
    shows: 'a subagent that has ended gives its place to the next',
    async run(open) {
      const session = open({ config: { subagents: { max: 1 } } });
      session.install();
      endsAfter((await session.play([delegate(), delegate(), say('Done.')])).subagent, 2);
    },
  },
  {
    id: 'subagent-guard',
    shows: "a subagent's tool calls meet the guard too",
    async run(open) {
      const session = open({ config: { guard: { commands: [noMkdir] } } });
      session.install();
      const { subagent } = await session.play([delegate(), say('Done.')], { errandSteps: [shell('mkdir denied')] });
      assert(!session.exists('denied'), 'the denied command ran');
      arrivesAt(subagent, 1, noMkdir.reason);
    },
  },
  {
    id: 'subagent-stop',
    shows: "a subagent's prompt and stop leave the parent's turn alone",
    async run(open) {
      const session = open(lightProject);
      session.install();
      const { agent, subagent } = await session.play([
        shell('echo red > src/light.txt'),
        delegate(),
        say('Done.'),
        shell('echo green > src/light.txt'),
        say('Repaired.'),
      ]);
      endsAfter(subagent, 1);
      arrivesAt(agent, agent.length - 2, 'the light is RED', session.host.followUpCopies);
      assert.equal(session.read('src/light.txt'), 'green\n');
    },
  },
];
