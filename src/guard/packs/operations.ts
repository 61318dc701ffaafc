/** Guards for what no checkpoint holds. The person may well mean these, so they ask. */
import type { Effect } from '../../effects/effect.ts';
import type { Domain } from '../../effects/packs/pack.ts';
import { readable } from '../../effects/value.ts';
import type { Guard, Harm } from '../guard.ts';

function lossIn(domain: Domain, effect: Effect): Harm | undefined {
  if (effect.kind !== 'operation' || effect.domain !== domain || effect.action === 'change' || effect.disposable)
    return undefined;
  return { loss: `${effect.action} ${effect.target}`, detail: effect.name && readable(effect.name) };
}

export const operationGuards: Guard[] = [
  {
    name: 'wipe-database',
    action: 'ask',
    stops: 'Dropping, emptying or resetting a database or a table',
    example: 'npx prisma migrate reset --force',
    instead: "Write a migration, limit the statement with a condition, or use the tests' own database.",
    judge: (effect, view, all) =>
      effect.kind === 'delete' && view.removes(effect)
        ? import('../losses/deleted-files.ts').then(({ databaseFileLoss }) => databaseFileLoss(effect, view, all))
        : lossIn('database', effect),
  },
  {
    name: 'remove-volume',
    action: 'ask',
    stops: "Removing containers' volumes, or a virtual machine",
    example: 'docker compose down -v',
    instead: '`docker compose down` and `docker compose up --force-recreate` replace the containers and keep the data.',
    judge: (effect) => lossIn('containers', effect),
  },
  {
    name: 'destroy-cloud',
    action: 'ask',
    stops: 'Destroying infrastructure, cloud resources, buckets or hosted repositories',
    example: 'terraform destroy',
    instead: 'Show the person what would go, with a plan or a dry run such as `terraform plan -destroy`.',
    judge: (effect) => lossIn('cloud', effect),
  },
  {
    name: 'publish',
    action: 'ask',
    stops: 'Releasing or unpublishing a package, and deploying to production',
    example: 'npm publish',
    instead: 'Try it with a dry run such as `npm publish --dry-run`, or deploy a preview.',
    judge: (effect) => lossIn('publishing', effect),
  },
];
