/** Whether a conftest.py does anything for a test. Most fixtures run only for the tests that ask for them. */
import type { TestInContext } from '../choosing/suites/signs.ts';

const fixture = /^@[\w.]*fixture\b[\s\S]*?^(?:async )?def (\w+)/gm;
/** Fixtures that need no asking, and the hooks that run around tests. */
const runsUnasked =
  /\bautouse\b|\bname=|^def (?:django_\w+|pytest_(?:configure|session|runtest|generate)\w*)|^pytest_plugins/m;
/** At the top level: a call, an assignment to an item, or the start of something. */
const actsOnImport = /^[\w.]+[([]|^with |^\w.*\.(?:start|connect)\(/m;

/** `users` is the text of the test, of its other set-up files and of pytest's settings. */
export function isIdleFor(conftest: string, users: string): boolean {
  const names = [...conftest.matchAll(fixture)].map(([, name]) => name);
  if (names.length === 0 || runsUnasked.test(conftest) || actsOnImport.test(conftest)) return false;
  return !new RegExp(`\\b(?:${names.join('|')})\\b`).test(users);
}

/** A function or a method with its decorators. Captures its name. */
const definition =
  /^(?:[ \t]*@.*\n(?:[ \t]+(?!def |async |@)\S.*\n|\).*\n)*)*([ \t]*)(?:async )?def (\w+).*\n?(?:\1[ \t)].*\n?|\r?\n)*/gm;
const needsNoCall = /\bautouse\b|\bname=|\bdef (?:__|(?:async)?set_?up|pytest_)/i;

/** Each test function, followed by what runs with it: the code outside functions, and the fixtures and helpers that it names. */
export function testsInContext(code: string, helpers: string): TestInContext[] {
  const definitionsIn = (text: string) =>
    [...text.matchAll(definition)].map(([whole, , name = '']) => ({ name, code: whole }));
  const all = `${code}\n${helpers}`;
  const others = definitionsIn(all).filter(({ name, code }) => !name.startsWith('test') || /@.*fixture/.test(code));
  const outside = all.replace(definition, '').replace(/^(?:from \S+ )?import (?:\([^)]*\)|.*)/gm, '');
  const tests = definitionsIn(code).filter(({ name }) => name.startsWith('test'));
  return tests.map((test) => {
    const used = new Set([test.code, outside, ...others.flatMap(({ code }) => (needsNoCall.test(code) ? code : []))]);
    for (const part of used) for (const { name, code } of others) if (part.includes(name)) used.add(code);
    return { code: test.code, context: [...used].join('\n') };
  });
}
