import { generateKeyPairSync } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { findSecrets, maskSecrets, secretValues } from '../../src/secrets/index.ts';
import { checkout, fixture } from '../support/scratch.js';
import { githubToken, noise, tokens } from './made-up.js';

const kinds = (text) => findSecrets(text).map(({ kind }) => kind);
const pem = generateKeyPairSync('ec', { namedCurve: 'P-384' }).privateKey.export({ type: 'pkcs8', format: 'pem' });
const pemLines = pem.trim().split('\n');

describe('what stops a prompt', () => {
  test.each(tokens)('%s', (kind, make) => {
    const secret = make();
    expect(findSecrets(`one\r\ntwo "${secret}", three`)).toEqual([
      { kind, line: 2, start: 10, end: 10 + secret.length },
    ]);
  });

  test.each([
    ['AWS secret key', `aws_secret_access_key = ${noise(19)}/${noise(20)}`],
    ['Azure access key', `AccountName=shop;AccountKey=${noise(86)}==;EndpointSuffix=core.windows.net`],
    ['API key', `export DD_API_KEY=${noise(32, 'hex')}`],
    ['secret value', `{"client_secret": "${noise(40)}"}`],
    ['authorization token', `curl -H "Authorization: Bearer ${noise(48)}" https://example.com`],
    ['password in a URL', `postgres://shop:${'Tr0ub'}4dor@db.example.com:5432/shop`],
    ['password in a URL', `redis://:${noise(16)}@localhost:6379`],
    ['password in a URL', `mongodb+srv://shop:${'p@ss'}w0rd9@cluster.example.net/db`],
    ['GitHub token', `https://x-access-token:${githubToken()}@github.com/a/b`],
    ['GitHub token', `GITHUB_TOKEN=${githubToken()}`],
    ['GitHub token', `{"log":"first\\n${githubToken()}"}`],
  ])('%s, known by its surroundings (%#)', (kind, text) => {
    expect(kinds(text)).toEqual([kind]);
  });

  test.each([
    ['as a file', pem],
    ['with CRLF', pem.replaceAll('\n', '\r\n')],
    ['in JSON', JSON.stringify({ private_key: pem })],
    ['on one line', pemLines.join(' ')],
    ['indented in YAML', `key: |\n${pemLines.map((line) => `    ${line}`).join('\n')}`],
    ['in a diff', pemLines.map((line) => `-${line}`).join('\n')],
    ['as joined strings', pemLines.map((line) => `"${line}\\n"`).join(' +\n')],
    ['with line numbers', pemLines.map((line, index) => `  ${index + 8} | ${line}`).join('\n')],
    ['encrypted', pem.replace('\n', `\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,${noise(32, 'hex')}\n\n`)],
    ['cut short', pemLines.slice(0, 3).join('\n')],
  ])('a private key %s', (_, text) => {
    expect(kinds(text)).toEqual(['private key']);
    const masked = maskSecrets(text);
    for (const line of pemLines.slice(1, -1)) expect(masked).not.toContain(line.slice(0, 20));
  });
});

describe('what passes', () => {
  test.each([
    `AK${'IA'}IOSFODNN7EXAMPLE`,
    `ghp_${'x'.repeat(36)}`,
    `sk-ant-api03-${'0'.repeat(90)}`,
    'OPENAI_API_KEY=sk-proj-your-key-goes-here-and-nowhere-else',
    'API_KEY=<your key>',
    'API_KEY=${SOME_LONG_VARIABLE_NAME_FOR_THE_KEY}',
    'token: ${{ secrets.GITHUB_TOKEN }}',
    'Authorization: Bearer $ACCESS_TOKEN',
    'postgres://user:password@localhost:5432/app',
    'postgres://postgres:postgres@db/app',
    "new URL('https://abc:xyz@example.com')",
    'mysql://app:hunter2@127.0.0.1/app',
    'https://user:${PASSWORD}@example.com',
    'https://user:****@example.com',
    'amqp://USER:YOUR_PASSWORD@mq.example.com',
    'ssh://git@github.com:22/a/b and git@github.com:a/b.git',
    'http://localhost:3000/@vite/client and http://localhost:3000,me@example.com',
    `revert ${noise(40, 'hex')}, the token: ${noise(40, 'hex', 1)}`,
    'request_token=3f2b8c1e-7a94-4d05-b6e3-91c0d2f4a857',
    `"integrity": "sha512-${noise(86)}=="`,
    `nextPageToken: "${noise(44)}"`,
    'the task-management-dashboard-with-a-very-long-name and sk-learn',
    'const accessToken = await fetchAccessTokenForCurrentUser2();',
    'secret: my-app-production-database-credentials-v2',
    `text.startsWith('${pemLines[0]}')`,
    `${pemLines[0]}\n...\n${pemLines.at(-1)}`,
    pem.replaceAll('PRIVATE', 'PUBLIC'),
  ])('%s', (text) => {
    expect(findSecrets(text)).toEqual([]);
  });

  test('a real lockfile', () => {
    const lockfile = fs.readFileSync(path.join(checkout, 'package-lock.json'), 'utf8');
    expect(maskSecrets(lockfile)).toBe(lockfile);
  });
});

describe('keys that are meant to be public', () => {
  const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const webToken = (claims) =>
    `${part({ alg: 'HS256', typ: 'JWT' })}.${part({ iss: 'supabase', ...claims })}.${noise(43)}`;
  const googleKey = (seed) => `AI${'za'}${noise(35, 'mixed', seed)}`;
  const firebase = `const config = {\n  apiKey: "${googleKey()}",\n  authDomain: "shop.firebaseapp.com",\n};`;

  test.each([
    `NEXT_PUBLIC_SUPABASE_ANON_KEY=${webToken({ role: 'anon' })}`,
    `curl -H "apikey: ${webToken({ role: 'anon' })}" -H "Authorization: Bearer ${webToken({ role: 'anon' })}"`,
    `apikey: sb_publishable_${noise(31)}`,
    `STRIPE_API_KEY=pk_live_${noise(40)}`,
    `VITE_FIREBASE_API_KEY="${googleKey()}"`,
    firebase,
    `POST https://identitytoolkit.googleapis.com/v1/accounts:signUp?key=${googleKey()} 400`,
    JSON.stringify({ messagingSenderId: '1234', apiKey: googleKey() }),
  ])('pass (%#)', (text) => {
    expect(findSecrets(text)).toEqual([]);
  });

  test.each([
    `NEXT_PUBLIC_SUPABASE_ANON_KEY=${webToken({ role: 'service_role' })}`,
    webToken({ role: 'authenticated', sub: 'ann' }),
    webToken({ role: 'anon', sub: 'ann' }),
    `apikey: sb_secret${'_'}${noise(31)}`,
    `https://generativelanguage.googleapis.com/v1/models?key=${googleKey(1)}`,
    `${firebase}\nGEMINI_API_KEY=${googleKey(1)}`,
    `${firebase}\nnew GoogleGenAI({ apiKey: "${googleKey(1)}" })`,
  ])('do not hide a secret that looks like one (%#)', (text) => {
    expect(findSecrets(text)).toHaveLength(1);
  });
});

describe('masking', () => {
  test.each([
    ['DB_PASSWORD=hunter2 npm test', 'DB_PASSWORD=[masked] npm test'],
    ['export SECRET_KEY="open sesame"', 'export SECRET_KEY="[masked]"'],
    ['PGPASSWORD=pa(ss,w0rd psql', 'PGPASSWORD=[masked] psql'],
    ['mysql --password=letmein -h db', 'mysql --password=[masked] -h db'],
    ['  password: hunter22', '  password: [masked]'],
    ['{"password":"letmein"}', '{"password":"[masked]"}'],
    ['Authorization: Basic dXNlcjpwYXNz', 'Authorization: Basic [masked]'],
    ['mysql://app:hunter2@127.0.0.1/app', 'mysql://app:[masked]@127.0.0.1/app'],
    [`GET /v1?access_token=${noise(18)}&page=2`, 'GET /v1?access_token=[masked]&page=2'],
  ])('hides the value in %s', (text, masked) => {
    expect(maskSecrets(text)).toBe(masked);
  });

  test.each([
    'const token = getToken()',
    'const password = form.password;',
    'login(user, password=password, token=self.token)',
    'interface Login { password: string; secret: Uint8Array; apiKey?: string }',
    "SyntaxError: Unexpected token: 'export'",
    'src/auth/token.ts:12:5 - error TS2322',
    'src/secret:12:5: error',
    "Type '{ token: number; }' is not assignable to type 'Credentials'.",
    'if (token === "identifier") return',
    'TOKEN=$(gh auth token)',
    'MAX_TOKEN=4096',
    '--- PASS: TestLogin (0.00s)',
    'the bearer of bad news',
    'let password: Base64String = input;',
  ])('leaves %s alone', (text) => {
    expect(maskSecrets(text)).toBe(text);
  });

  test.each(
    fs.readdirSync(path.join(checkout, 'test/fixtures/tool-output')).filter((name) => name.endsWith('.after.txt')),
  )('leaves %s alone', (name) => {
    const output = fixture(`tool-output/${name}`);
    expect(maskSecrets(output)).toBe(output);
  });

  test('hides known values, also where they overlap or span lines', () => {
    expect(maskSecrets('a abcdef b one\ntwo c', ['abcd', 'cdef', 'one\ntwo', ''])).toBe(
      'a [masked] b [masked]\n[masked] c',
    );
  });

  test('takes from the environment only values that are safe to hide everywhere', () => {
    const env = {
      DEPLOY_TOKEN: 'a1b2c3d4e5',
      DATABASE_URL: `postgres://shop:${noise(14)}@db.example.com/shop`,
      ANYTHING: githubToken(),
      DB_PASSWORD: 'postgres',
      USE_TOKEN: 'true',
      GOOGLE_APPLICATION_CREDENTIALS: '/home/dev/key-1.json',
      SSH_AUTH_SOCK: '/tmp/agent.1234',
      NEXT_PUBLIC_API_KEY: 'a1b2c3d4e5f6',
      PWD: '/home/dev/app2',
      UNSET_TOKEN: undefined,
    };
    expect(secretValues(env)).toEqual(['a1b2c3d4e5', noise(14), githubToken()]);
  });
});

// A scan that is not linear would not end on these.
test.each([
  'a',
  'sk-',
  'eyJ',
  '://a:',
  'token=',
  'token="',
  'Bearer ',
  '1',
  ' ',
  `${pemLines[0]}\n`,
  `${pemLines[1]}\n`,
])('finds a secret behind a megabyte of %j', (filler) => {
  const text = `${pemLines[0]} @ ${filler.repeat(1_000_000 / filler.length)}\n. ${githubToken()}`;
  expect(kinds(text).at(-1)).toBe('GitHub token');
});
