import assert from 'node:assert/strict';
import { atTerminal, noTerminal } from '../../support/terminal.js';
import { say, shell } from '../script.mjs';
import { recorded } from './expectations.mjs';

export default [
  {
    id: 'guard-ask',
    shows:
      'a command that needs the person does not run unasked; where the host cannot ask, `turngate allow` lets it run',
    async run(open, host) {
      const session = open({ config: { guard: { commands: [{ deny: 'mkdir', action: 'ask' }] } } });
      session.install();
      const steps = [shell('mkdir asked'), say('Done.')];
      const { agent } = await session.play(steps);
      assert(!session.exists('asked'), 'the command ran, though nobody said yes');
      // Without a terminal, a host that asks has nobody to ask, and refuses the call.
      const asks = ['claude-code', 'copilot-cli', 'qwen-code'].includes(host.id);
      recorded(session, 'before-tool', [asks ? 'asked' : 'denied']);
      if (asks || noTerminal) return;

      const [, id] = /turngate allow (\w+)/.exec(agent[1]) ?? assert.fail('the model was not told of `turngate allow`');
      assert.equal((await atTerminal(session, ['allow', id], 'y')).status, 0);
      await session.play(steps);
      assert(session.exists('asked'), 'the allowed command did not run');
    },
  },
];
