import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fingerprint, gated, posix } from '../support/gated.js';

test.runIf(posix)(
  'after a hook is killed at any moment, the next run is right, waits for no lock, and the repository is untouched',
  async () => {
    const project = gated(({ lint }) => ({ checks: { lint: lint(), other: lint('pass') }, stop: { timeout: 25 } }), {
      files: { 'old.txt': 'BAD_OLD\n' },
    });
    const gitBefore = fingerprint(project.path('.git'));
    const { agent } = project;
    const timed = (work) => {
      const started = Date.now();
      work();
      return Date.now() - started;
    };
    // Kills are spread over the time that each hook takes on this machine.
    const spans = { prompt: timed(() => project.prompt()) };
    project.write({ 'a.txt': 'BAD_FIRST\n' });
    spans.stop = timed(() => project.stop());
    project.write({ 'a.txt': 'fine\n' });
    project.stop();

    const kills = fc.sample(fc.tuple(fc.constantFrom('prompt', 'stop', 'stop'), fc.noBias(fc.nat(100))), {
      numRuns: Number(process.env.KILL_RUNS ?? 12),
      seed: Number(process.env.FUZZ_SEED ?? 8),
    });
    let hits = 0;
    for (const [round, [victim, percent]] of kills.entries()) {
      const kill = async ({ event, payload }) => {
        const { child, done } = project.start(['hook', 'claude-code', event]);
        child.stdin.end(JSON.stringify(payload));
        await sleep((spans[victim] * percent) / 100);
        child.kill('SIGKILL');
        if ((await done).status === null) hits++;
      };
      // The person's edit leaves no stored result for the start tree, so a stop goes through the scratch copy too.
      project.write({ 'person.md': String(round) });
      if (victim === 'prompt') await kill(agent.prompt());
      project.prompt();
      project.write({ 'a.txt': `BAD_${round}\n` });
      if (victim === 'stop') await kill(agent.stop());

      const { followUp } = project.stop();
      expect(new Set(followUp.match(/BAD_\w+/g))).toEqual(new Set([`BAD_${round}`]));
      const locks = fs
        .readdirSync(project.state, { recursive: true })
        .filter((name) => /locks.checks$|\.lock$/.test(name) && !/scratch|\.tmp\.lock$/.test(name));
      expect(locks.filter((name) => name.startsWith('projects'))).toEqual([]);
      expect(fs.readdirSync(project.root).sort()).toEqual(['.git', 'a.txt', 'old.txt', 'person.md', 'turngate.jsonc']);
      project.write({ 'a.txt': 'fine\n' });
      expect(project.stop().followUp).toBeUndefined();
    }
    expect(hits).toBeGreaterThan(0);
    expect(fingerprint(project.path('.git'))).toEqual(gitBefore);
    if (process.env.KILL_RUNS) console.log(`${hits} of ${kills.length} hooks were killed before they ended`);
  },
  3_600_000,
);
