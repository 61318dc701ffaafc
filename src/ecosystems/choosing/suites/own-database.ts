/** What shows that tests get another database than the person's. */
import type { SourceFiles } from '../source-files.ts';

const inMemory =
  /:memory:|sqlite(?:\+\w+)?:\/|Memory(?:Server|ReplSet)|jest-mongodb|mongomock|pymongo_inmemory|pg-mem|pglite/i;
/** A variable, a URL or a name that is for the tests' database alone. */
export const testVariable = /\b(?=[A-Z_]*TEST)(?=[A-Z_]*(?:DB|DATABASE|MONGO|POSTGRES|PG|MYSQL|DSN))[A-Z_]+\b/;
const namesTestDatabase = [
  testVariable,
  /\b(?:postgres|mysql|mariadb|mongodb)[\w+]*:\/\/\S*\/\w*test/i,
  /(?:database|db_?name|mongo|_db\b).{0,100}?[=:].{0,100}?["'`][\w${}./:]*(?:[-_.]test(?:ing)?|test[-_.]?(?:db|data)\w*)["'`.${]/i,
  /^ *(?:database|dbname): *\w+_test *$/m,
];
const applicationSettings = /(?:^|\/)(?:knexfile|config|settings|database|db|data-?source|config\/test)\.\w+$/;

/** A sign in a test speaks for that test alone. */
export const showsOwnDatabase = (test: string): boolean =>
  [inMemory, ...namesTestDatabase].some((sign) => sign.test(test));

/** `shared` are the texts that apply to all the tests: the runner's settings and variables, set-up files and helpers. */
export function ownDatabase(files: SourceFiles, tests: string[], shared: string[]): 'named' | 'in-memory' | undefined {
  const urlsIn = (name: string): string[] => files.code(name).match(/^\w*(?:DB|DATABASE|MONGO)\w*=.+/gm) ?? [];
  const settings = files.all.filter((path) => applicationSettings.test(path)).map((path) => files.code(path));
  const isNamed =
    urlsIn('.env.test').some((line) => !urlsIn('.env').includes(line)) ||
    tests.some((test) => files.has(testVariable, test)) ||
    [...shared, ...settings].some((text) => namesTestDatabase.some((pattern) => pattern.test(text)));
  if (isNamed) return 'named';
  return shared.some((text) => inMemory.test(text)) ? 'in-memory' : undefined;
}
