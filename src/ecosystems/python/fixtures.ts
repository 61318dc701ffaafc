/** Whether a conftest.py does anything for a test. Most fixtures run only for the tests that ask for them. */

const fixture = /^@[\w.]*fixture\b[\s\S]*?^(?:async )?def (\w+)/gm;
/** Fixtures that need no asking, and the hooks that run around tests. */
const runsUnasked =
  /\bautouse\b|\bname=|^def (?:django_\w+|pytest_(?:configure|session|runtest|generate)\w*)|^pytest_plugins/m;
/** At the top level: a call, an assignment to an item, or the start of something. */
const actsOnImport = /^[\w.]+[([]|^with |^\w.*\.(?:start|connect)\(/m;

/** A fixture that a function makes may be one that needs no asking. */
const makesFixture = /^\w+ = [\w.]*fixture\w*\(/im;

/** Nothing for a file that runs for every test. */
export function askedForBy(conftest: string): RegExp | undefined {
  if ([runsUnasked, actsOnImport, makesFixture].some((sign) => sign.test(conftest))) return undefined;
  const names = [...conftest.matchAll(fixture)].map(([, name]) => name);
  return names.length > 0 ? new RegExp(`\\b(?:${names.join('|')})\\b`) : undefined;
}

/** Captures the body of a fixture that runs once, before the tests and their mocks. */
const firstFixture =
  /^@[\w.]*fixture\((?=[^)]*autouse=True)[^)]*scope=["'](?:session|package)[^)]*\)\s*(?:async )?def [^)]*\).*((?:\r?\n(?:[ \t].*)?$)*)/gm;

/** Whether it has the program download something for every test. */
export const downloadsUnasked = (conftest: string): boolean =>
  [...conftest.matchAll(firstFixture)].some(
    ([, body = '']) => /download\w*\(/i.test(body) && !/mock|patch|fake|stub/i.test(body),
  );
