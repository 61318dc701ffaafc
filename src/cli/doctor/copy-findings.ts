/** What keeps the launcher from starting turngate. */
import { spawnSync } from 'node:child_process';
import { delimiter } from 'node:path';
import { findProgram } from '../../exec/find-program.ts';
import type { Host } from '../../hosts/host.ts';
import type { Site } from '../../hosts/setup.ts';
import { launcherFile } from '../../install/hook-lines.ts';
import { copyFolder, installedCopy } from '../../install/installed-copy.ts';
import { launcherIsLeftBehind } from '../../install/next-steps.ts';
import type { Finding } from './finding.ts';

const leastNode = 20;

export function copyFindings(site: Site, wired: Host[]): Finding[] {
  const { scope } = site;
  const { source, version, hasLauncher, stale } = installedCopy(site);
  const install = `\`turngate install${scope === 'user' ? ' --user' : ''}\``;
  const one = (cause: Finding['cause'], problem: string, fix = `Run ${install}.`): Finding[] => [
    { cause, scope, problem, fix },
  ];
  if (!hasLauncher) return one('missing-path', `The lines start ${launcherFile(site)}, which is not there.`);
  if (source === 'none') {
    const fix =
      scope === 'user' ? undefined : "Install the project's dependencies, or run `turngate install --vendor`.";
    return one('missing-path', `${launcherFile(site)} finds no copy of turngate to start.`, fix);
  }
  if (source === 'vendored' && version !== undefined && version !== TURNGATE_VERSION && stale.length > 0)
    return one(
      'stale-copy',
      `The copy in ${copyFolder(site)} is turngate ${version}, and this is ${TURNGATE_VERSION}.`,
    );
  if (stale.length > 0)
    return one('stale-copy', `These files in ${copyFolder(site)} are stale, changed or missing: ${stale.join(', ')}.`);
  if (!launcherIsLeftBehind(site, wired)) return [];
  const fix = 'Add "!.turngate/" and "!.turngate/*" to .gitignore, and commit the folder.';
  return one('missing-path', 'git ignores .turngate/hook.cjs, so the lines fail in every other clone.', fix);
}

/** The lines start whichever `node` is first on PATH. */
export function nodeFindings(): Finding[] {
  const program = findProgram('node', (process.env.PATH ?? '').split(delimiter).filter(Boolean));
  const fix = `Put Node ${leastNode} or later first on the PATH that the host starts with.`;
  if (!program) return [{ cause: 'wrong-node', problem: 'There is no node on PATH for the lines to start.', fix }];
  const version = spawnSync(program, ['--version'], { encoding: 'utf8', timeout: 10_000 }).stdout?.trim();
  if (Number(/^v(\d+)/.exec(version ?? '')?.[1]) >= leastNode) return [];
  return [
    {
      cause: 'wrong-node',
      problem: `The lines start ${program}, which ${version ? `is ${version}` : 'does not run'}.`,
      fix,
    },
  ];
}
