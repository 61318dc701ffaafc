import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findSecrets, maskSecrets } from '../../src/secrets/index.ts';
import { tokens } from './made-up.js';

const options = { numRuns: Number(process.env.FUZZ_RUNS ?? 300), seed: Number(process.env.FUZZ_SEED ?? 6) };
const pieces = [
  '\n',
  '\r\n',
  ' ',
  '"',
  '=',
  ': ',
  'PASSWORD',
  'token',
  'Bearer ',
  '://a:',
  '@h.io',
  '-----BEGIN PRIVATE KEY-----',
];
const noiseText = fc
  .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary' }), fc.base64String()))
  .map((all) => all.join(''));

test('a secret is found on its line and hidden, whatever surrounds it', () => {
  const property = fc.property(noiseText, fc.constantFrom(...tokens), noiseText, (before, [, make], after) => {
    const secret = make();
    const text = `${before}\n. ${secret} ${after}`;
    const start = before.length + 3;
    const line = before.split('\n').length + 1;
    expect(findSecrets(text)).toContainEqual(expect.objectContaining({ start, line }));
    expect(maskSecrets(text)).not.toContain(secret.slice(-12));
  });
  fc.assert(property, options);
});

test('masking keeps every line and leaves nothing to find', () => {
  const property = fc.property(noiseText, (text) => {
    const masked = maskSecrets(text);
    expect(masked.split('\n')).toHaveLength(text.split('\n').length);
    expect(findSecrets(masked)).toEqual([]);
  });
  fc.assert(property, options);
});
