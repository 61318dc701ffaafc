/** Which programs need which pack. Every shell call consults this, so it holds names only. */
import { among } from '../options.ts';
import type { Domain, Pack } from './pack.ts';

interface PackEntry {
  domain: Domain;
  programs: string;
  /** Programs that agents run all day. They load the pack only if their arguments or input have one of these words. */
  common: [programs: string, words: RegExp];
  load(): Promise<Pack>;
}

export const packIndex: readonly PackEntry[] = [
  {
    domain: 'database',
    programs:
      'psql pgcli mysql mariadb mycli sqlite3 sqlite duckdb litecli sqlcmd clickhouse-client clickhouse cqlsh cockroach snowsql usql mongosh mongo redis-cli valkey-cli keydb-cli dropdb pg_dropcluster pg_restore mysqladmin mariadb-admin mongorestore prisma drizzle-kit supabase rails rake manage.py django-admin django artisan console doctrine mix knex sequelize sequelize-cli typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm payload medusa kysely ace alembic flask flyway liquibase dotnet-ef diesel sqlx sea-orm-cli dbmate db-migrate node-pg-migrate migrate-mongo goose migrate atlas wp drush turso wrangler bq heroku convex',
    common: [
      'node tsx bun deno python python3 ruby php cargo dotnet mvn mvnw gradle gradlew curl',
      /drop|truncate|delete|flush|update|sqlx|flyway/i,
    ],
    load: async () => (await import('./databases.ts')).databases,
  },
  {
    domain: 'containers',
    programs: 'docker-compose podman-compose sail colima limactl multipass vagrant wsl ddev lando',
    common: ['docker podman nerdctl finch', /down|volume|reset|machine|\brm -\w*v|\brm .* -\w*v/],
    load: async () => (await import('./containers.ts')).containers,
  },
  {
    domain: 'cloud',
    programs:
      'terraform tofu terragrunt cdktf pulumi cdk sam sst serverless sls amplify azd eksctl kops kubectl oc k helm helmfile aws gcloud gsutil az rclone heroku fly flyctl vercel vc netlify ntl firebase wrangler railway doctl hcloud linode-cli neonctl neon pscale',
    common: ['gh glab rsync curl', /delete|remove|sync.*--force/i],
    load: async () => (await import('./cloud.ts')).cloud,
  },
  {
    domain: 'publishing',
    programs:
      'changeset lerna jsr vsce ovsx semantic-release release-it np goreleaser twine flit gem pod nuget rake vercel vc netlify ntl serverless sls sst cdk sam eb amplify wrangler firebase fly flyctl kamal railway gcloud cap dep eas shopify gh-pages',
    common: [
      'npm pnpm yarn bun nx deno cargo poetry uv hatch pdm maturin dotnet dart flutter mix mvn mvnw gradle gradlew gh docker podman',
      /publish|deprecate|release|yank|upload|push|deploy|nuget|visibility/,
    ],
    load: async () => (await import('./publishing.ts')).publishing,
  },
];

export const packsFor = (program: string, text: () => string): PackEntry[] =>
  packIndex.filter(
    ({ programs, common }) => among(programs, program) || (among(common[0], program) && common[1].test(text())),
  );

/** The programs of remote.ts. */
export const remoteRunners =
  'ssh docker podman docker-compose podman-compose kubectl oc heroku fly flyctl railway sail ddev';
