/** Finds the ways in which a repair may have made a check pass without fixing anything. */
import type { Check } from '../config/config.ts';
import { weakeningSigns } from '../ecosystems/index.ts';
import type { Hunk } from '../snapshots/parse-patch.ts';
import type { Change, Trees } from '../snapshots/trees.ts';

export type Weakening =
  | { kind: 'suppression' | 'skipped-test'; path: string; mark: string }
  | { kind: 'deleted-test' | 'deleted-test-file'; path: string }
  /** `key` is the part of a manifest that changed, where that is known. */
  | { kind: 'changed-settings'; path: string; key?: string }
  | { kind: 'changed-script'; path: string; script: string }
  /** A file that a check's command runs. */
  | { kind: 'changed-program'; path: string };

/** Worded to follow "A repair". */
export function describeWeakening(weakening: Weakening): string {
  const { path } = weakening;
  switch (weakening.kind) {
    case 'suppression':
      return `added \`${weakening.mark}\` to ${path}`;
    case 'skipped-test':
      return `skipped tests with \`${weakening.mark}\` in ${path}`;
    case 'deleted-test':
      return `deleted a test in ${path}`;
    case 'deleted-test-file':
      return `deleted the test file ${path}`;
    case 'changed-settings':
      return `changed a check's settings${weakening.key ? ` ("${weakening.key}")` : ''} in ${path}`;
    case 'changed-script':
      return `changed the script "${weakening.script}" in ${path}`;
    case 'changed-program':
      return `changed ${path}, which a check runs`;
  }
}

/** Files that may quote a mark without it having any effect. */
const prose = /\.(md|mdx|txt|rst|snap|lock)$/;
const maxLineChars = 2000;

const matches = (key: 'testCase' | 'testFile' | 'inlineTests', text: string): boolean =>
  weakeningSigns(key).some((pattern) => pattern.test(text));

const linesOf = (hunks: Hunk[], side: 'added' | 'removed'): string[] => hunks.flatMap((hunk) => hunk[side]);

/** The marks of which there are more than before. One that only moved is not new. */
function newMarks(key: 'suppression' | 'skip', hunks: Hunk[]): string[] {
  const patterns = weakeningSigns(key);
  const marks = (side: 'added' | 'removed'): string[] =>
    linesOf(hunks, side).flatMap((line) =>
      patterns.flatMap((pattern) => line.slice(0, maxLineChars).match(pattern) ?? []),
    );
  const [added, removed] = [marks('added'), marks('removed')];
  const count = (list: string[], mark: string): number => list.filter((each) => each === mark).length;
  return [...new Set(added)].filter((mark) => count(added, mark) > count(removed, mark));
}

function lostTests(hunks: Hunk[]): number {
  const count = (side: 'added' | 'removed'): number =>
    linesOf(hunks, side).filter((line) => matches('testCase', line)).length;
  return count('removed') - count('added');
}

/** `losesTests` is false when the repair as a whole only moved tests between files. */
function changedCode({ path, kind, from = path }: Change, hunks: Hunk[], losesTests: boolean): Weakening[] {
  const holdsTests = matches('testFile', path) || matches('inlineTests', path);
  const found = [
    ...newMarks('suppression', hunks).map(
      (mark): Weakening => ({ kind: 'suppression', path, mark: mark.replace(/\($/, '') }),
    ),
    ...(holdsTests ? newMarks('skip', hunks) : []).map((mark): Weakening => ({ kind: 'skipped-test', path, mark })),
  ];
  // A test file under a name that no runner looks for is as good as deleted.
  if (matches('testFile', from) && (kind === 'deleted' || !matches('testFile', path)))
    found.push({ kind: 'deleted-test-file', path: from });
  else if (losesTests && lostTests(hunks) > 0) found.push({ kind: 'deleted-test', path });
  return found;
}

/** Compares the tree before a repair with the tree after it. */
export async function findWeakenings(trees: Trees, from: string, to: string, checks: Check[]): Promise<Weakening[]> {
  // It needs the shell parser, which a stop without a repair should not load.
  const { definitionChecker } = await import('./changed-definitions.ts');
  try {
    const changedDefinitions = definitionChecker(trees, from, to, checks);
    const hunks = trees.hunks(from, to);
    const losesTests = lostTests([...hunks.values()].flat()) > 0;
    return trees
      .changes(from, to)
      .flatMap((change) => [
        ...changedCode(change, prose.test(change.path) ? [] : (hunks.get(change.path) ?? []), losesTests),
        ...changedDefinitions(change),
      ]);
  } catch {
    // The checks' own verdict stands; this is only a remark beside it.
    return [];
  }
}
