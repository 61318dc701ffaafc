/** Containers and virtual machines. Images and containers can be built again; what a volume holds cannot. */
import { destroy, type Pack, type Rule, saysTest, tool } from './pack.ts';

const projectVolumes = destroy("the project's volumes, with the data in them");
const valued =
  '-f --file -p --project-name --profile --env-file --project-directory -H --host -c --context --filter -t --timeout --rmi';
const withVolumes = '.* (-v|--volumes?(=true)?)( |$)';

const engine = (rules: readonly Rule[]) => {
  const judge = tool(rules, {
    valued,
    isDisposable({ operands, values }, { variables }) {
      const names = operands[0] === 'volume' ? operands.slice(2) : [];
      if (names.length > 0) return names.every(saysTest);
      return [
        ...values('-f --file -p --project-name'),
        variables?.COMPOSE_PROJECT_NAME ?? '',
        variables?.COMPOSE_FILE ?? '',
      ].some(saysTest);
    },
  });
  // After `volume` and `system`, `-f` means force, and takes no value.
  return (invocation: Parameters<typeof judge>[0]) =>
    judge(
      invocation.args.some((arg) => arg === 'volume' || arg === 'system')
        ? { ...invocation, args: invocation.args.filter((arg) => !/^-a?fa?$/.test(arg)) }
        : invocation,
    );
};

export const containers: Pack = {
  'docker podman nerdctl finch': engine([
    [new RegExp(`^compose down${withVolumes}`), projectVolumes],
    [/^volume (rm|remove)( (?<name>[^- ]\S*))?/, destroy('a volume, with the data in it')],
    [
      /^volume prune|^system prune.* --volumes|^system reset/,
      destroy('every volume that no container uses, with the data in it'),
    ],
    [/^machine (rm|reset)/, destroy('a virtual machine, with all its volumes')],
  ]),
  'docker-compose podman-compose sail': engine([[new RegExp(`^down${withVolumes}`), projectVolumes]]),
  'colima limactl multipass vagrant wsl': tool([
    [/^(delete|destroy)\b|(^| )--unregister/, destroy('a virtual machine, with all its volumes')],
  ]),
  'ddev lando': tool([[/^(delete(?! images)|destroy)\b|^stop.* --remove-data/, projectVolumes]]),
};
