import assert from 'node:assert/strict';
import { recordsOf } from '../../support/audit.js';

/** The model first saw `text` in this request (counted from 0), and saw it there `copies` times. */
export function arrivesAt(requests, index, text, copies = 1) {
  const first = requests.findIndex((request) => request.includes(text));
  assert.notEqual(first, -1, `"${text}" never reached the model in ${requests.length} requests`);
  assert.equal(first, index, `"${text}" reached the model in request ${first}, not in request ${index}`);
  const times = requests[index].split(text).length - 1;
  assert.equal(times, copies, `"${text}" reached the model ${times} times, not ${copies}`);
}

export function endsAfter(requests, count) {
  assert.equal(requests.length, count, `the agent made ${requests.length} requests, not ${count}`);
}

/** Of the numbered lines `[灯…灯1]`, `[灯…灯2]` and so on, turngate may leave out the last, but a host cuts the middle. */
export function hasNoGap(request) {
  const numbers = [...new Set(request.match(/(?<=灯)\d+(?=\])/g))].map(Number);
  assert(numbers.length > 5, `only ${numbers.length} lines reached the model`);
  assert(numbers.at(-1) === numbers.length, `the host cut the text: only lines ${numbers} reached the model`);
}

export function personIsTold(session, output, text) {
  assert(session.host.hidesNotes || output.includes(text), `the host's output does not say "${text}"`);
}

/** The verdicts that the audit log holds for one kind of event. */
export function recorded(session, event, verdicts) {
  const found = recordsOf(session).flatMap((record) => (record.event === event ? [record.verdict] : []));
  assert.deepEqual(found, verdicts, `the log has [${found}] for ${event}, not [${verdicts}]`);
}
