// The engine alone, in this process, as a caller other than a stop uses it.
import { expect, test, vi } from 'vitest';
import { runChecks } from '../../src/checks/run-checks.ts';
import { resolveConfig } from '../../src/config/config.ts';
import { isAlive, posix } from '../support/gated.js';
import { scratch } from '../support/scratch.js';

function request(project, checks, { env = project.env, ...more }) {
  vi.stubEnv('XDG_STATE_HOME', project.path('~/state'));
  const config = resolveConfig({}, { checks });
  return {
    root: project.root,
    config,
    environment: { variables: env, isEditorFolder: () => false, belongsToHost: () => false },
    useStored: true,
    deadline: Infinity,
    trace() {},
    ...more,
  };
}

test.runIf(posix)("commands get the caller's environment, not that of the process", async () => {
  const project = scratch();
  vi.stubEnv('FROM_PROCESS', 'leaked');
  const env = { ...project.env, GIVEN: 'given' };
  const { reports } = await runChecks(request(project, { show: 'echo "$GIVEN/$FROM_PROCESS"; exit 1' }, { env }));
  expect(reports[0].result.output).toBe('given/');
});

test.runIf(posix)('cancelling ends the running check with its processes, and starts no other', async () => {
  const project = scratch();
  const controller = new AbortController();
  const checks = { slow: 'sleep 600 & echo $! > pid; wait', next: { run: 'touch ran', after: ['slow'] } };
  const running = runChecks(request(project, checks, { signal: controller.signal }));
  await vi.waitFor(() => expect(project.read('pid')).toMatch(/\d\n/), { timeout: 60_000 });
  controller.abort();
  const { reports } = await running;
  expect(reports.map(({ status, why }) => [status, why.kind])).toEqual([
    ['skipped', 'cancelled'],
    ['skipped', 'blocked'],
  ]);
  expect(isAlive(Number(project.read('pid')))).toBe(false);
  expect(project.exists('ran')).toBe(false);
});
