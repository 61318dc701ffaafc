/** Follows each test from before a change to after it, and finds those that check less than they did. */
import type { ChangedFile, Diff, Side } from './diff.ts';
import { type Assertion, type Mark, readMarks, readTests, type Test } from './read-tests.ts';
import { mayWeakenTests } from './suspects.ts';
import { Excuses, shareIn } from './test-excuses.ts';
import type { Found } from './weakening.ts';

const likeness = (old: Test, now: Test): number =>
  Math.min(shareIn(old.words, now.words), shareIn(now.words, old.words));

/** Beyond this, tests are paired by name alone, so that a huge rewrite does not hold up the stop. */
const maxComparisons = 100_000;

/** Maps each new test to the old one that it continues. The surest ways to tell come first. */
function pairTests(before: Test[], after: Test[]): Map<Test, Test> {
  const pairs = new Map<Test, Test>();
  const unpaired = new Set(before);
  const isInPlace = (old: Test, now: Test): boolean => {
    const hunk = old.file.hunkAt('before', old.line);
    return hunk !== undefined && hunk === now.file.hunkAt('after', now.line);
  };
  const pairBy = (candidates: (now: Test) => Test[], isSame: (old: Test, now: Test) => boolean): void => {
    for (const now of after.filter((test) => !pairs.has(test))) {
      const [best] = candidates(now)
        .filter((old) => unpaired.has(old) && isSame(old, now))
        .sort((a, b) => likeness(b, now) - likeness(a, now));
      if (!best) continue;
      pairs.set(now, best);
      unpaired.delete(best);
    }
  };
  const byName = new Map<string, Test[]>();
  for (const test of before) if (!byName.get(test.name)?.push(test)) byName.set(test.name, [test]);
  const namesakes = ({ name }: Test): Test[] => byName.get(name) ?? [];
  pairBy(namesakes, (old, now) => old.file === now.file && likeness(old, now) === 1);
  pairBy(namesakes, (old, now) => old.file === now.file);
  pairBy(namesakes, () => true);
  const rest = [...unpaired];
  if (rest.length * (after.length - pairs.size) > maxComparisons) return pairs;
  pairBy(
    () => rest,
    (old, now) => likeness(old, now) >= 0.9,
  );
  pairBy(
    () => rest,
    (old, now) => old.file === now.file && isInPlace(old, now),
  );
  return pairs;
}

/** The assertions of `these` that `those` lacks, with repeats counted. */
function missingFrom(these: Assertion[], those: Assertion[]): Assertion[] {
  const left = those.map(({ text }) => text);
  return these.filter(({ text }) => !left.includes(text) || !left.splice(left.indexOf(text), 1));
}

const printing = /^(?:log|e?print|debug|info|warn)(?:f|ln)?$/i;

function weakenedBody(old: Test, now: Test, excuses: Excuses): Found | undefined {
  const { trivialAssertion, vagueAssertion } = now.file.language ?? {};
  const found = (kind: 'emptied-test' | 'removed-assertion' | 'weakened-assertion'): Found => ({
    kind,
    path: now.file.path,
    test: now.name,
  });
  const effective = ({ assertions }: Test): Assertion[] =>
    assertions.filter(({ isLive, text }) => isLive && !trivialAssertion?.test(text));
  const [had, has] = [effective(old), effective(now)];
  if (now.mayReturnAtOnce && !old.mayReturnAtOnce)
    return { kind: 'skipped-test', path: now.file.path, mark: 'return', test: now.name };
  if (old.calls.size > 0 && now.calls.size === 0 && now.assertions.length === 0) return found('emptied-test');
  const [lost, gained] = [missingFrom(had, has), missingFrom(has, had)];
  if (lost.length === 0) return undefined;

  const disarmed = missingFrom(now.assertions, has).length > missingFrom(old.assertions, had).length;
  if (disarmed) return found(has.length === 0 ? 'emptied-test' : 'weakened-assertion');
  const isVaguer = ({ text }: Assertion): boolean => {
    const subject = vagueAssertion?.exec(text)?.groups?.subject;
    const isAbout = (other: Assertion): boolean =>
      other.text.includes(subject ?? '') && !vagueAssertion?.test(other.text);
    return subject !== undefined && lost.some(isAbout) && !has.some(isAbout);
  };
  if (gained.some(isVaguer)) return found('weakened-assertion');

  // A new assertion or a new call may do the work of several old assertions.
  if (gained.length > 0 || [...now.calls].some((call) => !old.calls.has(call) && !printing.test(call)))
    return undefined;
  const isUnexplained = ({ words }: Assertion): boolean =>
    !(has.length > 0 && excuses.wasMoved(words)) && !excuses.wentWithCode(words, now.file);
  if (!lost.some(isUnexplained)) return undefined;
  return found(has.length === 0 ? 'emptied-test' : 'removed-assertion');
}

function deletedTests(file: ChangedFile, before: Test[], after: Test[], kept: Set<Test>, excuses: Excuses): Found[] {
  const lost = before.filter((test) => !kept.has(test));
  if (lost.length === 0 || excuses.lostItsSubject(file)) return [];
  const stayed = new Set(before.filter((test) => kept.has(test)).flatMap(({ words }) => [...words]));
  const isRepeatOf = (test: Test, other: Test): boolean =>
    test.assertions.length > 0 &&
    test.assertions.every(({ text }) => other.assertions.some((each) => each.text === text)) &&
    likeness(test, other) === 1;
  const unexplained = lost.filter(
    (test) =>
      !excuses.wasRewritten(test.words, stayed) &&
      !excuses.wentWithCode(test.words, file) &&
      !after.some((other) => isRepeatOf(test, other)),
  );
  // Where most of them have a reason, the rest are taken to be part of the same removal.
  if (unexplained.length * 2 <= lost.length && lost.length > 2) return [];
  if (unexplained.length > 0 && (file.kind === 'deleted' || !file.mayHoldTests('after')))
    return [{ kind: 'deleted-test-file', path: file.oldPath }];
  return unexplained.map(({ name }) => ({ kind: 'deleted-test', path: file.path, test: name }));
}

function newMarks(file: ChangedFile, marks: Mark[], oldMarks: Mark[], tests: Test[], pairs: Map<Test, Test>): Found[] {
  const isNew = ({ kind, mark, test, line, start, isConditional, isInBranch }: Mark): boolean => {
    const old = test && pairs.get(test);
    const earlier = oldMarks.filter((each) => each.kind === kind && (isConditional || !each.isConditional));
    if (old) return !earlier.some((each) => each.test === old);
    if (test) return kind === 'focused-test' || !isConditional;
    // Outside a test, the mark is on a group, a class or the whole file.
    const outside = (list: Mark[]): Mark[] => list.filter((each) => !each.test && each.mark === mark);
    if (isInBranch || earlier.some((each) => each.line === line)) return false;
    if (outside(marks).length <= outside(oldMarks).length) return false;
    const next = tests.find((each) => each.start > start);
    return !isConditional || (next !== undefined && pairs.get(next)?.file === file && isOnGroup(file, start));
  };
  return marks
    .filter(isNew)
    .map(({ kind, mark, test }) => ({ kind, path: file.path, mark, ...(test && { test: test.name }) }));
}

/** A mark that is only stored in a variable skips nothing yet, unless the runner reads that variable. */
function isOnGroup(file: ChangedFile, start: number): boolean {
  const source = file.source('after');
  return !/=/.test(source.code.slice(source.lineStart(start), start).replace(/^\w*mark\s*=/, ''));
}

export function weakenedTests(diff: Diff): Found[] {
  const read = { before: new Map<ChangedFile, Test[]>(), after: new Map<ChangedFile, Test[]>() };
  const testsOf = (file: ChangedFile, side: Side): Test[] => {
    const tests = read[side].get(file) ?? readTests(file, side);
    read[side].set(file, tests);
    return tests;
  };
  const suspects = diff.files.filter((file) => mayWeakenTests(file) && !file.isGenerated());
  const all = (files: ChangedFile[], side: Side): Test[] => files.flatMap((file) => testsOf(file, side));
  const involved = diff.files.filter((file) => file.hunks.length > 0 || suspects.includes(file));
  const pairs = pairTests(all(involved, 'before'), all(involved, 'after'));
  const kept = new Set(pairs.values());
  const excuses = new Excuses(diff, testsOf);
  const oldMarks = involved.flatMap((file) => readMarks(file, 'before', testsOf(file, 'before')));

  return suspects.flatMap((file) => {
    const [before, after] = [testsOf(file, 'before'), testsOf(file, 'after')];
    const marked = newMarks(file, readMarks(file, 'after', after), oldMarks, after, pairs);
    const weakened = [...pairs]
      .filter(([now, old]) => old.file === file && !marked.some((each) => 'test' in each && each.test === now.name))
      .flatMap(([now, old]) => weakenedBody(old, now, excuses) ?? []);
    return [...marked, ...weakened, ...deletedTests(file, before, after, kept, excuses)];
  });
}
