/** Whether a conftest.py does anything for a test. Most fixtures run only for the tests that ask for them. */
import type { TestInContext } from '../choosing/suites/signs.ts';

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

/** A function or a method with its decorators. Captures its name. */
const definition =
  /^(?:[ \t]*@.*\n(?:[ \t]+(?!def |async |@)\S.*\n|\).*\n)*)*([ \t]*)(?:async )?def (\w+).*\n?(?:\1[ \t)].*\n?|\r?\n)*/gm;
const needsNoCall = /\bautouse\b|\bname=|\bdef (?:__|(?:async)?set_?up|pytest_)/i;

const definitionsIn = (text: string) =>
  [...text.matchAll(definition)].map(([whole, , name = '']) => ({ name, code: whole }));
const testsIn = (code: string): string[] =>
  definitionsIn(code).flatMap(({ name, code }) => (name.startsWith('test') ? code : []));

/** Adds to test code what runs with it: the code outside functions, and the fixtures and helpers that it names. */
function contextsIn(all: string): (test: string) => string {
  const others = definitionsIn(all).filter(({ name, code }) => !name.startsWith('test') || /@.*fixture/.test(code));
  const outside = all.replace(definition, '').replace(/^(?:from \S+ )?import (?:\([^)]*\)|.*)/gm, '');
  const always = others.flatMap(({ code }) => (needsNoCall.test(code) ? code : []));
  return (test) => {
    const used = new Set([test, outside, ...always]);
    for (const part of used)
      for (const { name, code } of others) if (!used.has(code) && part.includes(name)) used.add(code);
    return [...used].join('\n');
  };
}

export function testsInContext(code: string, helpers: string): TestInContext[] {
  const contextOf = contextsIn(`${code}\n${helpers}`);
  return testsIn(code).map((test) => ({ code: test, context: contextOf(test) }));
}
