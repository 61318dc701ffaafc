import assert from 'node:assert/strict';
import { create, say, shell } from '../script.mjs';

export default [
  {
    id: 'undo',
    shows: "with only the guard, a turn's edits and shell commands are shown and taken back, and lost work is noted",
    async run(open) {
      const session = open({ config: { guard: true }, files: { 'a.txt': 'committed\n' } });
      session.install();
      const draft = 'one\ntwo\nthree\nfour\nfive\nsix\n';
      session.write({ 'draft.txt': draft });
      await session.play([create('b.txt', 'new\n'), shell('echo more >> a.txt; echo other > draft.txt'), say('Done.')]);
      assert.match(session.turngate('diff', '--list'), /3 files +turn\n/);
      assert.deepEqual(session.turngate('diff').match(/^\+\w+/gm), ['+more', '+new', '+other']);
      assert.match(session.turngate('log', '--verdict', 'warned'), /stop/);
      session.turngate('undo', '--yes');
      assert.equal(session.git('status', '--porcelain'), '?? draft.txt\n');
      assert.equal(session.read('draft.txt'), draft);
    },
  },
];
