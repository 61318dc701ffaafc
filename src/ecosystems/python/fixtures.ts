/** Whether a conftest.py does anything for a test. Most fixtures run only for the tests that ask for them. */

const fixture = /^@[\w.]*fixture\b[\s\S]*?^(?:async )?def (\w+)/gm;
/** Fixtures that need no asking, and the hooks that run around tests. */
const runsUnasked =
  /\bautouse\b|\bname=|^def (?:django_\w+|pytest_(?:configure|session|runtest|generate)\w*)|^pytest_plugins/m;
/** At the top level: a call, an assignment to an item, or the start of something. */
const actsOnImport = /^[\w.]+[([]|^with |^\w.*\.(?:start|connect)\(/m;

/** A fixture that a function makes may be one that needs no asking. */
const makesFixture = /^\w+ = [\w.]*fixture\w*\(/im;

/** `users` is the text of the test, of its other set-up files and of pytest's settings. */
export function isIdleFor(conftest: string, users: () => string): boolean {
  if ([runsUnasked, actsOnImport, makesFixture].some((sign) => sign.test(conftest))) return false;
  const names = [...conftest.matchAll(fixture)].map(([, name]) => name);
  if (names.length === 0) return false;
  return !new RegExp(`\\b(?:${names.join('|')})\\b`).test(users());
}
