import { describe, expect, test } from 'vitest';
import { hostNamed } from '../../src/hosts/index.ts';
import { allHostIds, outcomeOf, payloadsFor, tool } from '../support/payloads.js';

const everything = { deny: 'No: é', followUp: 'Again.', context: 'Know this.', note: 'For you.' };

describe.each(allHostIds)('%s', (id) => {
  const host = hostNamed(id);
  const build = payloadsFor(id, { root: '/home/dev/app' });
  const samples = [
    build.sessionStart(),
    build.compaction(),
    build.prompt(),
    build.before(tool.shell('ls')),
    build.fileEdited('/home/dev/app/a.ts'),
    build.after(tool.write('/home/dev/app/a.ts')),
    build.subagentStart(),
    build.subagentStop(),
    build.thought('Hm.'),
    build.reply('Done.'),
    build.stop(),
    build.sessionEnd(),
  ].filter(Boolean);
  const answer = (outcome, { payload, event }, failClosed = false) =>
    host.encode(outcome, { payload, event: host.decode(payload, event), failClosed });

  test('fires the events that its abilities list', () => {
    expect(samples.map(({ payload, event }) => host.decode(payload, event).kind)).toEqual(host.abilities.events);
    expect(samples.map(({ kind }) => kind)).toEqual(host.abilities.events);
  });

  test.each(samples)('no opinion at $kind is {}', (sample) => {
    expect(answer({}, sample)).toEqual({ stdout: '{}\n' });
  });

  test.each(samples)('$kind carries what the abilities promise, and no more', (sample) => {
    const { kind } = sample;
    const gate = kind === 'before-tool' || kind === 'prompt' || (id === 'cursor' && kind === 'subagent-start');
    const expected = {
      deny: gate,
      followUp: kind.endsWith('stop'),
      context: host.abilities.contextAt.includes(kind),
      note: true,
    };
    for (const [part, text] of Object.entries(everything)) {
      const given = answer({ [part]: text }, sample);
      expect(outcomeOf(sample, given)).toEqual(expected[part] ? { [part]: text } : {});
      if (!expected[part]) expect(given.stdout).toBe('{}\n');
    }
    expect(answer(everything, sample).stdout).not.toMatch(/null|allow|[^\n -~]/);
  });

  test('only Cursor lingers, and only when the answer must arrive', () => {
    const call = build.before(tool.shell('ls'));
    expect(answer({ deny: 'No.' }, call).lingerMs > 0).toBe(id === 'cursor');
    expect(answer({}, call, true).lingerMs > 0).toBe(id === 'cursor');
  });
});
