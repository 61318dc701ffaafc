/**
 * The parts of a host's folder that no hook loads. The build bundles every file that these paths can name, so a new
 * host needs no line here.
 */
import type { Host } from '../hosts/host.ts';
import type { Installer } from '../hosts/installers/installer.ts';
import type { HostSimulator } from '../hosts/simulator.ts';

export const installerOf = ({ id }: Host): Installer => require(`../hosts/${id}/install.ts`).default;
export const simulatorOf = ({ id }: Host): HostSimulator => require(`../hosts/${id}/simulate.ts`).default;
