/** Planning an install or an uninstall writes nothing; `applyPlan` does. */
import { join } from 'node:path';
import type { LoadedConfig } from '../config/load.ts';
import type { Host } from '../hosts/host.ts';
import { hookFiles, hosts } from '../hosts/index.ts';
import type { Site } from '../hosts/setup.ts';
import { applyChange, bytesOf, type FileChange, sameBytes } from './file-changes.ts';
import { isFailClosed, wantedEntries } from './hook-lines.ts';
import { copyFileNames, copyFolder, installedCopy, vendorsByDefault, wantedCopy } from './installed-copy.ts';
import { planSettings, type SettingsChange, saveReceipt } from './plan-settings.ts';
import { readSettings } from './settings-file.ts';
import { wiredEntries, wiredHosts } from './wired-hosts.ts';

export interface HostPlan {
  host: Host;
  file: string;
  /** The host's names for the events that will be wired. */
  events: string[];
  failClosed: boolean;
  changed: boolean;
}

export interface Plan {
  site: Site;
  hosts: HostPlan[];
  /** Only what differs, in the order in which it must be written. */
  changes: (FileChange | SettingsChange)[];
  vendored: boolean;
  /** The settings files that are left alone, each as `file:line: why`. Their hosts are not in `hosts`. */
  problems: string[];
}

export interface InstallRequest extends Site {
  hosts: readonly Host[];
  /** The config to wire for. */
  loaded: LoadedConfig;
  /** Without it, the mode stays as it is. */
  failClosed?: boolean;
  /** Without it, `vendorsByDefault` decides. */
  vendor?: boolean;
}

const differs = ({ before, after }: FileChange): boolean => !sameBytes(before, after);

function copyChanges(site: Site, wanted: Map<string, Buffer>): FileChange[] {
  const folder = copyFolder(site);
  return copyFileNames
    .map((name) => {
      const file = join(folder, name);
      return { file, before: bytesOf(file), after: wanted.get(name), isSettings: false, folders: [folder] };
    })
    .filter(differs);
}

/** A host keeps its mode, and a new one joins the others in theirs. */
function keptMode(host: Host, site: Site): boolean {
  const wired = wiredHosts(site);
  const models = wired.includes(host) ? [host] : wired;
  return models.length > 0 && models.every((model) => isFailClosed(wiredEntries(model, site)));
}

export function planInstall(request: InstallRequest): Plan {
  const site = { scope: request.scope, root: request.root };
  const plan: Plan = { site, hosts: [], changes: [], vendored: request.vendor ?? vendorsByDefault(site), problems: [] };
  for (const host of request.hosts) {
    const found = readSettings(host, host.settings.file(site.scope, site.root));
    if (found.unreadable) {
      plan.problems.push(found.unreadable);
      continue;
    }
    const failClosed = request.failClosed ?? keptMode(host, site);
    const wanted = wantedEntries(host, site, request.loaded, failClosed);
    const change = planSettings(host, site, found, wanted);
    const events = wanted.map(({ eventName }) => eventName);
    plan.hosts.push({ host, file: found.file, events, failClosed, changed: differs(change) });
    if (differs(change)) plan.changes.push(change);
  }
  // A teammate's later release is replaced only on request. The copy comes first: no line may name a missing file.
  const { newer, hasLauncher } = installedCopy(site);
  const keepsCopy = request.vendor === undefined && newer && hasLauncher;
  if (plan.hosts.length > 0 && !keepsCopy) plan.changes.unshift(...copyChanges(site, wantedCopy(site, plan.vendored)));
  return plan;
}

export function planUninstall(site: Site, chosen: readonly Host[]): Plan {
  const plan: Plan = { site, hosts: [], changes: [], vendored: false, problems: [] };
  for (const host of chosen) {
    for (const found of hookFiles(host, site.scope, site.root).map((file) => readSettings(host, file))) {
      if (found.unreadable) {
        if (bytesOf(found.file)?.includes('turngate')) plan.problems.push(found.unreadable);
      } else if (found.entries.length > 0) {
        plan.hosts.push({ host, file: found.file, events: [], failClosed: false, changed: true });
        plan.changes.push(planSettings(host, site, found, []));
      }
    }
  }
  const inUse = hosts.some((host) => !chosen.includes(host) && wiredEntries(host, site).length > 0);
  if (!inUse && plan.problems.length === 0) plan.changes.push(...copyChanges(site, new Map()));
  return plan;
}

export function applyPlan({ changes }: Plan): void {
  for (const change of changes) {
    applyChange(change);
    if ('receipt' in change) saveReceipt(change);
  }
}
