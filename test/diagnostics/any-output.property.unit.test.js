import fc from 'fast-check';
import { expect, it } from 'vitest';
import { cleanOutput } from '../../src/diagnostics/clean.ts';
import { parseOutput } from '../../src/diagnostics/parse.ts';
import { trimLog } from '../../src/diagnostics/trim.ts';
import { fixtureNames, rawOutput } from './tool-output.js';

const settings = { numRuns: Number(process.env.FUZZ_RUNS ?? 300), seed: Number(process.env.FUZZ_SEED ?? 20) };

const pieceOfRealOutput = fc
  .tuple(fc.constantFrom(...fixtureNames.map(rawOutput)), fc.nat(), fc.nat(1500))
  .map(([text, start, length]) => text.slice(start % text.length).slice(0, length));
const awkward = fc.constantFrom('\n', '\r', '\x1b', '\x1b[', '\x1b]', '\ud83d', '\ude00', '😀'.repeat(300), '%', '\0');
const anyOutput = fc
  .array(fc.oneof(pieceOfRealOutput, awkward, fc.string({ unit: 'binary' })), { maxLength: 25, size: 'max' })
  .map((pieces) => pieces.join(''));

it('cleans any output into well-formed text without control characters', () => {
  const property = fc.property(anyOutput, (raw) => {
    const clean = cleanOutput(raw);
    expect(clean.isWellFormed()).toBe(true);
    expect(clean).not.toMatch(/[\x00-\x08\x0b-\x1f\x7f-\x9f]/);
    expect(clean.length).toBeLessThanOrEqual(raw.length);
  });
  fc.assert(property, settings);
});

it('trims any output to its limit, and accounts for every line', () => {
  const property = fc.property(anyOutput.map(cleanOutput), fc.nat(3000), (clean, limit) => {
    const { text, omittedLines } = trimLog(clean, limit);
    expect(text.length).toBeLessThanOrEqual(limit);
    expect(text.isWellFormed()).toBe(true);
    if (limit < 100) return;
    const kept = text.split('\n').filter((line) => !/^\[… \d+ lines? left out\]$/.test(line));
    expect(kept.length + omittedLines).toBe(clean.split('\n').length);
  });
  fc.assert(property, settings);
});

it('parses any output into one-line messages', () => {
  const property = fc.property(anyOutput.map(cleanOutput), (clean) => {
    for (const { message, line = 0, column = 0 } of parseOutput(clean).diagnostics) {
      expect(message).not.toContain('\n');
      expect(message.isWellFormed()).toBe(true);
      expect(Math.min(line, column)).toBeGreaterThanOrEqual(0);
    }
  });
  fc.assert(property, settings);
});
