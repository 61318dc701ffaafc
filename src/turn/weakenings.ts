/** Finds the ways in which a repair may have made a check pass without fixing anything. */
import { posix } from 'node:path';
import type { Check } from '../config/config.ts';
import { parseManifest } from '../ecosystems/node/manifest.ts';
import type { Hunk } from '../snapshots/parse-patch.ts';
import type { Change, Trees } from '../snapshots/trees.ts';

const suppression =
  /@ts-(?:ignore|expect-error|nocheck)|\b(?:es|ox|style)lint-disable|\bbiome-ignore|\bprettier-ignore|\bdeno-lint-ignore|(?<=#\s*(?:\w+:\s*)?)noqa\b|(?<=#\s*)(?:type|pyright|mypy):\s*ignore|\bpylint:\s*disable|(?<=\/\/\s*)(?:nolint|lint:ignore)\b|#!?\[(?:allow|expect)\(|\b(?:istanbul|c8|v8) ignore|pragma: no cover/g;
const skip =
  /\b(?:it|test|describe|suite|context)(?:\.\w+)?\.(?:skip|only|todo|skipIf|fails|failing|fixme)\b|\b(?:xit|xtest|xdescribe|fdescribe)(?=\()|\b(?:skip|todo):\s*true\b|\bpytest\.(?:mark\.)?(?:skip|skipif|xfail)\b|\bunittest\.(?:skip|expectedFailure)|\b(?:t|ctx|this)\.[sS]kip(?:f|Now)?(?=\()|#\[ignore\b/g;
const testCase = /^\s*(?:(?:x?it|x?test)(?:\.\w+)*\s*[(`]|(?:async )?def test|func Test|#\[(?:\w+::)?test\b)/;
const testFile =
  /(^|\/)(__tests__\/.*|tests?\/[^/]*\.(m?[jt]sx?|rs)|test_[^/]*\.py|[^/]*(\.(test|spec)\.\w+|_test\.(go|py)))$/;
const settingsFile =
  /(^|\/)((ts|js)config[\w.-]*\.json|\.?(eslint|oxlint|prettier|stylelint|mocha)(rc[\w.]*|ignore)|(eslint|oxlint|prettier|stylelint|vitest|jest|playwright)\.(config|workspace)\.\w+|biome\.jsonc?|turbo\.jsonc?|turngate\.jsonc?|\.?(ruff|clippy|rustfmt)\.toml|\.?(mypy|pytest|tox)\.ini|setup\.cfg|\.flake8|pyrightconfig\.json|\.golangci\.\w+)$/;
const prose = /\.(md|mdx|txt|rst|snap|lock)$/;

const linesOf = (hunks: Hunk[], side: 'added' | 'removed'): string[] => hunks.flatMap((hunk) => hunk[side]);

/** The marks of which there are more than before; one that only moved is not new. */
function gained(pattern: RegExp, hunks: Hunk[]): string[] {
  const marks = (side: 'added' | 'removed'): string[] =>
    linesOf(hunks, side).flatMap((line) => line.slice(0, 2000).match(pattern) ?? []);
  const [added, removed] = [marks('added'), marks('removed')];
  const count = (list: string[], mark: string): number => list.filter((each) => each === mark).length;
  return [...new Set(added)].filter((mark) => count(added, mark) > count(removed, mark));
}

/** The commands that the checks run, followed through the scripts of one package.json. */
function scriptsReached(commands: string[], scripts: Record<string, string>): Set<string> {
  const reached = new Set<string>();
  for (const command of commands) {
    const words = command.split(/[\s"';&|]+/).flatMap((word) => [word, `pre${word}`, `post${word}`]);
    for (const [name, script] of Object.entries(scripts)) {
      if (
        reached.has(name) ||
        !words.some((word) => word === name || (word.endsWith(':*') && name.startsWith(word.slice(0, -1))))
      )
        continue;
      reached.add(name);
      commands.push(String(script));
    }
  }
  return reached;
}

function editedSettings(
  { path, from }: Change,
  read: (side: 0 | 1, path: string) => string | undefined,
  commands: string[],
): string[] {
  const name = posix.basename(path);
  if (settingsFile.test(from ?? path)) return [`changed a check's settings in ${path}`];
  if (name === 'package.json') {
    const [before, after] = ([0, 1] as const).map(
      (side): Record<string, unknown> & { scripts?: Record<string, string> } => ({
        ...parseManifest(read(side, path)),
      }),
    );
    const scripts = [...scriptsReached([...commands], before?.scripts ?? {})].filter(
      (script) => before?.scripts?.[script] !== after?.scripts?.[script],
    );
    const sections = ['eslintConfig', 'eslintIgnore', 'jest', 'prettier', 'xo', 'ava'].filter(
      (key) => JSON.stringify(before?.[key]) !== JSON.stringify(after?.[key]),
    );
    return [
      ...scripts.map((script) => `changed the script "${script}" in ${path}`),
      ...sections.map((key) => `changed a check's settings ("${key}") in ${path}`),
    ];
  }
  if (name === 'pyproject.toml' || name === 'Cargo.toml') {
    const [before, after] = ([0, 1] as const).map((side) =>
      read(side, path)
        ?.match(/^\[(tool\.(ruff|mypy|pytest|pyright|black|pylint|coverage)|(workspace\.)?lints).*(\n(?!\[).*)*/gm)
        ?.join()
        .trim(),
    );
    return before === after ? [] : [`changed a check's settings in ${path}`];
  }
  // Only a file that is run counts. One that is handed to a tool is what the agent was asked to fix.
  const runs = commands.flatMap((command) =>
    [...command.matchAll(/(?:^|[;&|])\s*(?:(?:node|tsx|bun|python3?|(?:ba)?sh)\s+)?["']?([^\s"';&|]+)/g)].map((match) =>
      posix.normalize(match[1] ?? ''),
    ),
  );
  const isRun =
    runs.includes(from ?? path) ||
    (path === 'Makefile' && runs.includes('make')) ||
    (/^[jJ]ustfile$/.test(path) && runs.includes('just'));
  return isRun ? [`changed ${path}, which a check runs`] : [];
}

/** Each is worded to follow "A repair". */
export function findWeakenings(trees: Trees, from: string, to: string, checks: Check[]): string[] {
  try {
    const hunks = trees.hunks(from, to);
    const read = (side: 0 | 1, path: string): string | undefined => trees.read(side === 0 ? from : to, path);
    const commands = checks.flatMap(({ run }) => run ?? []);
    // This also adds the text of every script that the checks reach.
    scriptsReached(commands, parseManifest(read(0, 'package.json'))?.scripts ?? {});
    const casesLost = (list: Hunk[]): number =>
      linesOf(list, 'removed').filter((line) => testCase.test(line)).length -
      linesOf(list, 'added').filter((line) => testCase.test(line)).length;
    const losesCases = casesLost([...hunks.values()].flat()) > 0;

    return trees.changes(from, to).flatMap((change) => {
      const { path, kind } = change;
      const own = prose.test(path) ? [] : (hunks.get(path) ?? []);
      const unlisted =
        kind === 'deleted' ? testFile.test(path) : testFile.test(change.from ?? '') && !testFile.test(path);
      return [
        ...gained(suppression, own).map((mark) => `added \`${mark.replace(/\($/, '')}\` to ${path}`),
        ...(testFile.test(path) || path.endsWith('.rs')
          ? gained(skip, own).map((mark) => `skipped tests with \`${mark}\` in ${path}`)
          : []),
        ...(unlisted
          ? [`deleted the test file ${change.from ?? path}`]
          : losesCases && casesLost(own) > 0
            ? [`deleted a test in ${path}`]
            : []),
        ...editedSettings(change, read, commands),
      ];
    });
  } catch {
    // The checks' own verdict stands; this is only a remark beside it.
    return [];
  }
}
