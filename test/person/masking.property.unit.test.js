import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scrubText } from '../../src/audit/scrub.ts';
import { maskSecrets } from '../../src/secrets/index.ts';

const options = { numRuns: Number(process.env.FUZZ_RUNS ?? 300), seed: Number(process.env.FUZZ_SEED ?? 7) };
const base62 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
const random = (alphabet, length) =>
  fc.noBias(fc.string({ unit: fc.constantFrom(...alphabet), minLength: length, maxLength: length }));
const after = (prefix, rest, suffix = '') => rest.map((text) => prefix + text + suffix);

const secret = fc.oneof(
  after('ghp_', random(base62, 36)),
  after('AKIA', random(base62.slice(0, 26), 16)),
  after('glpat-', random(`${base62}_-`, 20)),
  after('whsec_', random(`${base62}+/`, 32)),
  after('ABSK', random(`${base62}+/`, 100)),
  after('pul-', random('0123456789abcdef', 40)),
  after('postgres://app:', random(base62, 9), '@db'),
  after('DB_PASSWORD=', random(base62, 6)),
  after('"api_key": "', random(base62, 14), '"'),
  after('--token ', random(base62, 14)),
  after('Authorization: Basic ', random(base62, 12)),
);

test('the quick test before the detector lets nothing by that the detector would mask', async () => {
  const around = fc.constantFrom('', 'src/', 'run ', '(', '\n');
  const holds = fc.asyncProperty(around, secret, async (lead, value) => {
    const text = lead + value;
    expect(await scrubText(text, 'tool')).toBe(maskSecrets(text));
  });
  await fc.assert(holds, options);
});

test.each(['ada@example.org', 'a.b+c@mail.example.co.uk', 'jürgen@bücher.example', '12345@163.com', 'ADA@EXAMPLE.ORG'])(
  '%s is an address',
  async (address) => expect(await scrubText(`to/${address}/x`, 'tool')).toBe('to/[address]/x'),
);

test.each(['logo@2x.png', 'node_modules/@types/node/fs.d.ts', '.pnpm/vite@5.4.1/index.js', 'npm i vite@latest'])(
  '%s is not',
  async (text) => expect(await scrubText(text, 'tool')).toBe(text),
);
