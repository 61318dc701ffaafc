/** Laravel's and Doctrine's tests empty the database that they are given, and Laravel's write to its other servers. */
import type { CiCommand } from '../ci-commands.ts';
import type { ProjectFiles } from '../project-files.ts';
import { valueIn } from '../test-environment.ts';
import { elementsAt, readXml } from '../xml-manifest.ts';

/** In the order in which PHPUnit looks for them. */
export const phpunitFiles = ['phpunit.xml', 'phpunit.dist.xml', 'phpunit.xml.dist'];

/** The variables with a database's address, which wins over its name. Laravel has had two, and a project may add its own. */
function urlVariables(files: ProjectFiles): string[] {
  const own = files.read('config/database.php').match(/(?<=["']url["'] *=> *env\(["'])\w+/g) ?? [];
  return [...new Set(['DB_URL', 'DATABASE_URL', ...own.filter((name) => !/REDIS|VALKEY/.test(name))])];
}

/** What a file of PHPUnit's settings gives the tests. The shell cannot override one that `isForced`. */
function variablesIn(files: ProjectFiles, settings?: string): Map<string, { value?: string; isForced: boolean }> {
  const text = settings ? readXml(files, settings) : undefined;
  const of = (tag: string) =>
    (text ? elementsAt(text, `php/${tag}`) : []).map(
      ({ attributes: { name = '', value, force } }) =>
        [name, { value, isForced: tag === 'server' || force === 'true' }] as const,
    );
  return new Map([...of('env'), ...of('server')]);
}

/** .env.testing takes the place of .env. */
const valueForTests = (files: ProjectFiles, settings: string | undefined, name: string): string | undefined =>
  variablesIn(files, settings).get(name)?.value ??
  valueIn(files.read(files.find('.env.testing', '.env') ?? '.env.example'), name);

/** The variables that choose Laravel's drivers, each with one that needs no server. */
const localDrivers = {
  SCOUT_DRIVER: 'collection',
  QUEUE_CONNECTION: 'sync',
  QUEUE_DRIVER: 'sync',
  CACHE_STORE: 'array',
  CACHE_DRIVER: 'array',
  SESSION_DRIVER: 'array',
  MAIL_MAILER: 'array',
  MAIL_DRIVER: 'array',
  BROADCAST_CONNECTION: 'log',
  BROADCAST_DRIVER: 'log',
  FILESYSTEM_DISK: 'local',
  FILESYSTEM_DRIVER: 'local',
};
const isLocal = (driver: string): boolean =>
  /^(?:|null|array|sync|deferred|log|file|cookie|local|public|database|collection|apc|octane|fake|test\w*)$/.test(
    driver,
  );

/** What CI sets, by itself or through a file that it copies over the project's own. */
function valueInCi(files: ProjectFiles, name: string): string | undefined {
  const code = files.automation().replace(/^\s*#.*/gm, '');
  const copies = [
    ...code.matchAll(/\b(?:cp|mv|copy)[ (]+(?:-\w+ )*["']?([\w./-]+)["', ]+(?:[\w./-]*\/)?\.env(\.testing)?(?![\w.])/g),
  ];
  const [, copied] = copies.find(([, , forTests]) => forTests) ?? copies[0] ?? [];
  const set = new RegExp(`\\b${name}(?:: +|=)["']?(\\w+)`).exec(code)?.[1];
  return set ?? (copied && valueIn(files.read(copied), name));
}

/** Stand-ins for the drivers that would reach a server: CI's, where it does without one. */
export function replacedDrivers(files: ProjectFiles, settings?: string): Record<string, string> {
  const entries = Object.entries(localDrivers).flatMap(([name, usual]) => {
    // Without a value, Scout may turn to Algolia.
    const unset = name === 'SCOUT_DRIVER' && files.read('composer.json').includes('"laravel/scout"') ? 'algolia' : '';
    const driver = valueForTests(files, settings, name) ?? unset;
    if (isLocal(driver)) return [];
    const inCi = valueInCi(files, name);
    return [[name, inCi && isLocal(inCi) ? inCi : usual]];
  });
  return Object.fromEntries(entries);
}

function usesSqlite(files: ProjectFiles, settings?: string): boolean {
  const [connection = '', database = ''] = ['DB_CONNECTION', 'DB_DATABASE'].map((name) =>
    valueForTests(files, settings, name),
  );
  const declared = new RegExp(`["']${connection.replace(/\W/g, '.')}["'] *=> *\\[\\s*["']driver["'] *=> *["']sqlite`);
  return /sqlite|:memory:/.test(`${connection} ${database}`) || declared.test(files.read('config/database.php'));
}

/** Whether the tests of a Laravel or Symfony application are told to use SQLite, and so need no database server. */
export function testsUseSqlite(files: ProjectFiles): boolean {
  if (files.find('artisan')) return usesSqlite(files, files.find(...phpunitFiles));
  const forTests = /^when@test:.*\n(?:(?:[ #].*)?\n)*/m.exec(files.read('config/packages/doctrine.yaml'))?.[0];
  const others = files.read('config/packages/test/doctrine.yaml', '.env.test', ...phpunitFiles);
  return /^[^#\n]*(?:url|driver)\b.*sqlite/im.test(`${forTests}\n${others}`);
}

/** The shell's variables and a cached config both win over the test settings, so the check runs without either. */
export const laravelVariables = (files: ProjectFiles): Record<string, string | undefined> => ({
  DB_CONNECTION: undefined,
  DB_DATABASE: undefined,
  ...Object.fromEntries(urlVariables(files).map((name) => [name, undefined])),
  APP_ENV: 'testing',
  APP_CONFIG_CACHE: 'bootstrap/cache/none.php',
});

/** Why the tests may not have a database of their own, if that is so. `runs` are CI's runs of them. */
export function sharedDatabaseReason(
  files: ProjectFiles,
  packages: string[],
  settings = files.find(...phpunitFiles),
  runs: CiCommand[] = [],
): string | undefined {
  const given = variablesIn(files, settings);
  const inSettings = (name: string): string | undefined => given.get(name)?.value;
  const isAlwaysOnServer = runs.length > 0 && runs.every(({ hasDatabase }) => hasDatabase);

  if (files.find('artisan')) {
    const env = files.read(files.find('.env.testing') ?? '.env');
    const url = urlVariables(files).find(
      (name) =>
        valueIn(env, name) &&
        valueIn(env, name) === valueIn(files.read('.env'), name) &&
        inSettings(name) === undefined,
    );
    if (url) return `${url} in .env applies to them too, and they may empty that database`;
    const usual = (name: string): string | undefined => valueIn(files.read(files.find('.env') ?? '.env.example'), name);
    const differs = (name: string): boolean =>
      (inSettings(name) ?? valueIn(files.read('.env.testing'), name) ?? usual(name)) !== usual(name);
    const isOwn =
      differs('DB_DATABASE') || (differs('DB_CONNECTION') && /test/.test(inSettings('DB_CONNECTION') ?? ''));
    if (!isOwn)
      return `they may empty the database of .env. Set DB_DATABASE for them in ${settings ?? 'phpunit.xml'} or .env.testing`;
    if (isAlwaysOnServer && !usesSqlite(files, settings)) return onServerOfCi;
    const forced = Object.keys(replacedDrivers(files, settings)).find((name) => given.get(name)?.isForced);
    return forced && `${settings} sets ${forced} to ${inSettings(forced)}, so they may write to your server`;
  }

  if (!packages.includes('doctrine/doctrine-bundle') || !files.find('config/packages')) return undefined;
  const doctrine = files.read('config/packages/doctrine.yaml', 'config/packages/test/doctrine.yaml');
  const usual = valueIn(files.read('.env.local', '.env'), 'DATABASE_URL') ?? '';
  const forTests = addressForTests(files, settings) ?? usual;
  // The suffix has no effect on the path of a SQLite file.
  const hasSuffix = /^\s*dbname_suffix:/m.test(doctrine) && !usual.startsWith('sqlite');
  const isOwn = forTests !== usual || hasSuffix || usual.includes('%kernel.environment%');
  if (!isOwn) return 'they may empty the database of .env. Set DATABASE_URL for them in .env.test';
  if (testsUseSqlite(files) || forTests.startsWith('sqlite') || !startsKernel(files)) return undefined;
  if (isAlwaysOnServer) return onServerOfCi;
  // A name without a dot is that of another container.
  const [, host] = /^\w+:\/\/(?:.*@)?(?!localhost\b)([\w-]+)[:/]/.exec(forTests) ?? [];
  return host && `their database is on ${host}, a server that only the project's containers can reach`;
}

const onServerOfCi = 'CI starts a database server for them, and here they would empty a database on yours';

/** Symfony's tests get to Doctrine through the application. */
const startsKernel = (files: ProjectFiles): boolean =>
  files
    .paths()
    .some((path) => /^tests\/.*\.php$/.test(path) && /\b(?:Kernel|Web|Api|Panther)TestCase\b/.test(files.read(path)));

/** The address that Symfony's settings have for the tests alone. One that the shell exports would win over it. */
export const addressForTests = (files: ProjectFiles, settings = files.find(...phpunitFiles)): string | undefined =>
  variablesIn(files, settings).get('DATABASE_URL')?.value ??
  valueIn(files.read('.env.test.local', '.env.test'), 'DATABASE_URL');
