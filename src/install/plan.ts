/** Planning an install or an uninstall writes nothing; `applyPlan` does. */
import { join } from 'node:path';
import type { LoadedConfig } from '../config/load.ts';
import type { ConfigConversion } from '../config/migrate.ts';
import { hookFiles } from '../hosts/entries.ts';
import type { Host } from '../hosts/host.ts';
import { hosts } from '../hosts/index.ts';
import type { InstallTarget } from '../hosts/installers/installer.ts';
import { applyChange, bytesOf, type FileChange, sameBytes } from './file-changes.ts';
import { isFailClosed, wantedHooks } from './hook-entries.ts';
import { installerOf } from './host-modules.ts';
import { copyFileNames, copyFolder, installedCopy, vendorsByDefault, wantedCopy } from './installed-copy.ts';
import { planSettings, type SettingsChange, saveReceipt } from './plan-settings.ts';
import { wiredEntries, wiredHosts } from './wired-hosts.ts';

export interface HostPlan {
  host: Host;
  file: string;
  /** The host's names for the events that will be wired. */
  events: string[];
  failClosed: boolean;
  changed: boolean;
  /** The file had hooks of turngate's before. */
  wasWired: boolean;
}

export interface Plan {
  target: InstallTarget;
  hosts: HostPlan[];
  /** Only what differs, in the order in which it must be written. */
  changes: (FileChange | SettingsChange)[];
  /** Configs that are rewritten as UTF-8. */
  conversions: ConfigConversion[];
  vendored: boolean;
  /** The settings files that are left alone, each as `file:line: why`. Their hosts are not in `hosts`. */
  problems: string[];
}

export interface InstallRequest extends InstallTarget {
  hosts: readonly Host[];
  /** The config to wire for. */
  loaded: LoadedConfig;
  conversions?: ConfigConversion[];
  /** Without it, the mode stays as it is. */
  failClosed?: boolean;
  /** Without it, `vendorsByDefault` decides. */
  vendor?: boolean;
}

const differs = ({ before, after }: FileChange): boolean => !sameBytes(before, after);

function copyChanges(target: InstallTarget, wanted: Map<string, Buffer>): FileChange[] {
  const folder = copyFolder(target);
  return copyFileNames
    .map((name) => {
      const file = join(folder, name);
      return { file, before: bytesOf(file), after: wanted.get(name), isSettings: false, folders: [folder] };
    })
    .filter(differs);
}

/** Whether to install with --fail-closed when no mode is given: a host keeps its mode, and a new one gets the others'. */
function keptMode(host: Host, target: InstallTarget): boolean {
  const wired = wiredHosts(target);
  const deciding = wired.includes(host) ? [host] : wired;
  return deciding.length > 0 && deciding.every((each) => isFailClosed(wiredEntries(each, target)));
}

export function planInstall(request: InstallRequest): Plan {
  const target = { scope: request.scope, root: request.root };
  const plan: Plan = {
    target,
    hosts: [],
    changes: [],
    conversions: request.conversions ?? [],
    vendored: request.vendor ?? vendorsByDefault(target),
    problems: [],
  };
  for (const host of request.hosts) {
    const found = installerOf(host).read(host.settings.file(target.scope, target.root));
    if (found.unreadable) {
      plan.problems.push(found.unreadable);
      continue;
    }
    const failClosed = request.failClosed ?? keptMode(host, target);
    const wanted = wantedHooks(host, target, request.loaded, failClosed);
    const change = planSettings(host, target, found, wanted);
    const events = wanted.map(({ eventName }) => eventName);
    plan.hosts.push({
      host,
      file: found.file,
      events,
      failClosed,
      changed: differs(change),
      wasWired: found.entries.length > 0,
    });
    if (differs(change)) plan.changes.push(change);
  }
  // A newer copy, which a teammate installed, is replaced only on request.
  const { newer, hasLauncher } = installedCopy(target);
  const keepsCopy = request.vendor === undefined && newer && hasLauncher;
  // The copy comes first, so that no hook ever names a missing file.
  if (plan.hosts.length > 0 && !keepsCopy)
    plan.changes.unshift(...copyChanges(target, wantedCopy(target, plan.vendored)));
  return plan;
}

export function planUninstall(target: InstallTarget, chosen: readonly Host[]): Plan {
  const plan: Plan = { target, hosts: [], changes: [], conversions: [], vendored: false, problems: [] };
  for (const host of chosen) {
    for (const found of hookFiles(host, target.scope, target.root).map((file) => installerOf(host).read(file))) {
      if (found.unreadable) {
        if (bytesOf(found.file)?.includes('turngate')) plan.problems.push(found.unreadable);
      } else if (found.entries.length > 0) {
        plan.hosts.push({ host, file: found.file, events: [], failClosed: false, changed: true, wasWired: true });
        plan.changes.push(planSettings(host, target, found, []));
      }
    }
  }
  const inUse = hosts.some((host) => !chosen.includes(host) && wiredEntries(host, target).length > 0);
  if (!inUse && plan.problems.length === 0) plan.changes.push(...copyChanges(target, new Map()));
  return plan;
}

export function applyPlan({ changes, conversions }: Plan): void {
  for (const conversion of conversions) applyChange({ ...conversion, isSettings: true });
  for (const change of changes) {
    applyChange(change);
    if ('receipt' in change) saveReceipt(change);
  }
}
