import { expect, test } from 'vitest';
import { isQuestion } from '../../src/jobs/reply/last-message.ts';
import { mergeText } from '../../src/snapshots/compose.ts';
import { callsIn } from '../../src/turn/authors/calls.ts';
import { authorOfFile } from '../../src/turn/authors/judge-author.ts';
import { mentionOf } from '../../src/turn/authors/record.ts';

const path = '/app/a.ts';
const call = (start, end, rest) => ({ start, end, before: [], opaque: false, mentions: [], unbounded: false, ...rest });
const edit = (start, end) => call(start, end, { before: [{ path }] });
const program = (start, end, rest) => call(start, end, { opaque: true, ...rest });

// The file was last written at 10,000.
test.each([
  ['no call ran', {}, 'others'],
  ['calls are not all reported', { complete: false }, 'agent'],
  ['its edit', { own: [edit(9900, 10100)] }, 'agent'],
  ["the person's formatter just after its edit", { own: [edit(9000, 9500)] }, 'agent'],
  ['its edit, and a later write', { own: [edit(1000, 2000)] }, 'both'],
  ['its program', { own: [program(9000, 11000)] }, 'agent'],
  ['its program had ended', { own: [program(1000, 2000)] }, 'others'],
  ['its program had ended, but named the file', { own: [program(1, 2, { mentions: [mentionOf(path)] })] }, 'unknown'],
  ['its background program', { own: [program(1000, Infinity, { unbounded: true })] }, 'unknown'],
  ["another chat's edit", { theirs: [edit(9900, 10100)] }, 'others'],
  ["another chat's edit during its program", { own: [program(1, 20000)], theirs: [edit(9900, 10100)] }, 'others'],
  ["both chats' programs", { own: [program(1, 20000)], theirs: [program(1, 20000)] }, 'unknown'],
  ["another chat's edit, with no calls of its own seen", { theirs: [edit(9900, 10100)], seesStarts: false }, 'unknown'],
])('author of a file: %s', (_, witnesses, author) => {
  const all = { own: [], theirs: [], complete: true, seesStarts: true, ...witnesses };
  expect(authorOfFile({ path, changedAt: 10_000, isExact: true }, all)).toBe(author);
});

const start = (time, rest) => ({ kind: 'start', id: 'c', time, files: [], opaque: true, ...rest });
const end = (time, rest) => ({ kind: 'end', id: 'c', time, ...rest });

test.each([
  ['a call', [start(1), end(5)], [[1, 5, false]]],
  ['one that two hooks saw', [start(1), start(2), end(5), end(6)], [[1, 5, false]]],
  ['one without an end', [start(1)], [[1, Infinity, true]]],
  ['one that a prompt interrupted', [start(1), { kind: 'prompt', time: 7 }], [[1, 7, true]]],
  ['a background shell', [start(1), end(2, { background: true }), { kind: 'idle', time: 9 }], [[1, 9, true]]],
  ['a failed edit', [start(1, { opaque: false }), end(5, { failed: true })], []],
])('calls in a log: %s', (_, lines, calls) => {
  expect(callsIn(lines).map(({ start, end, unbounded }) => [start, end, unbounded])).toEqual(calls);
});

test.each([
  ['abc', 'abc', 'aXc', 'aXc'],
  ['abc', 'Abc', 'ABc', 'aBc'],
  ['abc', 'abXc', 'abXcY', 'abcY'],
  ['abc', 'ac', 'Yac', 'Yabc'],
  ['abc', 'aXc', 'aYc', undefined],
])('%s with the change from %s to %s is %s', (...texts) => {
  const [base, from, to, merged] = texts.map((text) => text?.replace(/./g, '$&\n'));
  expect(mergeText(base, from, to)).toBe(merged);
});

test.each([
  ['Shall I go on?', true],
  ['**Which one?**\n\n1. Keep it\n2. Drop it\n', true],
  ['Should I keep it? Tell me and I will.', true],
  ['続けますか？', true],
  ['Why did it fail? The path was wrong.\n\nAll done.', false],
  ['It uses `a ? b : c` and https://example.com/?', false],
  ['Done.', false],
])('%j is a question: %s', (message, asks) => expect(isQuestion(message)).toBe(asks));
