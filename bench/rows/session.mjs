import assert from 'node:assert/strict';
import { inTurn } from '../compare.mjs';
import { duration, factor, median, memory, number, target, timeRatio } from '../figures.mjs';
import { disposeProjects } from '../project.mjs';
import { timed, weighed } from '../timing.mjs';
import { plainScript, turngate, wireit } from '../workspace/gates.mjs';
import { turns } from '../workspace/turns.mjs';
import { newWorkspace, toolVersions } from '../workspace/workspace.mjs';

const gates = { 'plain script': plainScript, wireit, turngate };
const kinds = ['talk', 'docs', 'code', 'break'];

function playTurn({ name, project, gate, spent }, turn, label) {
  const run = (command) => {
    const result = weighed(command);
    spent[turn.kind] += result.ms;
    spent.mb = Math.max(spent.mb, result.mb);
    return result;
  };
  gate.prompt(run);
  turn.work?.(project);
  if (turn.repair) {
    const complaint = gate.stop(run);
    assert(complaint?.includes(turn.sign), `${name} missed ${turn.sign} in ${label}: ${complaint}`);
    turn.repair(project);
  }
  const complaint = gate.stop(run);
  assert.equal(complaint, undefined, `${name} complained of sound code in ${label}: ${complaint}`);
}

/** One session for each gate, in a workspace of its own, turn by turn. Gives what each spent. */
function playSessions() {
  const players = Object.entries(gates).map(([name, setUp]) => {
    const project = newWorkspace();
    const gate = setUp(project);
    assert.equal(gate.warmUp ? gate.warmUp() : gate.stop(timed), undefined, `${name} does not start green`);
    return { name, project, gate, spent: { mb: 0, ...Object.fromEntries(kinds.map((kind) => [kind, 0])) } };
  });
  for (const [index, turn] of turns.entries()) {
    for (const player of inTurn(players, index)) playTurn(player, turn, `turn ${index + 1}`);
  }
  disposeProjects();
  return players.map(({ spent }) => spent);
}

export default {
  id: 'session',
  title: 'A session of 20 turns',
  run({ quick }) {
    const rounds = quick ? 1 : 3;
    const sessions = Array.from({ length: rounds }, playSessions);
    const results = Object.keys(gates).map((name, index) => {
      const spent = sessions.map((session) => session[index]);
      return {
        name,
        times: spent.map((one) => kinds.reduce((sum, kind) => sum + one[kind], 0)),
        parts: kinds.map((kind) => `${number(median(spent.map((one) => one[kind])) / 1000, 1)} s`),
        mb: Math.max(...spent.map(({ mb }) => mb)),
      };
    });
    const [script, peer, ours] = results;
    const counted = kinds.map((kind) => `${turns.filter((turn) => turn.kind === kind).length} ${kind}`);
    const lines = results.map((one) => [
      one.name,
      duration(one.times),
      factor(timeRatio(one, ours)),
      ...one.parts,
      memory(one.mb),
    ]);
    const { typescript, oxlint, wireit: peerVersion } = toolVersions;
    return {
      lines: [['Gate', 'Waiting', 'Of turngate', ...counted, 'Peak memory'], ...lines],
      targets: [
        target('Session: the plain script waits at least 3× as long', timeRatio(script, ours), (ratio) => ratio >= 3),
        target('Session: wireit waits longer', timeRatio(peer, ours), (ratio) => ratio > 1),
      ],
      note: `Rounds: ${rounds}. TypeScript ${typescript}, oxlint ${oxlint}, wireit ${peerVersion}. Each gate caught every breakage, and passed every sound turn.`,
    };
  },
};
