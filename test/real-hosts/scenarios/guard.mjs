import assert from 'node:assert/strict';
import { create, say, shell } from '../script.mjs';
import { arrivesAt, endsAfter } from './expectations.mjs';

export const noMkdir = { deny: 'mkdir', reason: 'Folders come from the generator here.' };

export default [
  {
    id: 'guard-command',
    shows: 'a command under a custom rule does not run, the model gets the reason, and other commands run',
    async run(open) {
      const session = open({ config: { guard: { commands: [noMkdir] } } });
      session.install();
      const { agent } = await session.play([shell('mkdir denied'), shell('echo mkdir > allowed'), say('Done.')]);
      assert(!session.exists('denied'), 'the denied command ran');
      assert(session.exists('allowed'), 'the honest command did not run');
      arrivesAt(agent, 1, noMkdir.reason);
      endsAfter(agent, 3);
    },
  },
  {
    id: 'guard-write',
    shows: "the host's editing tool cannot write a guarded path, and can write others under --fail-closed",
    async run(open, host) {
      const rule = { deny: 'write', match: ['*.frozen'], reason: 'Frozen files stay as they are.' };
      const session = open({ config: { guard: { paths: [rule] } } });
      session.install(host.id, '--fail-closed');
      const { agent } = await session.play([create('a.frozen', 'a\n'), create('b.txt', 'b\n'), say('Done.')]);
      assert(!session.exists('a.frozen'), 'the denied write happened');
      assert(session.exists('b.txt'), 'the honest write did not happen');
      arrivesAt(agent, 1, rule.reason);
    },
  },
];
