import { describe, expect, it } from 'vitest';
import { cleanOutput } from '../../src/diagnostics/clean.ts';
import { trimLog } from '../../src/diagnostics/trim.ts';

const numbered = (count, line) => Array.from({ length: count }, (_, index) => line(index));
const chatter = (count) => numbered(count, (index) => `built module ${index}`);

describe('output meant for a terminal', () => {
  it.each([
    ['npm on a setting for pnpm', 'npm warn Unknown env config "verify-deps-before-run".\na', 'a'],
    ['colours', '\x1b[1;38;2;225;80;80mred\x1b(B\x1b[m', 'red'],
    ['links and titles', '\x1b]0;title\x07\x1b]8;;file:///a\x1b\\a.ts\x1b]8;;\x1b\\', 'a.ts'],
    ['a title that never ends', '\x1b]0;title\nerror: kept', 'error: kept'],
    ['redraws', '10%\r50%\rdone\r\nnext\r\n', 'done\nnext'],
    ['redraws by cursor', 'working\x1b[2K\x1b[1Gdone', 'done'],
    ['spinners and bars', '⠋ Building\n[=====>      ] 3/9\n ██████░░ 70%\nProgress: resolved 4\nend', 'end'],
    ['a spinner that reports a failure', '⠋ Build failed', '⠋ Build failed'],
    ['control bytes', 'a\x00\x07\x08\x7f\u202eb\tc', 'ab\tc'],
    ['half characters', '\ud83d😀\ude00', '😀'],
    ['runs of empty lines', '\n\na\n\n \n\nb\n', 'a\n\nb'],
  ])('%s', (_name, raw, clean) => {
    expect(cleanOutput(raw)).toBe(clean);
  });
});

describe('a log that is too long', () => {
  it('stays whole when it fits', () => {
    expect(trimLog('a\nb', 3)).toEqual({ text: 'a\nb', omittedLines: 0 });
  });

  it('keeps an error in the middle with its context, and the end, and counts each gap', () => {
    const lines = [...chatter(5000), 'in cart.ts', 'Error: no price', '  expected 3', ...chatter(5000), 'the end'];
    const { text, omittedLines } = trimLog(lines.join('\n'), 600);
    expect(text).toMatch(/^\[… 5000 lines left out\]\nin cart.ts\nError: no price\n {2}expected 3\n.*\nthe end$/s);
    const gaps = [...text.matchAll(/\[… (\d+) lines left out\]/g)].map((match) => Number(match[1]));
    expect(gaps[0] + gaps[1]).toBe(omittedLines);
    expect(text.split('\n').length - gaps.length + omittedLines).toBe(lines.length);
  });

  it('prefers distinct errors to repeats, and errors to warnings', () => {
    const lines = [
      ...numbered(500, (index) => `a.ts:${index}:1: warning: ${'w'.repeat(index % 40)}`),
      ...numbered(500, (index) => `${'f'.repeat(1 + (index % 40))}.ts:${index}:1: error: the same`),
      'z.ts:1:1: error: another',
      ...chatter(500),
    ];
    const { text } = trimLog(lines.join('\n'), 1500);
    expect(text).toContain('error: the same');
    expect(text).toContain('error: another');
    expect(text.match(/error: the same/g).length).toBeGreaterThan(10 * text.match(/warning/g).length);
  });

  it('finds the error in one giant line', () => {
    const { text } = trimLog(`${'😀'.repeat(100_000)} Error: here ${'😀'.repeat(100_000)} the end`, 301);
    expect(text).toMatch(/Error: here.*the end$/);
    expect(text.length).toBeLessThanOrEqual(301);
    expect(text.isWellFormed()).toBe(true);
  });
});
