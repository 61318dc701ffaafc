import { posix } from 'node:path';
import type { Catalog } from '../choosing/catalog.ts';
import type { SuiteSigns } from '../choosing/suites/signs.ts';

const suite: SuiteSigns = {
  source: /(?:^|\/)src\/\w*[tT]est\w*\/.*\.(?:java|kt|groovy)$/,
  // Maven leaves the classes named *IT to `mvn verify`. Gradle takes every class that has tests.
  isTest: (path, { words: [tool] }) =>
    /src\/(?:test|jvmTest)\//.test(path) &&
    (tool === 'mvn' ? /(?:\/Test\w*|Tests?|TestCase)\.\w+$/ : /(?:Tests?|Spec|IT)\.\w+$/).test(path),
  imports: (code) => code.match(/\b[A-Z]\w+/g) ?? [],
  compiles: true,
  startsApplication: /@(?:SpringBoot|Quarkus|Micronaut)Test\b/,
  browser: /^import (?:static )?(?:org\.openqa\.selenium|com\.microsoft\.playwright|com\.codeborne\.selenide)/m,
  containers: /^import org\.testcontainers|jdbc:tc:|spring\.docker\.compose\.skip\.in-tests=false/m,
  without(text, { words: [tool] }, { unfit }) {
    if (tool !== 'mvn')
      return text
        .replace(/ check\b/, ' check -x test testClasses')
        .replace(/(?<!-x) (?:test|jvmTest)\b/, ' testClasses');
    // The property takes the place of the usual names, without which the integration tests would run too.
    // The star is for nested classes.
    const usual = ['Test*', '*Test', '*Tests', '*TestCase'];
    const classes = unfit.map((path) => `!${posix.parse(path).name}*`);
    return `${text} "-Dtest=${[...usual, ...classes].join(',')}" -Dsurefire.failIfNoSpecifiedTests=false`;
  },
};

export const catalog: Catalog = {
  suite,
  tools: [
    {
      match: /^mvn(?!.* (?:test|package|verify)(?: |$))(?=.* compile .*spotbugs:check)/,
      name: 'spotbugs',
      role: 'lint',
    },
    { match: /^mvn(?=.* (?:test|package|verify)(?: |$))/, name: 'mvn test', role: 'test' },
    { match: /^mvn(?=.* (?:test-)?compile(?: |$))/, name: 'mvn compile', role: 'build' },
    ...['spotless', 'checkstyle', 'pmd', 'ktlint', 'detekt', 'fmt', 'formatter', 'spring-javaformat'].map((name) => ({
      match: new RegExp(`^mvn(?=.*[ :]${name}(?:-maven-plugin)?:(?:check|validate)\\b)`),
      name,
      role: 'lint' as const,
    })),
    // Two runs of Gradle in one folder wait for each other, so all of its tasks count as one tool.
    { match: /^gradle(?=.*(?<!-x) (?:check|build|test|jvmTest)(?: |$))/, role: 'test' },
    { match: /^gradle(?=.* (?:testClasses|assemble))/, role: 'build' },
    { match: /^gradle(?=.* (?:\w+Check|detekt|lint))/, role: 'lint' },
    { match: /^(?:ktlint|detekt)/, role: 'lint', fixing: { drop: /-F|--format|--auto-correct/ } },
  ],
  hazards: {
    'starts a server': [/^(?:mvn|gradle) .*\b(?:spring-boot:run|quarkus:dev|bootRun|quarkusDev)\b/],
    'rewrites files': [
      /^mvn .*:(?:apply|format|sort|write)\b/,
      /^gradle.*(?<!-x) (?:spotless\w*Apply|\w+Format|formatKotlin|apiDump)\b/,
      /^(?:ktlint|detekt)(?: .*)? (?:-F|--format|--auto-correct)(?: |$)/,
    ],
    'installs or downloads something': [/^mvn(?: .*)? install(?: |$)/, /^gradle .*publishToMavenLocal/],
  },
};
