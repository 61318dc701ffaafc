import { posix } from 'node:path';
import { foldersAbove } from '../../platform/paths.ts';
import type { Catalog } from '../choosing/catalog.ts';
import type { SuiteSigns } from '../choosing/suites/signs.ts';
import { readMatching } from '../project-files.ts';
import { unknownTask } from './gradle.ts';
import { withoutGradleTests } from './gradle-tests.ts';
import { hiddenEffects } from './hidden-effects.ts';
import { gradleFiles } from './index.ts';
import { unknownGoal } from './maven.ts';
import { forksAllTests } from './maven-forks.ts';
import { failIfUnsorted, linterName, linters } from './maven-linters.ts';
import { leavesOutInMaven, withoutMavenTests } from './maven-tests.ts';
import { databaseClient, onlyPlainTests } from './plain-tests.ts';

/** Whether build-helper or Gradle's `sourceSets` add a file's folder to the tests, in its module or above. */
function isAddedToTests(path: string, read: (name: string) => string): boolean {
  const [, module = '.', folder] = /^(?:(.*)\/)?(src\/[\w-]+)\//.exec(path) ?? [];
  const adds = String.raw`(?:<source>|<testSourceDirectory>|\btest(?:"\))?(?: *\{[^}]*|\.[\w.]*)srcDirs?\b).*\b${folder}[/<"']`;
  return foldersAbove(module).some((each) =>
    suite.manifests?.some((name) => new RegExp(adds).test(read(posix.join(each, name)))),
  );
}

const suite: SuiteSigns = {
  // A module that is named for tests holds the helpers of the others.
  source:
    /(?:^|\/)(?:src\/(?:[\w-]*[tT]est[\w-]*|it|e2e|integration)|(?:[\w.-]*[.-])?test(?:ing|s?[-_]?(?:utils?|support|kit|fixtures|common|helpers?))?\/src\/main)\/.*\.(?:java|kt|groovy)$/,
  // Maven leaves the classes named *IT to `mvn verify`. Gradle takes every class that has tests.
  isTest: (path, { words: [tool, ...tasks] }, { alsoFinds }) =>
    (['test', 'jvmTest', 'commonTest', ...tasks.filter((_, at) => tasks[at - 1] !== '-x')].some((set) =>
      path.includes(`src/${set.replace(/.*:/, '')}/`),
    ) ||
      alsoFinds?.(path) === true) &&
    (tool === 'mvn' ? /(?:\/Test\w*|Tests?|TestCase)\.\w+$/ : /(?:Tests?|Spec|IT)\.\w+$/).test(path),
  settings: ({ words }, read) => ({
    text: '',
    alsoFinds: (path) => isAddedToTests(path, read),
    excludes: (path) => leavesOutInMaven(words, path),
  }),
  imports: (code) => code.match(/\b[A-Z]\w+/g) ?? [],
  // Kotlin's functions and classes need not be named as their file is.
  siblingsOf(test, files) {
    const words = new Set(files.code(test).match(/\w+/g));
    const declared = (path: string): string[] =>
      files.code(path).match(/(?<=^(?:\w+ )*(?:fun|val|object|class) )\w+/gm) ?? [];
    const beside = files.inFolderOf(test).filter((path) => path.endsWith('.kt'));
    return beside.filter((path) => declared(path).some((name) => words.has(name)));
  },
  manifests: ['pom.xml', 'build.gradle', 'build.gradle.kts'],
  databaseClient,
  runsOffline: true,
  sparing: onlyPlainTests,
  takesTasks: true,
  compiles: true,
  startsApplication: /@(?:SpringBoot|Quarkus|Micronaut|Data(?:Mongo|Redis))Test\b|\bReplace\.NONE\b/,
  marksServer: /@Tag\("(?:integration|database|db|postgres|mysql|redis)\b/i,
  browser: /^import (?:static )?(?:org\.openqa\.selenium|com\.microsoft\.playwright|com\.codeborne\.selenide)/m,
  containers: /^import (?:static )?[\w.]*\btestcontainers\b|jdbc:tc:|spring\.docker\.compose\.skip\.in-tests=false/m,
  hidesContainers: (project) =>
    /(?:jdbc|r2dbc):tc:|testcontainers/i.test(
      readMatching(project, /(?:^|\/)src\/.*\.(?:java|kt|groovy|properties|ya?ml|xml)$/),
    ) || /playtika|zonky|micronaut.test.resources/.test(readMatching(project, /(?:^|\/)pom\.xml$/)),
  without: (text, { words: [tool] }, parts) =>
    tool === 'mvn' ? withoutMavenTests(text, parts.unfit) : withoutGradleTests(text, parts),
};

/** Sets a run that compiles apart, so that it may stand in for a run of linters, but never the other way round. */
const compiles = /^(gradle)/;

export const catalog: Catalog = {
  suite,
  worksOffline: (command, files) => forksAllTests(command, files.root),
  hazardInSettings(command, files) {
    const [{ words }, line] = [command, command.words.join(' ')];
    if (/^gradle (?!.*(?:test|lint|check|detekt))/i.test(line) && /capacitor/.test(files.read(...gradleFiles)))
      return { why: 'packages an app, for which `cap sync` has to run first' };
    // A run of linters is taken as a hook or a target has it, so one known name must not vouch for the others.
    const lints = /^(?:mvn|gradle) /.test(line) && catalog.tools.find(({ match }) => match.test(line))?.role === 'lint';
    const unknown = lints && (words[0] === 'mvn' ? unknownGoal : unknownTask)(words, files);
    return unknown ? { why: `runs ${unknown}, which may do more than check` } : hiddenEffects(command, files);
  },
  tools: [
    { match: /^mvn(?=.* (?:test|package|verify)(?: |$))/, name: 'mvn test', role: 'test' },
    ...Object.keys(linters).map((goal) => ({
      // The plugin may be named in full, and with its version.
      match: new RegExp(`^mvn(?=.*[ :](?:maven-)?${goal.replace(':', '(?:(?:-maven)?-plugin(?::[\\d.]+)?)?:')}\\b)`),
      name: linterName(goal),
      role: 'lint' as const,
      fixing: goal === 'sortpom:verify' ? { add: failIfUnsorted } : undefined,
    })),
    { match: /^mvn(?=.* (?:test-)?compile(?: |$))/, name: 'mvn compile', role: 'build' },
    // Two runs of Gradle in one folder wait for each other, so all of its tasks count as one tool.
    {
      match:
        /^gradle(?=.*(?<!-x) (?:\S*:)?(?:check|build|test\w*(?<!Classes)|(?!detekt|checkstyle|pmd|spotbugs|compile)\w+Tests?)(?: |$))/,
      role: 'test',
      namesSettings: compiles,
    },
    { match: /^gradle(?=.*[ :](?:testClasses|assemble))/, role: 'build', namesSettings: compiles },
    { match: /^gradle(?=.*[ :](?:\w+Check|detekt|lint))/, role: 'lint' },
    { match: /^(?:ktlint|detekt)/, role: 'lint', fixing: { drop: /-F|--format|--auto-correct/ } },
  ],
  hazards: {
    'starts a server': [/^(?:mvn|gradle) .*\b(?:spring-boot:run|quarkus:dev|bootRun|quarkusDev)\b/],
    'rewrites files': [
      /^mvn .*:(?:apply|format|sort|write)\b/,
      /^mvn(?!.* -Dsort\.verifyFail=stop) .*sortpom\S*:verify/i,
      /^gradle.*(?<!-x) (?:spotless\w*Apply|(?!check)\w+Format|format(?:Kotlin)?|apiDump|update\w+Abi|lintFix)\b/,
      /^(?:ktlint|detekt)(?: .*)? (?:-F|--format|--auto-correct)(?: |$)/,
      /^gradle .*--auto-correct/,
    ],
    'installs or downloads something': [/^mvn(?: .*)? install(?: |$)/, /^gradle .*publishToMavenLocal/],
  },
  // Without arguments, the action only installs Gradle.
  equivalents: { 'gradle/gradle-build-action': './gradlew [--version]' },
};
