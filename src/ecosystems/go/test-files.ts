/** How the test files of one Go package depend on each other, and how `go test` leaves some of them out. */
import { posix } from 'node:path';
import type { SourceFiles } from '../choosing/source-files.ts';
import { coverOf, exclusionsOf, isFolderForMore, maxExclusions } from '../choosing/suites/exclusions.ts';
import type { SuiteParts } from '../choosing/suites/signs.ts';

export const runsForEveryTest = /^func (?:TestMain|init)\(/m;
/** Ginkgo's specs all run as one test, whichever files they lie in. */
const ginkgo = /\bRunSpecs\w*\(|^var _ = (?:\w+\.)?(?:Describe|\w+Suite)/m;
/** Captures a function that is no test, a variable, a type, or the type that a method belongs to. */
const declaration =
  /^(?:func (?!(?:Test|Benchmark|Example)\w*\((?:\w+ \*testing\.\w)?\) \{)|type |var (?!_)|func \(\w+ \*?)(\w+)/gm;
const testFunction = /^func ((?:Test|Example|Fuzz)\w*)/gm;

const declaredIn = (code: string): string[] => [...code.matchAll(declaration)].map(([, name = '']) => name);
const testsIn = (code: string): string[] => [...code.matchAll(testFunction)].map(([, name = '']) => name);
const wordsIn = (code: string): Set<string> => new Set(code.match(/\w+/g));

/** The other test files of its package whose code a test file runs. */
export function siblingsOf(test: string, files: SourceFiles): string[] {
  if (!test.endsWith('_test.go')) return [];
  const words = files.ask(wordsIn, test);
  const isGinkgo = files.has(ginkgo, test);
  const isUsed = (other: string): boolean =>
    files.has(runsForEveryTest, other) ||
    (isGinkgo && files.has(ginkgo, other)) ||
    files.ask(declaredIn, other).some((name) => words.has(name));
  return files.inFolderOf(test).filter((path) => path.endsWith('_test.go') && isUsed(path));
}

/** The build tags that a file asks for. */
export const tagsOf = (code: string): string[] =>
  /^\/\/go:build (.*)/m.exec(code)?.[1]?.match(/(?<![!\w.])[\w.]+/g) ?? [];

/** Where most tests behind a build tag are unfit, the tag is the project's own mark for such tests, and goes with all of them. */
export function withoutUnfitTags(text: string, parts: SuiteParts): [string, SuiteParts] {
  const { unfit, fit, unfitFunctions, files } = parts;
  const [flag, list = ''] = / --?tags[= ]([\w,]+)(?= |$)/.exec(text) ?? [];
  const behind = (tag: string, tests: string[]): string[] =>
    tests.filter((test) => files.ask(tagsOf, test).includes(tag));
  // With `a || b`, a file would stay without one of them.
  const isMark = (tag: string): boolean =>
    behind(tag, unfit).length > 3 * behind(tag, fit).length &&
    !behind(tag, unfit).some((test) => /^\/\/go:build .*\|\|/m.test(files.code(test))) &&
    behind(tag, fit).length < fit.length &&
    !files.sources.some((path) => new RegExp(`^//go:build .*!\\(?${tag}\\b`, 'm').test(files.code(path)));
  const marks = flag && text.split(/ --?tags\b/).length === 2 ? list.split(',').filter(isMark) : [];
  if (!flag || marks.length === 0) return [text, parts];
  const stays = (test: string): boolean => !files.ask(tagsOf, test).some((tag) => marks.includes(tag));
  const others = list.split(',').filter((tag) => !marks.includes(tag));
  return [
    text.replace(flag, others.length > 0 ? ` -tags ${others}` : ''),
    {
      ...parts,
      unfit: unfit.filter(stays),
      fit: fit.filter(stays),
      unfitFunctions: unfitFunctions.filter(({ test }) => stays(test)),
    },
  ];
}

const packagesOf = (paths: string[]): string[] => [...new Set(paths.map((path) => `${posix.dirname(path)}/.`))];

/** Tests beside fit ones are skipped by name where that can be done. Otherwise their whole package goes. */
export function withoutUnfit(text: string, parts: SuiteParts): string | undefined {
  const { unfit, fit, files } = parts;
  const namesIn = (paths: string[]): string[] => paths.flatMap((path) => files.ask(testsIn, path));
  const withFitTests = packagesOf(fit.filter((path) => namesIn([path]).length > 0));
  const fitNames = new Set(namesIn(fit));
  // Names need no shell, and spare the fit tests that are added to such a package later.
  const needsNoList =
    namesIn(unfit).length <= maxExclusions &&
    unfit.every(
      (path) =>
        !isFolderForMore(posix.dirname(path)) &&
        !files.has(runsForEveryTest, path) &&
        namesIn([path]).length > 0 &&
        !namesIn([path]).some((name) => fitNames.has(name)),
    );
  const beside = unfit.filter(
    (path) => (needsNoList && fitNames.size > 0) || withFitTests.includes(`${posix.dirname(path)}/.`),
  );
  const names = [...new Set(namesIn(beside))];
  const canSkip = takesSkip(text, files) && names.length <= maxExclusions && !names.includes('TestMain');
  const skipped = canSkip ? beside : [];
  const leftOut = packagesOf(unfit.filter((path) => !skipped.includes(path)));
  const rest = leftOut.length > 0 ? withoutPackages(text, leftOut, parts) : text;
  return rest && canSkip && names.length > 0 ? `${rest} -skip "^(${names.join('|')})\\b"` : rest;
}

/** The flag came with Go 1.20, and a second one would take the place of the first. */
const takesSkip = (text: string, files: SourceFiles): boolean =>
  Number(/^go 1\.(\d+)/m.exec(files.code('go.mod'))?.[1]) >= 20 &&
  /\bgo test |\bgotestsum .*-- /.test(text) &&
  !/ -(?:skip|args)\b/.test(text);

/** Words such as `.`, `./api` and `./internal/...`, unless they are the value of a flag. */
const packageList = /(?<! -(?:cover\w+|o|C|outputdir))(?: \.(?:\/\S*)?(?= |$))+/g;

export const moduleIn = (manifest: string): string | undefined => /^module "?([\w./~-]+)/m.exec(manifest)?.[1];

/** Go has no pattern that excludes. A filter after `go list` lets in the packages that are added later, but needs a POSIX shell. */
function withFilter(text: string, module: string, paths: string[]): string {
  const below = paths
    .filter((path) => path !== './.')
    .map((path) => (path.endsWith('/.') ? `/${path.slice(0, -2)}` : `/${path}(/.*)?`));
  const ending = below.length > 0 ? `(${below.join('|')})${below.length < paths.length ? '?' : ''}` : '';
  const filter = `grep -vE '^${module}${ending}$'`;
  if (/\bgo list /.test(text)) return text.replace(packageList, (list) => `${list} | ${filter}`);
  // A package whose files all need a tag is listed only with it. With -e, so is one that is broken.
  const tags = / --?tags[= ](?:"[^"]*"|'[^']*'|\S+)/.exec(text)?.[0] ?? '';
  return text.replace(packageList, (list) => ` $(go list -e${tags}${list} | ${filter})`);
}

function withoutPackages(text: string, leftOut: string[], { fit, files }: SuiteParts): string | undefined {
  const [list, ...otherLists] = text.match(packageList) ?? [];
  const kept = packagesOf(fit).filter((each) => !leftOut.includes(each));
  if (!list || otherLists.length > 0 || kept.length === 0) return undefined;
  const module = moduleIn(files.code('go.mod'));
  if (module && list.includes('...') && process.platform !== 'win32' && !/\bginkgo |\bgo list .*-f\b/.test(text))
    return withFilter(text, module, exclusionsOf(leftOut, kept));
  // A pattern must not reach the tests that the command never named.
  const unnamed = list === ' ./...' ? [] : packagesOf(files.sources.filter((path) => path.endsWith('_test.go')));
  const patterns = coverOf(kept, [...leftOut, ...unnamed.filter((each) => !kept.includes(each))]).map((path) =>
    kept.includes(path) ? `./${path.slice(0, -2)}`.replace('./.', '.') : `./${path}/...`,
  );
  return text.replace(packageList, ` ${patterns.join(' ')}`);
}
