import { expect, test } from 'vitest';
import { buildConstants } from '../../scripts/build-constants.mjs';
import { scratch } from '../support/scratch.js';

const files = { 'package.json': { version: '1.0.0' }, 'package-lock.json': '{}', 'src/a/b.ts': 'b', 'README.md': '' };
const digestWith = (changes) =>
  buildConstants(scratch({ git: false, files: { ...files, ...changes } }).root).TURNGATE_BUILD;

test.each(['src/a/b.ts', 'src/new.ts', 'package-lock.json'])("the build's digest changes with %s", (file) => {
  expect(digestWith({ [file]: 'other' })).not.toBe(digestWith({}));
});

test("the build's digest depends on neither the folder nor the docs", () => {
  expect(digestWith({ 'README.md': 'other' })).toBe(digestWith({}));
});
