import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MalformedPayload } from '../../src/hosts/host.ts';
import { hostNamed } from '../../src/hosts/index.ts';
import { readPatch } from '../../src/hosts/patch.ts';
import { asPatch } from '../../src/hosts/simulator.ts';
import { namedPaths } from '../../src/protocol/event.ts';
import { fuzzing } from '../support/fuzz.js';
import { allHostIds, outcomeOf, payloadsFor, tool } from '../support/payloads.js';

const calls = Object.values(tool)
  .filter((make) => make !== tool.patch)
  .map((make) => make('/app/a.txt'));

function samplesOf(id) {
  const build = payloadsFor(id, { root: '/app' });
  const { before, after, fileEdited, thought, reply, ...plain } = build;
  const others = [
    fileEdited('/app/a.txt'),
    thought('Hm.'),
    reply('Done.'),
    ...Object.values(plain).map((make) => make()),
  ];
  return [...calls.flatMap((call) => [before(call), after(call)]), ...others].filter(Boolean);
}

const samples = allHostIds.flatMap(samplesOf);

/** Puts a value at one of the payload's keys, or at one of its tool's. */
function damage(payload, [index, value]) {
  const places = [payload, payload.tool_input, payload.toolArgs]
    .filter((holder) => typeof holder === 'object' && holder !== null)
    .flatMap((holder) => Object.keys(holder).map((key) => [holder, key]));
  const [holder, key] = places[index % places.length];
  holder[key] = value;
}

test('whatever a field holds, a payload decodes to a sound event or is called malformed', () => {
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(undefined, '', '__proto__', 'toString', { toString: 1 }),
  );
  const property = fc.property(
    fc.constantFrom(...samples),
    fc.array(fc.tuple(fc.nat(), value), { maxLength: 4 }),
    (sample, changes) => {
      const payload = structuredClone(sample.payload);
      for (const change of structuredClone(changes)) damage(payload, change);
      let event;
      try {
        event = hostNamed(sample.host).decode(payload, sample.event);
      } catch (error) {
        expect(error).toBeInstanceOf(MalformedPayload);
        return;
      }
      expect(event.kind).toBe(sample.kind);
      const texts = [event.stamp, ...event.roots, ...(event.tool ? [event.tool.name, ...namedPaths(event.tool)] : [])];
      const optional = [
        event.cwd,
        event.conversation,
        event.text,
        event.reply,
        event.tool?.command,
        event.subagent?.type,
      ];
      for (const text of [...texts, ...optional.filter((each) => each !== undefined)])
        expect(text).toBeTypeOf('string');
    },
  );
  fc.assert(property, fuzzing(2000));
});

test('any text arrives whole, and in ASCII', () => {
  const gates = samples.filter(({ kind }) => kind === 'before-tool' || kind === 'prompt');
  const property = fc.property(
    fc.constantFrom(...gates),
    fc.string({ unit: 'binary', minLength: 1 }),
    (sample, deny) => {
      const host = hostNamed(sample.host);
      const answer = host.encode(
        { deny },
        { payload: sample.payload, event: host.decode(sample.payload, sample.event) },
      );
      expect(answer.stdout).toMatch(/^[ -~]+\n$/);
      expect(outcomeOf(sample, answer)).toEqual({ deny });
    },
  );
  fc.assert(property, fuzzing(300));
});

test('a patch is read back as it was written', () => {
  const path = fc.stringMatching(/^\w([\w .*/-]{0,12}\w)?$/);
  const line = fc.oneof(fc.string(), fc.constantFrom('*** Delete File: x', '@@', '*** End Patch'));
  const text = fc.array(line, { minLength: 1, maxLength: 3 }).map((lines) => `${lines.join('\n')}\n`);
  const file = fc.oneof(
    fc.record({ path, action: fc.constant('add'), content: text }),
    fc.record({ path, action: fc.constant('delete') }),
    fc.record({
      path,
      action: fc.constant('update'),
      movedTo: fc.option(path, { nil: undefined }),
      replacements: fc.array(fc.record({ before: text, after: text }), { maxLength: 3 }),
    }),
  );
  fc.assert(
    fc.property(fc.array(file), (files) => void expect(readPatch(asPatch({ kind: 'patch', files }))).toEqual(files)),
    fuzzing(300),
  );
});
