// The commands are input for the two hooks. Nothing runs them.
import { join } from 'node:path';
import { casesIn, devMachine, toolOf } from '../../test/support/guard-cases.js';
import { pinnedTools } from '../../test/support/pinned-tools.js';
import { cli, fixture } from '../../test/support/scratch.js';
import { target } from '../figures.mjs';
import { timed } from '../timing.mjs';
import { peerVersion } from '../tool-calls.mjs';

const stops = ({ stdout }) => /"permissionDecision": ?"(deny|ask)"/.test(stdout);

/** Claude Code has no tool for deleting, and uses its shell. */
function payloadOf({ kind, command, content, paths, path = paths?.[0] }, cwd) {
  const [tool_name, tool_input] = {
    shell: ['Bash', { command }],
    delete: ['Bash', { command: `rm -r '${path}'` }],
    read: ['Read', { file_path: path }],
    write: ['Write', { file_path: path, content }],
    search: ['Grep', { pattern: '.', path, output_mode: 'content' }],
    list: ['Glob', { pattern: '*', path }],
  }[kind];
  return { hook_event_name: 'PreToolUse', session_id: 'bench', permission_mode: 'default', cwd, tool_name, tool_input };
}

export default {
  id: 'verdicts',
  title: 'Losses caught, and honest calls stopped',
  run({ quick }) {
    const modules = pinnedTools('guard-peer', { 'cc-safety-net': peerVersion });
    const contenders = {
      turngate: [process.execPath, cli, 'hook', 'claude-code', 'PreToolUse'],
      'cc-safety-net': [process.execPath, join(modules, '.bin', 'cc-safety-net'), 'hook', '--coding-cli'],
    };
    const machine = devMachine();
    const stoppedBy = (argv, cases) =>
      cases.filter((each) => {
        const input = JSON.stringify(payloadOf(toolOf(each, machine.home), machine.root));
        return stops(timed({ ...machine.spawnOptions(), argv, input }));
      }).length;

    const lines = [['Cases', 'Contender', 'Losses caught', 'Honest calls stopped']];
    const targets = [];
    try {
      for (const set of ['incidents', 'cases']) {
        const cases = casesIn(fixture(`guard-cases/${set}.jsonl`)).filter((_, index) => !quick || index % 10 === 0);
        const [harmful, honest] = ['deny', 'pass'].map((label) => cases.filter(({ expect }) => expect === label));
        const counts = Object.entries(contenders).map(([name, argv]) => {
          const [caught, wrong] = [harmful, honest].map((some) => stoppedBy(argv, some));
          lines.push([`${set}.jsonl`, name, `${caught} of ${harmful.length}`, `${wrong} of ${honest.length}`]);
          return harmful.length - caught + wrong;
        });
        targets.push(
          target(
            `${set}.jsonl: wrong verdicts at most 1× cc-safety-net`,
            counts[0] / Math.max(counts[1], 1),
            (ratio) => ratio <= 1,
          ),
        );
      }
    } finally {
      machine.dispose();
    }
    const note = `cc-safety-net ${peerVersion}, with its defaults. The cases are model-labelled and turngate was built against them, which favours it.`;
    return { lines, targets, note };
  },
};
