/** Laravel's and Doctrine's tests empty the database that they are given. */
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

/** The shell's variables and a cached config both win over the test settings, so the check runs without either. */
export const laravelVariables = (files: ProjectFiles): Record<string, string | undefined> => ({
  DB_CONNECTION: undefined,
  DB_DATABASE: undefined,
  ...Object.fromEntries(urlVariables(files).map((name) => [name, undefined])),
  APP_ENV: 'testing',
  APP_CONFIG_CACHE: 'bootstrap/cache/none.php',
});

/** Why the tests may not have a database of their own, if that is so. */
export function sharedDatabaseReason(files: ProjectFiles, packages: string[]): string | undefined {
  const settings = files.find(...phpunitFiles);
  const entries = settings ? elementsAt(readXml(files, settings), 'php/*') : [];
  const inSettings = (name: string): string | undefined =>
    entries.find(({ attributes }) => attributes.name === name)?.attributes.value;

  if (files.find('artisan')) {
    // .env.testing takes the place of .env.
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
    return isOwn
      ? undefined
      : 'they may empty the database of .env. Set DB_DATABASE for them in phpunit.xml or .env.testing';
  }

  if (!packages.includes('doctrine/doctrine-bundle') || !files.find('config/packages')) return undefined;
  const doctrine = files.read('config/packages/doctrine.yaml', 'config/packages/test/doctrine.yaml');
  const usual = valueIn(files.read('.env.local', '.env'), 'DATABASE_URL') ?? '';
  const forTests =
    inSettings('DATABASE_URL') ?? valueIn(files.read('.env.test.local', '.env.test'), 'DATABASE_URL') ?? usual;
  // The suffix has no effect on the path of a SQLite file.
  const hasSuffix = /^\s*dbname_suffix:/m.test(doctrine) && !usual.startsWith('sqlite');
  const isOwn = forTests !== usual || hasSuffix || usual.includes('%kernel.environment%');
  return isOwn ? undefined : 'they may empty the database of .env. Set DATABASE_URL for them in .env.test';
}
