/** What the person must still do after an install. */
import { spawnSync } from 'node:child_process';
import { relative } from 'node:path';
import type { Host } from '../hosts/host.ts';
import type { Site } from '../hosts/setup.ts';
import { setups } from '../hosts/setups.ts';
import { launcherFile } from './hook-lines.ts';
import { installedCopy } from './installed-copy.ts';
import type { Plan } from './plan.ts';
import { readSettings } from './settings-file.ts';

/** Whether teammates would get these hosts' lines without the launcher that the lines start. */
export function launcherIsLeftBehind(site: Site, wired: readonly Host[]): boolean {
  const isIgnored = (file: string): boolean =>
    spawnSync('git', ['-c', 'core.fsmonitor=false', 'check-ignore', '-q', file], { cwd: site.root }).status === 0;
  if (site.scope === 'user' || !isIgnored(launcherFile(site))) return false;
  return wired.some((host) => !isIgnored(host.settings.file(site.scope, site.root)));
}

/** One sentence each, for a plan that has been applied. */
export function nextSteps({ site, hosts, changes }: Plan): string[] {
  const steps = hosts.flatMap(({ host, file, changed }) => [
    ...readSettings(host, file).rejections.map(
      (why) => `${host.title} will load no hook from this file until it is corrected: ${why}`,
    ),
    ...(changed ? setups[host.id].nextSteps(site.scope).map((step) => `${host.title}: ${step}`) : []),
  ]);
  if (installedCopy(site).source === 'none')
    steps.push("Install the project's dependencies: turngate is not in node_modules yet.");
  if (
    launcherIsLeftBehind(
      site,
      hosts.map(({ host }) => host),
    )
  )
    steps.push(
      'git ignores .turngate/hook.cjs, without which the lines fail in other clones. Add "!.turngate/" and "!.turngate/*" to .gitignore.',
    );
  if (changes.length === 0) return steps;
  if (
    hosts.some(({ host, events, failClosed }) => failClosed && !events.includes(host.eventNames['before-tool'] ?? ''))
  )
    steps.push('--fail-closed has no effect until the config has "guard": true and you install again.');
  if (site.scope === 'user')
    return [...steps, 'Run `turngate trust` in each project whose checks and commands may run.'];
  const files = hosts.map(({ file }) => relative(site.root, file).replaceAll('\\', '/'));
  return [...steps, `Commit ${['.turngate/', ...files].join(', ')} to share the hooks.`];
}
