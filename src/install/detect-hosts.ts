import { existsSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { findProgram } from '../exec/find-program.ts';
import type { Host } from '../hosts/host.ts';
import { hosts } from '../hosts/index.ts';
import type { Site } from '../hosts/setup.ts';
import { setups } from '../hosts/setups.ts';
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
    const { projectMarks, programs } = setups[host.id];
    const folder = dirname(host.settings.file('user', root));
    const home = basename(folder) === 'hooks' ? dirname(folder) : folder;
    return {
      host,
      inProject: projectMarks.some((mark) => existsSync(join(root, mark))),
      onMachine: existsSync(home) || programs.some((program) => findProgram(program, path)),
    };
  });
}

/** The hosts to wire when none is named: those that are wired already, or else those in use. May be empty. */
export function defaultHosts(site: Site): Host[] {
  const wired = wiredHosts(site);
  if (wired.length > 0) return wired;
  return detectHosts(site.root)
    .filter(({ inProject, onMachine }) => onMachine || (inProject && site.scope === 'project'))
    .map(({ host }) => host);
}
