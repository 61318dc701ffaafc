/** What the person must still do after an install. */
import { spawnSync } from 'node:child_process';
import { relative } from 'node:path';
import type { Host } from '../hosts/host.ts';
import type { InstallTarget } from '../hosts/installers/installer.ts';
import { launcherFile } from './hook-entries.ts';
import { installerOf } from './host-modules.ts';
import { installedCopy } from './installed-copy.ts';
import type { Plan } from './plan.ts';

/** Whether teammates would get these hosts' hooks without the launcher that they start. */
export function launcherIsLeftBehind(target: InstallTarget, wired: readonly Host[]): boolean {
  const isIgnored = (file: string): boolean =>
    spawnSync('git', ['-c', 'core.fsmonitor=false', 'check-ignore', '-q', file], { cwd: target.root }).status === 0;
  if (target.scope === 'user' || !isIgnored(launcherFile(target))) return false;
  return wired.some((host) => !isIgnored(host.settings.file(target.scope, target.root)));
}

/** One sentence each, for a plan that has been applied. `newFiles` are to be committed along with the hooks. */
export function nextSteps({ target, hosts, changes }: Plan, newFiles: string[] = []): string[] {
  const steps = hosts.flatMap(({ host, file, changed }) => [
    ...installerOf(host)
      .read(file)
      .rejections.map((why) => `${host.title} will load no hook from this file until it is corrected: ${why}`),
    ...(changed
      ? installerOf(host)
          .nextSteps(target.scope)
          .map((step) => `${host.title}: ${step}`)
      : []),
  ]);
  if (installedCopy(target).source === 'none')
    steps.push("Install the project's dependencies: turngate is not in node_modules yet.");
  if (
    launcherIsLeftBehind(
      target,
      hosts.map(({ host }) => host),
    )
  )
    steps.push(
      'git ignores .turngate/hook.cjs, without which the hooks fail in other clones. Add "!.turngate/" and "!.turngate/*" to .gitignore.',
    );
  if (changes.length === 0) return newFiles.length > 0 ? [...steps, `Commit ${newFiles.join(', ')}.`] : steps;
  if (
    hosts.some(({ host, events, failClosed }) => failClosed && !events.includes(host.eventNames['before-tool'] ?? ''))
  )
    steps.push('--fail-closed has no effect until the config has "guard": true and you install again.');
  if (target.scope === 'user')
    return [...steps, 'Run `turngate trust` in each project whose checks and commands may run.'];
  const files = hosts.map(({ file }) => relative(target.root, file).replaceAll('\\', '/'));
  return [...steps, `Commit ${[...newFiles, '.turngate/', ...files].join(', ')} to share the hooks.`];
}
