/** The state of one host's wiring in one scope, for `status` and `doctor`. */
import type { LoadedConfig } from '../config/load.ts';
import type { Host } from '../hosts/host.ts';
import { hookFiles } from '../hosts/index.ts';
import { matchesAll, type OwnEntry, seesEnough, timeoutSecondsOf } from '../hosts/settings-entries.ts';
import { launcherPath, type Site } from '../hosts/setup.ts';
import { setups } from '../hosts/setups.ts';
import { bytesOf } from './file-changes.ts';
import { type Need, neededEvents } from './needed-events.ts';
import { readSettings } from './settings-file.ts';
import { wiredEntries } from './wired-hosts.ts';

export interface Shortfall {
  what: string;
  /** The event is wired, but the host cuts it short. */
  isLimit?: boolean;
}

export interface Wiring {
  host: Host;
  site: Site;
  file: string;
  entries: OwnEntry[];
  /** Why the host would not load a file that has turngate in it, each as `file:line: why`. */
  rejections: string[];
  /** What the config needs and the lines do not give; a new install mends each. */
  outgrown: Shortfall[];
}

function shortfall(host: Host, need: Need, entries: OwnEntry[], maxRepairs: number): Shortfall | undefined {
  const { kind, wantedBy, workSeconds, watchedOnly } = need;
  const name = host.eventNames[kind];
  const lines = entries.filter(({ eventName }) => eventName === name);
  if (lines.length === 0)
    return { what: `${name} is not wired${wantedBy.length > 0 ? `, and is needed for ${wantedBy.join(', ')}` : ''}` };
  const everyTool = kind === 'after-tool' && !watchedOnly;
  const entry = lines.find((line) =>
    everyTool ? matchesAll(host.settings, line.matcher, Object.keys(host.tools)) : seesEnough(host, line, kind),
  );
  if (!entry) return { what: `the matcher of ${name} leaves out tools that turngate must see` };
  const seconds = timeoutSecondsOf(host.settings, entry, kind);
  if (seconds < Math.max(workSeconds, 1))
    return {
      what: `the host ends ${name} after ${seconds} s, and the work there may take ${Math.max(workSeconds, 1)} s`,
      isLimit: true,
    };
  const { loopLimit } = host.settings;
  const limit =
    kind === 'stop' && loopLimit && (loopLimit.key in entry.fields ? entry.fields[loopLimit.key] : loopLimit.fallback);
  if (typeof limit === 'number' && limit < maxRepairs)
    return {
      what: `the host ends the loop after ${limit} repairs, and stop.maxRepairs is ${maxRepairs}`,
      isLimit: true,
    };
  return undefined;
}

export function inspectWiring(host: Host, site: Site, loaded: LoadedConfig): Wiring {
  const entries = wiredEntries(host, site);
  const rejections = hookFiles(host, site.scope, site.root).flatMap((file) => {
    const found = readSettings(host, file);
    if (found.unreadable) return bytesOf(file)?.includes('turngate') ? [found.unreadable] : [];
    return found.entries.length > 0 ? found.rejections : [];
  });
  const judged = entries.length > 0 && loaded.problems.length === 0;
  const outgrown = (judged ? neededEvents(host, site.scope, loaded) : []).flatMap(
    (need) => shortfall(host, need, entries, loaded.config.stop.maxRepairs) ?? [],
  );
  // As when a folder has become a repository since Codex's lines were written.
  const isRelative = ({ command }: OwnEntry): boolean => command.startsWith(`node ${launcherPath} `);
  if (site.scope === 'project' && setups[host.id].launcherWord(site.root) !== launcherPath && entries.some(isRelative))
    outgrown.push({ what: 'a line names the launcher by a relative path, which fails in a subfolder' });
  return { host, site, file: host.settings.file(site.scope, site.root), entries, rejections, outgrown };
}

export const installCommand = ({ host, site }: Pick<Wiring, 'host' | 'site'>): string =>
  `turngate install ${host.id}${site.scope === 'user' ? ' --user' : ''}`;
