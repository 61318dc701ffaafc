import { describe, expect, it } from 'vitest';
import { ci, runsOf, withScripts, workflow } from './detect.js';

const vitest = (files, dependencies) =>
  withScripts(
    { test: 'vitest run' },
    { 'src/plain.test.ts': "import './plain';", 'src/plain.ts': '', ...files },
    { dependencies },
  );
const testsOf = async (files) => (await runsOf(files)).runs.filter((run) => /test/.test(run));
const beside = (image, ...steps) => ({ services: { server: { image } }, steps });
const withoutA = ['vitest run --exclude src/a.test.ts'];

describe('a test is left out', () => {
  const store = { 'src/a.test.ts': "new Store('redis://localhost');" };
  it.each([
    ['an init script', ci('sudo /etc/init.d/redis start', 'npm test')],
    ['a step that cannot be followed', ci('sudo systemctl start redis', 'npm test -- $SHARD')],
    ['one of two jobs', workflow({ bare: ['npm test'], full: beside('redis', 'npm test') })],
  ])('if its server is started in %s', async (_, files) => {
    expect(await testsOf(vitest({ ...store, ...files }, { ioredis: '5' }))).toEqual(withoutA);
  });

  it.each([
    'const browser = await launch();',
    "await new S3Client({}).send(new GetObjectCommand({ Bucket: 'b' }));",
    "import { notify } from './mail';\nnotify();",
  ])('for %s', async (code) => {
    const mail = 'export function notify() { transport.sendMail({}); }';
    expect(await testsOf(vitest({ 'src/a.test.ts': code, 'src/mail.ts': mail }))).toEqual(withoutA);
  });

  it('if CI runs it only inside the running application', async () => {
    const { runs, notes } = await runsOf({
      'requirements.txt': 'pytest',
      'tests/test_a.py': '',
      ...ci('docker compose exec api pytest'),
    });
    expect(runs.join()).not.toContain('pytest');
    expect(notes).toContain('only inside a container');
  });

  it('by the -short that CI gives', async () => {
    const files = {
      'go.mod': 'module a.b/c\ngo 1.22',
      'a_test.go': 'if testing.Short() {}',
      Makefile: 'test:\n\tgo test ./...\n',
    };
    const step = 'if [ -n "$TOKEN" ]; then\n  go test ./...\nelse\n  go test -short ./...\nfi';
    expect(await testsOf({ ...files, ...ci({ run: step, env: { TOKEN: `$\{{ secrets.IT }}` } }) })).toEqual([
      expect.stringContaining(' -short'),
    ]);
  });
});

describe('a test stays beside the database of CI', () => {
  const program = { 'src/db.ts': "import pg from 'pg';", 'src/users.ts': "import './db';" };
  it.each([
    ["import './users';\nvi.mock('./db');", ['npm run test']],
    ["import './users';\nvi.mock('pg'); // db", ['npm run test']],
    ["import './db';\nvi.mock('./plain');", withoutA],
  ])('only if it replaces the way there: %s', async (code, expected) => {
    const files = {
      ...program,
      'src/a.test.ts': code,
      'src/b.test.ts': "import './db';\nvi.mock('./db');",
      ...workflow({ main: beside('postgres', 'npm test') }),
    };
    expect(await testsOf(vitest(files, { pg: '8' }))).toEqual(expected);
  });

  it('if CI migrates the database only afterwards', async () => {
    const files = workflow({ main: beside('postgres', 'npm test', 'npx prisma migrate deploy') });
    expect(await testsOf(vitest(files, { pg: '8' }))).toEqual(['npm run test']);
  });
});
