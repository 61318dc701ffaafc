/** The state of one host's hooks in one scope, for `status` and `doctor`. */
import type { LoadedConfig } from '../config/load.ts';
import type { HookEntry, Host } from '../hosts/host.ts';
import { coversNeededTools, hookFiles } from '../hosts/index.ts';
import { type InstallTarget, launcherPath } from '../hosts/installers/installer.ts';
import { bytesOf } from './file-changes.ts';
import { installerOf } from './host-modules.ts';
import { type NeededEvent, neededEvents } from './needed-events.ts';
import { wiredEntries } from './wired-hosts.ts';

export interface Shortfall {
  what: string;
  /** The event is wired, but the host cuts it short. */
  isLimit?: boolean;
}

export interface Installation {
  host: Host;
  target: InstallTarget;
  file: string;
  entries: HookEntry[];
  /** Why the host would not load a file that has turngate in it, each as `file:line: why`. */
  rejections: string[];
  /** What the config needs and the hooks do not give; a new install mends each. */
  outgrown: Shortfall[];
}

function shortfall(host: Host, need: NeededEvent, entries: HookEntry[], maxRepairs: number): Shortfall | undefined {
  const { kind, wantedBy, workSeconds, watchedOnly } = need;
  const name = host.eventNames[kind];
  const atEvent = entries.filter(({ eventName }) => eventName === name);
  if (atEvent.length === 0)
    return { what: `${name} is not wired${wantedBy.length > 0 ? `, and is needed for ${wantedBy.join(', ')}` : ''}` };
  const everyTool = kind === 'after-tool' && !watchedOnly;
  const entry = atEvent.find((each) =>
    everyTool ? each.runsFor(Object.keys(host.tools)) : coversNeededTools(host, each, kind),
  );
  if (!entry) return { what: `the matcher of ${name} leaves out tools that turngate must see` };
  const seconds = entry.timeoutSeconds;
  if (seconds < Math.max(workSeconds, 1))
    return {
      what: `the host ends ${name} after ${seconds} s, and the work there may take ${Math.max(workSeconds, 1)} s`,
      isLimit: true,
    };
  const limit = entry.maxFollowUps;
  if (kind === 'stop' && limit !== undefined && limit < maxRepairs)
    return {
      what: `the host ends the loop after ${limit} repairs, and stop.maxRepairs is ${maxRepairs}`,
      isLimit: true,
    };
  return undefined;
}

export function inspectInstallation(host: Host, target: InstallTarget, loaded: LoadedConfig): Installation {
  const entries = wiredEntries(host, target);
  const rejections = hookFiles(host, target.scope, target.root).flatMap((file) => {
    const found = installerOf(host).read(file);
    if (found.unreadable) return bytesOf(file)?.includes('turngate') ? [found.unreadable] : [];
    return found.entries.length > 0 ? found.rejections : [];
  });
  const judged = entries.length > 0 && loaded.problems.length === 0;
  const outgrown = (judged ? neededEvents(host, target.scope, loaded) : []).flatMap(
    (need) => shortfall(host, need, entries, loaded.config.stop.maxRepairs) ?? [],
  );
  // As when a folder has become a repository since the hooks were installed.
  const isRelative = ({ command }: HookEntry): boolean => command.startsWith(`node ${launcherPath} `);
  if (
    target.scope === 'project' &&
    installerOf(host).launcherWord(target.root) !== launcherPath &&
    entries.some(isRelative)
  )
    outgrown.push({ what: 'a hook names the launcher by a relative path, which fails in a subfolder' });
  return { host, target, file: host.settings.file(target.scope, target.root), entries, rejections, outgrown };
}

export const installCommand = ({ host, target }: Pick<Installation, 'host' | 'target'>): string =>
  `turngate install ${host.id}${target.scope === 'user' ? ' --user' : ''}`;
