import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { findProgram } from '../exec/find-program.ts';
import type { Host } from '../hosts/host.ts';
import { hosts } from '../hosts/index.ts';
import type { InstallTarget } from '../hosts/installers/installer.ts';
import { installerOf } from './host-modules.ts';
import { hostFolder } from './plan-settings.ts';
import { wiredHosts } from './wired-hosts.ts';

export interface FoundHost {
  host: Host;
  /** The project has its settings or instructions. */
  inProject: boolean;
  /** The person has its settings folder, or its program on PATH. */
  onMachine: boolean;
}

/** Every host, with the signs that it is in use. */
export function detectHosts(root: string): FoundHost[] {
  const path = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return hosts.map((host) => {
    const { projectFiles, editorPrograms = [] } = installerOf(host);
    const programs = [...host.programs, ...editorPrograms];
    const home = hostFolder(host, { scope: 'user', root });
    return {
      host,
      inProject: projectFiles.some((name) => existsSync(join(root, name))),
      onMachine: existsSync(home) || programs.some((program) => findProgram(program, path)),
    };
  });
}

/** The hosts to wire when none is named: those that are wired already, or else those in use. May be empty. */
export function defaultHosts(target: InstallTarget): Host[] {
  const wired = wiredHosts(target);
  if (wired.length > 0) return wired;
  return detectHosts(target.root)
    .filter(({ inProject, onMachine }) => onMachine || (inProject && target.scope === 'project'))
    .map(({ host }) => host);
}
