/** Leaves tests out of a run of Gradle. Its only flag names those that stay, which would miss every new one. */
import { exclusionsOf } from '../choosing/suites/exclusions.ts';
import type { SuiteParts } from '../choosing/suites/signs.ts';

const sourceRoot = /^(?:.*\/)?src\/\w+\/\w+\//;
const topLevelClass = /(?<=^(?:\w+ )*(?:class|object) )\w+/gm;

/** The task of one module, target, variant or suite. Only the plain ones are known to have `testClasses`. */
const otherTestTask = / (?:\S*:\w+|\w+Tests?|test[A-Z]\w*) /;

export const onlyCompiling = (text: string): string =>
  text.replace(/ check\b/, ' check -x test testClasses').replace(/(?<!-x) test\b/g, ' testClasses');

/** The script is written into Gradle's own folder, which git ignores. */
function withInitScript(text: string, name: string, code: string): string {
  const [start, path] = ['mkdir -p .gradle && ', `.gradle/${name}.gradle`];
  return `${start}echo "${code}" > ${path} && ${text.replace(start, '')} -I ${path}`;
}

/** Java's tests go by their packages. In Kotlin, a file's path tells neither its package nor its classes. */
function patternsFor({ unfit, fit, files }: SuiteParts): string[] {
  const nameOf = (path: string): string => path.replace(sourceRoot, '').replace(/\.\w+$/, '');
  const inKotlin = unfit.filter((path) => path.endsWith('.kt'));
  const inJava = unfit.filter((path) => !inKotlin.includes(path)).map(nameOf);
  const classes = inKotlin.flatMap(
    (path) => files.code(path).match(topLevelClass) ?? nameOf(path).split('/').slice(-1),
  );
  const packages = exclusionsOf(inJava, fit.map(nameOf)).map((path) => (inJava.includes(path) ? path : `${path}/`));
  // The star is also for nested classes.
  return [...new Set([...classes, ...packages])].map((name) => `'${name.replaceAll('/', '.')}*'`);
}

export function withoutGradleTests(text: string, parts: SuiteParts): string {
  if (parts.fit.length === 0 && !otherTestTask.test(text)) return onlyCompiling(text);
  const filter = `[${patternsFor(parts).join(', ')}].each { filter.excludeTestsMatching(it) }`;
  const code = `allprojects { tasks.withType(AbstractTestTask).configureEach { ${filter}; filter.failOnNoMatchingTests = false } }`;
  return withInitScript(text, 'left-out-tests', code);
}

/** A flag would fail for a task that the build turns out not to have. */
export function withoutGradleGate(text: string): string {
  const isGate = "it instanceof JacocoCoverageVerification || it.name.matches('kover.*Verify.*')";
  return withInitScript(
    text,
    'no-coverage-gate',
    `allprojects { tasks.configureEach { if (${isGate}) it.enabled = false } }`,
  );
}

const runsTests = /(?<!-x) (?:\S*:)?(?:check|build|test(?!Classes)\w*|\w+Tests?)(?: |$)/;

/** Patterns for what to include would be joined with the build's own, so all other classes are excluded. */
export function withOnlyGradleTests(text: string, patterns: string[]): string {
  if (!runsTests.test(text)) return text;
  const names = patterns.map((pattern) => pattern.replace(/\*$/, '')).join('|');
  // An interactive shell would take an exclamation mark for its own.
  const others = `exclude { it.directory ? false : it.path.matches('(.*/)?(${names})[^/]*') == false }`;
  const code = `allprojects { tasks.withType(Test).configureEach { ${names ? others : 'onlyIf { false }'} } }`;
  return withInitScript(text, 'plain-tests', code);
}
