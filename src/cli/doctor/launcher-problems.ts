/** What keeps the launcher from starting turngate. */
import { spawnSync } from 'node:child_process';
import { delimiter } from 'node:path';
import { findProgram } from '../../exec/find-program.ts';
import type { Host } from '../../hosts/host.ts';
import type { InstallTarget } from '../../hosts/installers/installer.ts';
import { launcherFile } from '../../install/hook-entries.ts';
import { copyFolder, installedCopy } from '../../install/installed-copy.ts';
import { launcherIsLeftBehind } from '../../install/next-steps.ts';
import type { Diagnosis } from './diagnosis.ts';

const leastNode = 20;

export function launcherProblems(target: InstallTarget, wired: Host[]): Diagnosis[] {
  const { scope } = target;
  const { source, version, hasLauncher, stale } = installedCopy(target);
  const install = `\`turngate install${scope === 'user' ? ' --user' : ''}\``;
  const one = (cause: Diagnosis['cause'], problem: string, fix = `Run ${install}.`): Diagnosis[] => [
    { cause, scope, problem, fix },
  ];
  if (!hasLauncher) return one('missing-path', `The hooks start ${launcherFile(target)}, which is not there.`);
  if (source === 'none') {
    const fix =
      scope === 'user' ? undefined : "Install the project's dependencies, or run `turngate install --vendor`.";
    return one('missing-path', `${launcherFile(target)} finds no copy of turngate to start.`, fix);
  }
  if (source === 'vendored' && version !== undefined && version !== TURNGATE_VERSION && stale.length > 0)
    return one(
      'stale-copy',
      `The copy in ${copyFolder(target)} is turngate ${version}, and this is ${TURNGATE_VERSION}.`,
    );
  if (stale.length > 0)
    return one(
      'stale-copy',
      `These files in ${copyFolder(target)} are stale, changed or missing: ${stale.join(', ')}.`,
    );
  if (!launcherIsLeftBehind(target, wired)) return [];
  const fix = 'Add "!.turngate/" and "!.turngate/*" to .gitignore, and commit the folder.';
  return one('missing-path', 'git ignores .turngate/hook.cjs, so the hooks fail in every other clone.', fix);
}

/** The hooks start whichever `node` is first on PATH. */
export function nodeProblems(): Diagnosis[] {
  const program = findProgram('node', (process.env.PATH ?? '').split(delimiter).filter(Boolean));
  const fix = `Put Node ${leastNode} or later first on the PATH that the host starts with.`;
  if (!program) return [{ cause: 'wrong-node', problem: 'There is no node on PATH for the hooks to start.', fix }];
  const version = spawnSync(program, ['--version'], { encoding: 'utf8', timeout: 10_000 }).stdout?.trim();
  if (Number(/^v(\d+)/.exec(version ?? '')?.[1]) >= leastNode) return [];
  return [
    {
      cause: 'wrong-node',
      problem: `The hooks start ${program}, which ${version ? `is ${version}` : 'does not run'}.`,
      fix,
    },
  ];
}
