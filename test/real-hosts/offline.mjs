// Keeps the hosts off the network, where the system lets a user make a network namespace.
import { spawnSync } from 'node:child_process';
import { networkInterfaces } from 'node:os';

export const hasOnlyLoopback = () =>
  Object.values(networkInterfaces()).every((addresses) => addresses.every(({ internal }) => internal));

/** Runs this program again in a namespace with loopback only. Gives its exit code, or nothing if there is none to be had. */
export function rerunOffline() {
  const asRoot = process.getuid() === 0 ? [] : ['--map-root-user'];
  const enter = [...asRoot, '--net', 'sh', '-c', 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"', 'sh'];
  if (spawnSync('unshare', [...enter, 'true']).status !== 0) return undefined;
  return spawnSync('unshare', [...enter, ...process.argv], { stdio: 'inherit' }).status ?? 1;
}
