import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskSecrets } from '../../src/secrets/index.ts';
import { mayHoldSecret } from '../../src/secrets/quick-filter.ts';
import { fuzzing } from '../support/fuzz.js';
import { noise, tokens } from './made-up.js';

const join = (...parts) => fc.tuple(...parts).map((texts) => texts.join(''));
const value = fc.oneof(
  fc.nat().map((seed) => noise(14, 'mixed', seed)),
  fc.stringMatching(/^[\w.+/-]{4,30}$/),
);
const names = [
  'DB_PASSWORD',
  '--token',
  '--api-key',
  'secret_key_base',
  'x_pwd',
  'x.auth',
  '"credentials"',
  'passphrase',
  'Bearer',
];
const signs = ['=', ' ', ' -', ': ', ' := ', ' => "', '\\": \\"'];
const keyBody = fc.constantFrom(noise(64), 'abcdefghijklmnop=qrstuvwxyz=abcdefghijkl');
/** A token whose body, from `start` on, has only small letters and a separator now and then. */
const flattened = (token, start, separator) =>
  token.slice(0, start) +
  token
    .slice(start)
    .toLowerCase()
    .replace(/\d/g, (digit) => 'abcdefghij'[digit])
    .replace(/([a-z]{9})[a-z]/g, separator ? `$1${separator}` : '$&');

const candidate = fc.oneof(
  fc.tuple(fc.constantFrom(...tokens), fc.nat()).map(([[, make], seed]) => make(seed)),
  join(fc.constantFrom('ghp_', 'npm_', 'glpat-', 'hvs.'), fc.stringMatching(/^[a-z]{36}$|^[a-z_-]{36}$/)),
  join(fc.constantFrom(...names), fc.constantFrom(...signs), value),
  join(fc.constantFrom('Authorization: Basic ', 'authorization="token '), value),
  join(fc.constant('redis://app:'), value, fc.constant('@db')),
  join(fc.constantFrom('-----BEGIN PRIVATE KEY-----\n', 'Private-Lines: 1\n'), keyBody),
);

test('whatever the detector would mask gets past the quick filter', () => {
  const settings = fuzzing(2000);
  let masked = 0;
  const holds = fc.property(fc.constantFrom('', 'run ', '(', '\n'), candidate, (lead, text) => {
    if (maskSecrets(lead + text) === lead + text) return;
    masked++;
    expect(mayHoldSecret(lead + text)).toBe(true);
  });
  fc.assert(holds, settings);
  expect(masked).toBeGreaterThan(settings.numRuns / 2);
});

test.each(['mcp__github__create_pull_request', 'git commit --no-verify', 'node --experimental-vm-modules'])(
  '%s does not load the detector',
  (text) => expect(mayHoldSecret(text)).toBe(false),
);

test('a token that reads like a name is masked, and gets past the quick filter', () => {
  const masked = tokens
    .flatMap(([, make]) =>
      [3, 4, 5, 6, 7, 8, 10, 11, 14].flatMap((start) =>
        ['', '-', '_', '/'].map((mark) => flattened(make(1), start, mark)),
      ),
    )
    .filter((text) => maskSecrets(text) !== text);
  expect(masked.filter((text) => /^glpat-[a-z-]+$/.test(text) && !/[a-z]{20}/.test(text))).not.toEqual([]);
  expect(masked.filter((text) => !mayHoldSecret(text))).toEqual([]);
});
