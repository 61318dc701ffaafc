/** What the person must still do after an install. */
import { spawnSync } from 'node:child_process';
import { relative } from 'node:path';
import type { Host, Scope } from '../hosts/host.ts';
import type { InstallTarget } from '../hosts/installers/installer.ts';
import { gitProgram } from '../platform/git.ts';
import { withSlashes } from '../platform/paths.ts';
import { launcherFile } from './hook-entries.ts';
import { installerOf } from './host-modules.ts';
import { installedCopy } from './installed-copy.ts';
import type { HostPlan, Plan } from './plan.ts';

const isIgnored = (file: string, { root }: InstallTarget): boolean =>
  spawnSync(gitProgram(), ['-c', 'core.fsmonitor=false', 'check-ignore', '-q', file], { cwd: root }).status === 0;

/** Whether teammates would get these hosts' hooks without the launcher that they start. */
export function launcherIsLeftBehind(target: InstallTarget, wired: readonly Host[]): boolean {
  if (target.scope === 'user' || !isIgnored(launcherFile(target), target)) return false;
  return wired.some((host) => !isIgnored(host.settings.file(target.scope, target.root), target));
}

function stepsFor({ host, file, changed, wasWired }: HostPlan, scope: Scope): string[] {
  const installer = installerOf(host);
  const { rejections } = installer.read(file);
  const steps = (wasWired && installer.stepsAfterChange) || installer.nextSteps(scope);
  return [
    ...rejections.map((why) => `${host.title} will load no hook from this file until it is corrected: ${why}`),
    ...(changed ? steps.map((step) => `${host.title}: ${step}`) : []),
  ];
}

/** One sentence each, for a plan that has been applied. `alsoCommit` names other files that the caller has written. */
export function nextSteps({ target, hosts, changes }: Plan, alsoCommit: string[] = []): string[] {
  const steps = hosts.flatMap((planned) => stepsFor(planned, target.scope));
  if (installedCopy(target).source === 'none')
    steps.push("Install the project's dependencies: turngate is not in node_modules yet.");
  const wired = hosts.map(({ host }) => host);
  if (launcherIsLeftBehind(target, wired))
    steps.push(
      'git ignores .turngate/hook.cjs, without which the hooks fail in other clones. Add "!.turngate/" and "!.turngate/*" to .gitignore.',
    );
  if (changes.length === 0) return alsoCommit.length > 0 ? [...steps, `Commit ${alsoCommit.join(', ')}.`] : steps;
  const judgesCalls = ({ host, events }: HostPlan): boolean =>
    events.some((name) => name === host.eventNames['before-tool']);
  if (hosts.some((planned) => planned.failClosed && !judgesCalls(planned)))
    steps.push('--fail-closed has no effect until the config has "guard": true and you install again.');
  if (target.scope === 'user')
    return [...steps, 'Run `turngate trust` in each project whose checks and commands may run.'];
  const files = hosts.map(({ file }) => withSlashes(relative(target.root, file)));
  const ignored = files.filter((file) => isIgnored(file, target));
  if (ignored.length > 0) steps.push(`git ignores ${ignored.join(', ')}, so other clones need \`turngate install\`.`);
  const shared = [...alsoCommit, '.turngate/', ...files.filter((file) => !ignored.includes(file))];
  return [...steps, `Commit ${shared.join(', ')} to share the hooks.`];
}
