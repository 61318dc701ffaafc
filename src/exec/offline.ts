/**
 * Starts a command where it reaches only the servers that it starts itself. This keeps tests from a database or an account
 * by accident. It is no defence against code that means to get out.
 */
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { promisify } from 'node:util';
import { pathFolders } from '../platform/environment.ts';
import { quoted } from '../platform/text.ts';
import { findProgram } from './find-program.ts';
import { coverHome } from './home-cover.ts';

/** The sockets of databases, container engines and the service manager. Others, such as a file watcher's, stay open. */
const serverSocket =
  /docker|podman|colima|libvirt|incus|lxd|PGSQL|mysql|maria|mongo|redis|valkey|memcache|systemd\/private$|\/(?:bus|system_bus_socket)$/i;

/** Of the sockets that the system lists, and the Docker sockets that a container has from its host. */
function socketsToClose(listed: string[]): string[] {
  const ofDocker = ['/var/run/docker.sock', process.env.DOCKER_HOST?.replace(/^unix:\/\//, '') ?? ''];
  const real = [...listed.filter((path) => serverSocket.test(path)), ...ofDocker].flatMap((path) => {
    try {
      return statSync(path).isSocket() ? realpathSync(path) : [];
    } catch {
      return [];
    }
  });
  return [...new Set(real)];
}

function systemProgram(name: string): string {
  const found = findProgram(name, ['/usr/bin', '/bin', '/usr/sbin', '/sbin', ...pathFolders(process.env)]);
  if (!found) throw new Error(`${name} is not installed`);
  return found;
}

/** The project's root in the working tree, and the command's variables. */
export interface Place {
  root: string;
  env: NodeJS.ProcessEnv;
}

/** A network of its own with nothing but a loopback. A socket with a path is no part of a network, and is covered. */
function onLinux({ root, env }: Place): string[] {
  const [unshare, ip, mount] = ['unshare', 'ip', 'mount'].map(systemProgram) as [string, string, string];
  const listed = readFileSync('/proc/net/unix', 'utf8').match(/(?<= )\/.*/g) ?? [];
  const covered = socketsToClose(listed).map(
    (path) => `[ ! -S ${quoted(path)} ] || ${quoted(mount)} --bind /dev/null ${quoted(path)}`,
  );
  const setUp = [
    'set -e',
    `${quoted(ip)} link set lo up`,
    ...coverHome(systemProgram, root, env),
    ...covered,
    'exec "$@"',
  ].join('; ');
  const inside = ['--net', '--mount', '/bin/sh', '-c', setUp, 'turngate'];
  const [user, group] = [process.getuid?.(), process.getgid?.()];
  // Anyone else is root only for the set-up. Root itself would lose its right to other users' files that way.
  return user === 0
    ? [unshare, ...inside]
    : [unshare, '--map-root-user', ...inside, unshare, `--map-user=${user}`, `--map-group=${group}`];
}

/** macOS has one loopback for all, so the ports that are in use already are closed. Of two rules, the later one counts. */
export function sandboxProfile(netstat: string): string {
  const ports = new Set(netstat.match(/(?<=^tcp\S* +\d+ +\d+ +\S+\.)\d+(?= .* LISTEN\b)/gm));
  const sockets = socketsToClose(netstat.match(/(?<= )\/.*/g) ?? []);
  return [
    '(version 1)',
    '(allow default)',
    '(deny network-outbound (remote ip "*:*"))',
    '(allow network-outbound (remote ip "localhost:*"))',
    ...[...ports].map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`),
    ...sockets.map((path) => `(deny network-outbound (remote unix-socket (path-literal ${JSON.stringify(path)})))`),
  ].join('\n');
}

const run = (program: string, args: string[]): Promise<{ stdout: string }> =>
  promisify(execFile)(program, args, {
    timeout: 30_000,
    maxBuffer: 64 * 1024 ** 2,
    env: { ...process.env, NODE_OPTIONS: '' },
  });

/** The words that go before a program. They hold for the servers that are running now. */
async function launcher(place: Place): Promise<string[]> {
  if (process.platform === 'linux') return onLinux(place);
  if (process.platform !== 'darwin') throw new Error('only Linux and macOS have the means');
  return [systemProgram('sandbox-exec'), '-p', sandboxProfile((await run(systemProgram('netstat'), ['-an'])).stdout)];
}

/** Passes if it reaches a server of its own, and not the one on the port that it is given. */
const trial = `
const { connect, createServer } = require('node:net');
const fail = (why) => { console.error(why); process.exit(1); };
connect(Number(process.argv[1]), '127.0.0.1', () => fail('a server of this machine could still be reached')).on('error', () => {
  const own = createServer().listen(0, '127.0.0.1', () =>
    connect(own.address().port, '127.0.0.1', () => process.exit(0)).on('error', () => fail('there is no loopback')));
});`;

async function tryOut(): Promise<string | undefined> {
  const server = createServer((socket) => socket.destroy());
  try {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const [program = '', ...words] = await launcher({ root: process.cwd(), env: process.env });
    await run(program, [...words, process.execPath, '-e', trial, `${(server.address() as AddressInfo).port}`]);
    return undefined;
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    return (stderr?.trim() || message).split('\n')[0];
  } finally {
    server.close();
  }
}

let tried: Promise<string | undefined> | undefined;

/** Why this machine cannot run a command offline. It is tried, since a container or a security policy may forbid it. */
export function whyNotOffline(): Promise<string | undefined> {
  tried ??= tryOut();
  return tried;
}

/**
 * Waits for the signal that ends a command's leftovers, and hands it on to all that share its network. A server that has
 * made itself a daemon is found no other way, and nothing outside could reach it to shut it down.
 */
const endingDaemons = `
( ( trap : TERM; sleep 100000 & wait; trap '' TERM
    for process in /proc/[0-9]*; do
      [ "$process" -ef /proc/self ] || [ ! "$process/ns/net" -ef /proc/self/ns/net ] || set -- "$@" "\${process#/proc/}"
    done
    kill -TERM "$@"; sleep 0.2; kill -KILL "$@"
  ) >/dev/null 2>&1 & )
exec /bin/sh -c "$0"`;

/** Shell code that goes before a program, which keeps its input and output. Only for a machine that can. */
export const offlineLauncher = async (place: Place): Promise<string> => (await launcher(place)).map(quoted).join(' ');

/** Only for a machine that can, and for a run that ends its leftovers. */
export async function offlineCommand(command: string, place: Place): Promise<string> {
  const shell = process.platform === 'linux' ? ['/bin/sh', '-c', endingDaemons] : ['/bin/sh', '-c'];
  return `exec ${await offlineLauncher(place)} ${[...shell, command].map(quoted).join(' ')}`;
}
