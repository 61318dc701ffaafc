import { randomUUID } from 'node:crypto';
import type { Host } from '../../hosts/host.ts';
import type { SimulatedEvent } from '../../hosts/simulator.ts';
import { fireHook, type HookRun } from '../../install/fire-hook.ts';
import { findRepository } from '../../platform/repository.ts';

/** Runs a host's hooks for one turn that changes nothing, and so runs no check. */
export function tryHooks(host: Host, root: string): HookRun[] {
  const conversation = `simulated-${randomUUID()}`;
  const fire = (event: SimulatedEvent): HookRun[] => {
    const run = fireHook(host, { scope: 'project', root }, event, { conversation });
    return run ? [run] : [];
  };
  const prompt = fire({ kind: 'prompt', text: 'What does this project do?' });
  const tool = fire({ kind: 'before-tool', tool: { kind: 'shell', command: 'git status' } });
  // With no start tree to compare with, a completed turn would run every check.
  const hasStartTree = findRepository(root) && prompt.some(({ outcome }) => outcome && !outcome.deny);
  return [...prompt, ...tool, ...fire({ kind: 'stop', status: hasStartTree ? 'completed' : 'aborted' })];
}
