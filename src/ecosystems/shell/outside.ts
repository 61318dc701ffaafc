import type { OutsideState } from '../copying.ts';

/** They do their work in a container, on another machine or in a database, which know nothing of a copy. */
const programs = [
  ...['docker', 'docker-compose', 'podman', 'podman-compose', 'nerdctl', 'finch', 'devcontainer', 'ddev', 'lando'],
  ...['sail', 'dip', 'act', 'earthly', 'dagger', 'distrobox', 'toolbox', 'lxc', 'incus', 'vagrant', 'multipass'],
  ...['limactl', 'wsl', 'kubectl', 'skaffold', 'tilt', 'ssh', 'psql', 'mysql', 'mariadb', 'mongosh', 'redis-cli'],
];

export const outside: OutsideState = ({ commands }) => {
  const used = commands.map(({ words: [program = ''] }) => program).find((program) => programs.includes(program));
  return { programs, leaves: used && `it runs ${used}` };
};
