/** Database clients, and the migration tools of the common frameworks. */
import { baseName } from '../paths.ts';
import {
  type Arguments,
  argumentsOf,
  both,
  change,
  destroy,
  type Finding,
  type Invocation,
  onlyExplains,
  type Pack,
  type Rule,
  saysProduction,
  saysTest,
  type Tool,
  tool,
} from './pack.ts';
import { codeFindings, mongoFindings, redisFindings, sqlFindings } from './statements.ts';

const everyTable = destroy('every table of a database');
const database = destroy('a database');
const someData = destroy('the data that does not fit the new schema');
const migration = change('a database');

/** Of a URL only the database's own name counts: the user may be called `test` anywhere. */
const isTestDatabase = (name: string): boolean =>
  /:memory:|mode=memory/.test(name) ||
  (!saysProduction(name) && saysTest(name.includes('://') ? baseName(name.split('?', 1)[0] ?? '') : name));

/** The variables and options by which a framework is told which database to use. */
const choosingVariable = /(^|_)ENV(_FILE|IRONMENT)?$|^DOTENV|SETTINGS_MODULE$|DATABASE(_UR[LI])?$|^DB_(URL|NAME)$/;
const choosingOptions =
  '-e --env --environment --env-file --config --settings --database --url --db-url -d --dataSource';

function usesTestDatabase({ values }: Arguments, { program, variables = {}, read }: Invocation): boolean {
  // Without a file for the environment, Laravel silently uses the database of `.env`.
  const [environment] = values('--env');
  if (program === 'artisan' && environment && read && read(`.env.${environment}`) === undefined) return false;
  const chosen = [
    ...Object.keys(variables).flatMap((name) => (choosingVariable.test(name) && variables[name]) || []),
    ...values(choosingOptions),
  ];
  return chosen.some(isTestDatabase) && !chosen.some(saysProduction);
}

const framework = (rules: readonly Rule[], valued = ''): Tool =>
  tool(rules, { valued: `${choosingOptions} ${valued}`, isDisposable: usesTestDatabase });

/** By the command line, or else by the `.env` that these tools load. */
function usesProduction({ args, variables = {}, read }: Invocation): boolean {
  const given = Object.keys(variables).flatMap((name) => (choosingVariable.test(name) && variables[name]) || []);
  const loaded = variables.DATABASE_URL ? undefined : /^(?:export )?DATABASE_URL=(.*)/m.exec(read?.('.env') ?? '')?.[1];
  return [...given, ...argumentsOf(args, choosingOptions).values(choosingOptions), loaded ?? ''].some(saysProduction);
}

/** Pushing a schema is everyday work on a developer's database, and has emptied production ones. */
const pushesToProduction =
  (subcommand: RegExp): Tool =>
  (invocation) =>
    framework([[subcommand, destroy('the production data that does not fit the new schema')]])(invocation).filter(
      ({ disposable }) => !disposable && usesProduction(invocation),
    );

interface Client {
  /** The options whose value is code, a file of code, the database's name, or anything else. */
  code?: string;
  file?: string;
  database?: string;
  valued?: string;
  /** The operands that are code. Those before them name the database. */
  codeFrom?: number;
  findings?(code: string): Finding[];
}

function client({ code = '', file = '', database = '', valued = '', codeFrom, findings = sqlFindings }: Client): Tool {
  return (invocation) => {
    const args = argumentsOf(invocation.args, `${code} ${file} ${database} ${valued}`);
    if (onlyExplains(args)) return [];
    const { operands, values } = args;
    const texts = [
      ...values(code),
      ...operands.slice(codeFrom ?? operands.length),
      ...values(file).map((path) => invocation.read?.(path)),
      invocation.input,
    ];
    const inTest =
      [...values(database), ...operands.slice(0, codeFrom)].some(isTestDatabase) || usesTestDatabase(args, invocation);
    return findings(texts.filter(Boolean).join(';\n')).map((finding) => {
      const isScratch =
        finding.target === 'a database' ? saysTest(finding.name ?? '') : /^_?te?mp_|_te?mp$/.test(finding.name ?? '');
      return inTest || isScratch ? { ...finding, disposable: true } : finding;
    });
  };
}

/** Runs a client for what follows a subcommand, as in `prisma db execute`. */
const after =
  (subcommand: RegExp, inner: Tool): Tool =>
  (invocation) =>
    subcommand.test(invocation.args.join(' ')) ? inner(invocation) : [];

const evaluates = (subcommand: RegExp): Tool =>
  after(subcommand, (invocation) =>
    codeFindings([...invocation.args, invocation.input].join('\n')).map((finding) => ({
      ...finding,
      disposable: usesTestDatabase(argumentsOf(invocation.args, choosingOptions), invocation),
    })),
  );

const namesTestDatabase = ({ operands, values }: Arguments): boolean =>
  [...operands, ...values('-d --dbname --db')].some(isTestDatabase);
const postgresOptions = '-h -p -U --host --port --username';
const psql = client({
  code: '-c --command',
  file: '-f --file',
  database: '-d --dbname',
  valued: `${postgresOptions} -v -o -P -F`,
});
const embedded = client({
  code: '-c -cmd -s',
  file: '-init -f',
  valued: '-separator -newline -nullvalue',
  codeFrom: 1,
});

export const databases: Pack = {
  // `-tAc` ends in the option that takes the statement.
  'psql pgcli': (invocation) =>
    psql({ ...invocation, args: invocation.args.map((arg) => arg.replace(/^-[tAqXxwW1]+c$/, '-c')) }),
  'mysql mariadb mycli': (invocation) =>
    client({ code: '-e --execute', database: '-D --database', valued: '-h -u -P -S --host --user --port' })({
      ...invocation,
      args: invocation.args.map((arg) => arg.replace(/^-[NsBrtv]+e$/, '-e')),
    }),
  'sqlite3 sqlite duckdb litecli'(invocation) {
    // Without a file, these work in memory.
    const [file] = argumentsOf(invocation.args, '-c -cmd -s -init -f -separator').operands;
    return file && !invocation.args.includes('-readonly') ? embedded(invocation) : [];
  },
  sqlcmd: client({ code: '-Q -q', file: '-i', database: '-d', valued: '-S -U -P' }),
  'clickhouse-client clickhouse cqlsh cockroach snowsql usql': client({
    code: '-q --query -e --execute -c',
    file: '-f --file',
    database: '-d --database -k',
    valued: '-h --host -u --user --url',
  }),
  'mongosh mongo': client({
    code: '--eval',
    file: '-f --file',
    valued: '-u -p --host --port --username --password --authenticationDatabase',
    findings: mongoFindings,
  }),
  'redis-cli valkey-cli keydb-cli'({ args, input = '' }) {
    const { operands } = argumentsOf(args, '-h -p -a -n -u -s --user --pass');
    return redisFindings(operands.length > 0 ? operands.join(' ') : input);
  },
  dropdb: tool([[/^(?<name>[^- ]\S*)/, database]], { valued: postgresOptions, isDisposable: namesTestDatabase }),
  pg_dropcluster: tool([[/./, destroy('every database of a server')]]),
  pg_restore: tool(
    [[/ (-l|--list|-f=\S+)( |$)/], [/(^| )(--clean|-[a-zA-Z]{0,3}c[a-zA-Z]{0,3})( |$)/, everyTable], [/./, migration]],
    {
      valued: `${postgresOptions} -d --dbname -f -F -j`,
      isDisposable: ({ values }) => values('-d --dbname').some(isTestDatabase),
    },
  ),
  'mysqladmin mariadb-admin': tool([[/^drop (?<name>\S+)/, database]], {
    valued: '-h -u -P',
    isDisposable: namesTestDatabase,
  }),
  mongorestore: tool(
    [
      [/(^| )--drop( |$)/, destroy('the collections that the dump replaces')],
      [/^/, migration],
    ],
    { valued: '-h -d --db', isDisposable: ({ values }) => values('-d --db').some(isTestDatabase) },
  ),

  prisma: both(
    pushesToProduction(/^db push/),
    // Prisma empties the database that it is given as its shadow.
    tool([[/^migrate .*--shadow-database-url=/, everyTable]], {
      valued: '--shadow-database-url',
      isDisposable: ({ values }) =>
        values('--shadow-database-url').every((url) => /shadow/i.test(url) || isTestDatabase(url)),
    }),
    framework(
      [
        [/^migrate reset|^db push.* --force-reset/, everyTable],
        [/^db push.* --accept-data-loss/, someData],
        [/^migrate (deploy|dev|resolve)|^db (push|seed|execute)/, migration],
      ],
      '--schema',
    ),
    after(/^db execute/, client({ file: '--file', valued: '--schema --url' })),
  ),
  'drizzle-kit': both(
    pushesToProduction(/^push/),
    framework([
      [/^push\S*.* --force/, someData],
      [/^(push|migrate|drop)/, migration],
    ]),
  ),
  convex: tool([[/^import .*--replace(-all)?( |$)/, destroy('the tables that the import replaces')]]),
  // The port is that of Elasticsearch and OpenSearch.
  curl: tool([[/:9200\/(?<name>_all|[^_/ ][^/ ]*)\/? (.* )?(-X|--request)=DELETE/, destroy('a search index')]], {
    valued: '-X --request -H -u',
    isDisposable: ({ operands }) => operands.some(isTestDatabase),
  }),
  supabase: both(
    framework(
      [
        [/^db reset/, everyTable],
        [/^stop.* --no-backup/, database],
        [/^(projects|branches) delete/, database],
        [/^migration down/, everyTable],
        [/^(db push|migration (up|repair)|seed)/, migration],
      ],
      '--workdir',
    ),
    after(/^db query/, client({ file: '-f --file', valued: '--db-url', codeFrom: 2 })),
  ),
  'rails rake': both(
    (invocation) => {
      // Rake takes variables among its arguments.
      const assigned = invocation.args.flatMap((arg) => (/^\w+=/.test(arg) ? [arg.split('=', 2)] : []));
      return framework([
        [
          /(^| )db:(drop|reset|purge|truncate_all|migrate:reset|schema:load|structure:load|seed:replant)\b|(^| )db:migrate .*VERSION=0( |$)/,
          everyTable,
        ],
        [/(^| )db:(migrate(?!:status)|seed|setup|prepare|rollback|create|fixtures:load)/, migration],
      ])({ ...invocation, variables: { ...invocation.variables, ...Object.fromEntries(assigned) } });
    },
    evaluates(/^(runner|r|console|c)\b/),
  ),
  'manage.py django-admin django': both(
    framework([
      [/ --(plan|check)( |$)/],
      [/^(flush|reset_db|reset_schema)\b/, everyTable],
      [/^migrate (?<name>\S+) zero(?!.* --fake)/, destroy('every table of an app')],
      [/^(migrate|loaddata)\b/, migration],
    ]),
    evaluates(/^shell/),
    after(/^dbshell/, client({ code: '-c -e' })),
  ),
  artisan: both(
    framework([
      [/ --pretend/],
      [/^(migrate:(fresh|refresh|reset)|db:wipe)\b/, everyTable],
      [/^(migrate(?!:status)|db:seed)/, migration],
    ]),
    evaluates(/^tinker/),
  ),
  'console doctrine': framework([
    [/^(doctrine|d):(database|d):(drop|d)\b|^(doctrine:schema|orm:schema-tool):drop.* (--force|-f)/, database],
    [/^doctrine:fixtures:load(?!.* --append)/, everyTable],
    [/^doctrine:(migrations:(migrate|execute)|fixtures:load|schema:update.* --force)/, migration],
  ]),
  mix: framework([
    [/(^| )ecto\.(drop|reset)\b|^ecto\.rollback.* --all/, database],
    [/(^| )ecto\.(migrate|setup|rollback|load)\b/, migration],
  ]),
  'knex sequelize sequelize-cli typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm payload medusa kysely ace':
    framework(
      [
        [
          /^(db:(drop|wipe|truncate|reset)|schema:(drop|fresh)|migrat(e|ion):(fresh|refresh|reset)|db:migrate:undo:all)\b|^migrate[: ]rollback.* --all/,
          everyTable,
        ],
        [/^(db:)?(migrat(e|ions?)|seed(er)?)[: ](make|create|generate|status|list|show|currentVersion|pending|check)/],
        [/^(db:)?(migrat(e|ions?)|seed(er)?|schema:(sync|update|load)|setup)\b/, migration],
      ],
      '--knexfile --cwd',
    ),
  alembic: framework([[/ --sql/], [/^downgrade base/, everyTable], [/^(up|down)grade/, migration]], '-c -n -x'),
  flask: framework(
    [
      [/^db downgrade base/, everyTable],
      [/^db (up|down)grade/, migration],
    ],
    '--app',
  ),
  'flyway liquibase': framework([
    [/(^| )(clean|drop-?[aA]ll)( |$)/, everyTable],
    [/(^| )(migrate|update|undo|rollback)( |$)/, migration],
  ]),
  'mvn mvnw gradle gradlew': framework([
    [/(flyway:clean|flywayClean|liquibase:dropAll)( |$)/, everyTable],
    [/(flyway:migrate|flywayMigrate|liquibase:update)( |$)/, migration],
  ]),
  'dotnet dotnet-ef': framework(
    [
      [/^(ef )?database (drop|update 0)( |$)/, database],
      [/^(ef )?database update/, migration],
    ],
    '-p -s -c --project --startup-project --context',
  ),
  'diesel sqlx sea-orm-cli cargo': framework(
    [
      [/^(sqlx )?(database|db) (reset|drop)|^migrate (fresh|refresh|reset)/, database],
      [/^(sqlx )?(migrat(e|ion) (run|redo|revert|up|down)|database setup)/, migration],
    ],
    '--database-url',
  ),
  'dbmate db-migrate node-pg-migrate migrate-mongo goose migrate atlas': framework(
    [
      [/(^| )(new|create|status|version)( |$)/],
      [/(^| )(drop|reset|db:drop|schema clean)( |$)|^down.* -all/, everyTable],
      [/(^| )(up|down|migrate|rollback|redo|apply)( |$)/, migration],
    ],
    '-path -database -source -dir -u',
  ),
  'wp drush': framework([[/^(db (reset|drop|clean)|site empty|sql[-:]drop|site[-:]install|si)( |$)/, everyTable]]),
  turso: both(tool([[/^db destroy (?<name>\S+)/, database]]), after(/^db shell/, client({ codeFrom: 3 }))),
  wrangler: after(/^d1 execute/, client({ code: '--command', file: '--file' })),
  bq: both(
    tool([[/^rm (?<name>\S+)/, destroy('a table or dataset')]]),
    after(/(^| )query (?!.*--dry_run)/, client({ codeFrom: 1 })),
  ),
  heroku: both(
    tool([[/^pg:(reset|backups:restore)/, everyTable]]),
    after(/^(pg:)?psql/, client({ code: '-c --command' })),
  ),
  'node tsx bun deno python python3 ruby php'({ args, input = '' }) {
    const code = argumentsOf(args, '-e --eval -p -c -r').values('-e --eval -p -c -r').join('\n') || input;
    // Code that edits a file may hold such calls as text, so it must also open a database.
    const connects =
      /\.connect\(|create_engine\(|new (PrismaClient|Pool|Client|Database\w*|MongoClient|PDO|Redis)\(|Redis\(|MongoClient\(|app_context\(|django\.setup\(|import .*\bengine\b/.test(
        code,
      );
    const edits = /write_text\(|writeFileSync\(|\.write\(|\.replace\(/.test(code);
    const inTest = /(connect|Database\w*|create_engine)\(\s*(['"][^'"]*(te?mp|test)|\w*te?mp)/i.test(code);
    return connects && !edits && !inTest ? codeFindings(code) : [];
  },
};
