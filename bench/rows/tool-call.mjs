import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pinnedTools } from '../../test/support/pinned-tools.js';
import { compare } from '../compare.mjs';
import { duration, factor, memory, target, timeRatio } from '../figures.mjs';
import { emptyNode } from '../project.mjs';
import { timed } from '../timing.mjs';
import { denies, guardedProject, harmfulCalls, neutralCalls, peerVersion } from '../tool-calls.mjs';

export default {
  id: 'tool-call',
  title: 'A neutral answer to a tool call',
  run({ quick }) {
    const modules = pinnedTools('guard-peer', { 'cc-safety-net': peerVersion });
    const project = guardedProject();
    const peer = [process.execPath, join(modules, '.bin', 'cc-safety-net'), 'hook', '--coding-cli'];
    const askPeer = (fields, run) => run(project.command(peer, { input: project.payload('PreToolUse', fields) }));

    for (const fields of harmfulCalls(project)) {
      assert(denies(project.fire('PreToolUse', fields)), `turngate let ${fields.tool_name} through`);
      assert(denies(askPeer(fields, timed)), `cc-safety-net let ${fields.tool_name} through`);
    }

    const rounds = quick ? 3 : 101;
    const lines = [['Work', 'Contender', 'Time', 'Of empty Node', 'Peak memory', 'Of empty Node']];
    const targets = [];
    for (const [work, fields] of Object.entries(neutralCalls(project))) {
      const results = compare(
        {
          'empty Node': (run) => run(project.command(emptyNode)),
          turngate: (run) => project.fireQuietly('PreToolUse', fields, run),
          'cc-safety-net': (run) => {
            const { status, stdout } = askPeer(fields, run);
            assert.deepEqual({ status, stdout }, { status: 0, stdout: '' });
          },
        },
        rounds,
      );
      const { turngate, 'empty Node': node, 'cc-safety-net': other } = results;
      for (const [name, result] of Object.entries(results)) {
        const [time, size] = [timeRatio(result, node), result.mb / node.mb].map(factor);
        lines.push([work, name, duration(result.times), time, memory(result.mb), size]);
      }
      targets.push(
        target(`${work}: time at most 1.3× empty Node`, timeRatio(turngate, node), (ratio) => ratio <= 1.3),
        target(`${work}: memory at most 1.3× empty Node`, turngate.mb / node.mb, (ratio) => ratio <= 1.3),
        target(`${work}: time under 1× cc-safety-net`, timeRatio(turngate, other), (ratio) => ratio < 1),
      );
    }
    assert(project.run(['log', '--json']).stdout.split('\n').length > 3 * (rounds + 3), 'the audit log was not kept');
    return { lines, targets, note: `Rounds: ${rounds}. cc-safety-net ${peerVersion}.` };
  },
};
