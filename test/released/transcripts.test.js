// Commands and hook calls that were recorded with 0.1.0, taken again in the same order.
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';
import { noTerminal } from '../support/terminal.js';
import { breaks, typeOnly } from './compare.js';
import { take } from './replay.js';
import { onWindows, sample } from './samples.js';

/** More wording, under names that hold data in the output of other commands. */
const wordingOf = {
  check: [/\.checks\.message$/],
  context: [/\.(text|chars)$/],
  simulate: [/\.json\.command$/, /\.payload\./, /\.outcome\.context$/],
  why: [/\.cause$/],
};

async function replay(name) {
  const project = scratch({ files: sample(`transcripts/${name}.json`).files });
  const { steps } = sample(`transcripts/${name}.json`, project);
  for (const [index, { result, varies, ...step }] of steps.entries()) {
    const loose = [...typeOnly, ...(wordingOf[step.run[0]] ?? [])];
    // Such as a shell's own words for a missing program.
    if (varies) loose.push(new RegExp(`\\.${varies}$`));
    const label = `step ${index + 1}: turngate ${step.run.join(' ')}`;
    expect.soft(breaks(result, await take(project, step), loose), label).toEqual([]);
  }
}

test.skipIf(onWindows).each([
  ['init, install, uninstall, status and doctor', 'setup'],
  ['check', 'check'],
  ['test, guards, context, simulate, help and misuse', 'inspect'],
  ['hook, with every kind of audit record', 'hook'],
])('%s', (_, name) => replay(name));

test.skipIf(noTerminal)('trust, untrust, nap and wake', () => replay('person'));

test.each([
  ['a new field', { a: 1 }, { a: 1, b: 2 }, 0],
  ['other wording', { why: 'a' }, { why: 'b' }, 0],
  ['a new host', { hosts: [{ host: 'a' }] }, { hosts: [{ host: 'b' }, { host: 'a' }] }, 0],
  ['a lost field', { why: 'a' }, {}, 1],
  ['another type', { ms: 1 }, { ms: '1' }, 1],
  ['another value', { status: 'old' }, { status: 'preexisting' }, 1],
  ['another format version', { version: 1 }, { version: 2 }, 1],
  ['a lost host', { hosts: [{ host: 'a' }] }, { hosts: [{ host: 'b' }] }, 1],
  ['a check too many', { checks: [] }, { checks: [{}] }, 1],
])('the comparison, given %s', (_, released, actual, count) => {
  expect(breaks(released, actual, typeOnly)).toHaveLength(count);
});
