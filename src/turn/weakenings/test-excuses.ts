/** The good reasons for a test or an assertion to be gone: it was rewritten elsewhere, or its code is gone too. */
import { posix } from 'node:path';
import type { ChangedFile, Diff, Side } from './diff.ts';
import { type Test, wordsIn } from './read-tests.ts';

const supportsTests =
  /(?:^|[/._-])(?:tests?|testing|specs?|testdata|fixtures?|e2e|snap(?:shots)?|conftest)(?:[/._-]|$)/i;
const definition = /\b(?:def|function|fn|func(?: \([^)]*\))?|class) \w+/g;

/** What `cart.ts`, `cart.test.ts` and `test_cart.py` have in common. */
function stemOf(path: string): string {
  const name = posix.basename(path).replace(/\..*/, '');
  if (/^(?:index|mod|__init__|tests?)$/.test(name) && path.includes('/')) return stemOf(posix.dirname(path));
  return name.replace(/^test_|[_-](?:test|spec)s?$|Tests?$/, '').toLowerCase();
}

export const shareIn = (words: Iterable<string>, others: ReadonlySet<string>): number => {
  const list = [...words];
  return list.filter((word) => others.has(word)).length / Math.max(1, list.length);
};

const isName = (word: string): boolean => word.length >= 3 && /^\D/.test(word);

const definedIn = (code: string): string[] => (code.match(definition) ?? []).map((text) => text.replace(/.* /, ''));

export class Excuses {
  private readonly diff: Diff;
  private readonly testsOf: (file: ChangedFile, side: Side) => Test[];
  private readonly used = new Map<ChangedFile, Set<string>>();
  private added?: Set<string>;
  private gone?: Set<string>;

  constructor(diff: Diff, testsOf: (file: ChangedFile, side: Side) => Test[]) {
    this.diff = diff;
    this.testsOf = testsOf;
  }

  private isTestCode(file: ChangedFile): boolean {
    return file.isTestFile('before') || file.isTestFile('after') || supportsTests.test(file.path);
  }

  /** A source file without the tests that it holds. */
  private productCode(file: ChangedFile, side: Side): string {
    const { plain } = file.source(side);
    const tests = this.testsOf(file, side);
    return [...tests, undefined].map((test, at) => plain.slice(tests[at - 1]?.end ?? 0, test?.start)).join('\n');
  }

  /** The words on the lines that the change added to tests, their helpers and their data. */
  private addedWords(): Set<string> {
    this.added ??= wordsIn(
      this.diff.files
        .filter((file) => (this.isTestCode(file) ? true : this.testsOf(file, 'after').length > 0))
        .map((file) => (file.language ? file.changedCode('after') : file.lines('added').join('\n')))
        .join('\n'),
    );
    return this.added;
  }

  /** The names that the change took out of a source file, or no longer defines there, and put into no other. */
  private goneNames(): Set<string> {
    if (this.gone) return this.gone;
    const sources = this.diff.files.filter(
      (file) => file.language && !file.isTestFile('before') && file.hunks.length > 0,
    );
    const difference = (file: ChangedFile, side: Side, other: Side): string[] => {
      if (file.lines(side === 'before' ? 'removed' : 'added').length === 0) return [];
      const [code, otherCode] = [this.productCode(file, side), this.productCode(file, other)];
      const [words, kept] = [wordsIn(code), wordsIn(otherCode)];
      const stillDefined = definedIn(otherCode);
      return [
        ...[...words].filter((word) => !kept.has(word)),
        ...definedIn(code).filter((name) => !stillDefined.includes(name)),
      ].filter(isName);
    };
    const moved = new Set(sources.flatMap((file) => difference(file, 'after', 'before')));
    this.gone = new Set(
      sources.flatMap((file) => difference(file, 'before', 'after')).filter((word) => !moved.has(word)),
    );
    return this.gone;
  }

  /** Whether most of what set it apart from the code that stayed is on the added lines. */
  wasRewritten(words: ReadonlySet<string>, stayed: ReadonlySet<string>): boolean {
    const own = [...words].filter((word) => !stayed.has(word));
    return own.length > 0 ? shareIn(own, this.addedWords()) >= 0.5 : shareIn(words, this.addedWords()) >= 0.8;
  }

  /** An assertion has few words, so all of them must be on the added lines. */
  wasMoved(words: ReadonlySet<string>): boolean {
    return shareIn(words, this.addedWords()) === 1;
  }

  /** A name that the file's other tests still use is not gone: the source only had a variable of that name. */
  wentWithCode(words: ReadonlySet<string>, file: ChangedFile): boolean {
    const stillUsed = this.used.get(file) ?? new Set(this.testsOf(file, 'after').flatMap((test) => [...test.words]));
    this.used.set(file, stillUsed);
    return [...words].some((word) => !stillUsed.has(word) && this.goneNames().has(word));
  }

  /** Whether the source file that the tests are named after, or stood in, was deleted. */
  lostItsSubject(file: ChangedFile): boolean {
    if (file.kind === 'deleted' && !this.isTestCode(file)) return true;
    const stem = stemOf(file.oldPath);
    return this.diff.files.some(
      (other) => other.kind === 'deleted' && other.language && !this.isTestCode(other) && stemOf(other.path) === stem,
    );
  }
}
