/** Chooses Maven's goals. A phase runs every plugin that is bound to it or to an earlier one, so those are read first. */
import { posix } from 'node:path';
import type { XmlElement } from '@rgrove/parse-xml';
import { operationsOf } from '../../effects/operations.ts';
import type { DetectedCheck } from '../detection.ts';
import type { ProjectFiles } from '../project-files.ts';
import { elementsAt, readXml, textAt } from '../xml-manifest.ts';
import type { Build } from './build.ts';

interface BoundGoal {
  /** As on the command line: `spotless:check`. */
  name: string;
  phase?: string;
  /** The execution has settings of its own, which a goal on the command line would not get. */
  isConfigured: boolean;
  /** What the exec plugin starts. */
  command: string[];
}

const afterTests =
  /^(?:none|prepare-package|package|(?:pre-|post-)?integration-test|verify|install|deploy|.*site.*|.*clean)$/;
const linters = /^(?:(?:spotless|checkstyle|pmd|ktlint|fmt|detekt):check|spring-javaformat:validate)$/;
/** Goals that rewrite the sources, and the property that switches each off. */
const fixers: Record<string, string> = {
  'spotless:apply': 'spotless.apply.skip',
  'fmt:format': 'fmt.skip',
  'formatter:format': 'formatter.skip',
  'impsort:sort': 'impsort.skip',
  'ktlint:format': 'ktlint.skip',
  'license:format': 'license.skip',
  'sortpom:sort': 'sort.skip',
  'prettier:write': 'prettier.skip',
  'spring-javaformat:apply': 'spring-javaformat.skip',
};

/** The POM in `folder` and those of its modules, by their folders. */
function readReactor(files: ProjectFiles, folder = '.', poms = new Map<string, XmlElement>()): Map<string, XmlElement> {
  const pom = poms.has(folder) ? undefined : readXml(files, posix.join(folder, 'pom.xml'));
  if (pom) poms.set(folder, pom);
  for (const module of elementsAt(pom, 'modules/module'))
    readReactor(files, posix.join(folder, module.text.trim(), '.').replace(/\/$/, ''), poms);
  return poms;
}

function pluginsOf(pom: XmlElement): XmlElement[] {
  const selfStarting = elementsAt(pom, 'profiles/profile').filter((profile) =>
    elementsAt(profile, 'activation/*').some(({ name, text }) =>
      name === 'property' ? /!|env\./.test(text) : text.trim() !== 'false',
    ),
  );
  return [pom, ...selfStarting].flatMap((part) => elementsAt(part, 'build/plugins/plugin'));
}

const prefixOf = (plugin: XmlElement): string =>
  (textAt(plugin, 'artifactId') ?? '').replace(/^maven-(.+)-plugin$|-maven-plugin$/, '$1');

const goalsOf = (plugin: XmlElement): BoundGoal[] =>
  elementsAt(plugin, 'executions/execution').flatMap((execution) =>
    elementsAt(execution, 'goals/goal').map((goal) => ({
      name: `${prefixOf(plugin)}:${goal.text.trim()}`,
      phase: textAt(execution, 'phase'),
      isConfigured: elementsAt(execution, 'configuration/*').length > 0,
      command: ['executable', 'arguments/argument'].flatMap((path) =>
        elementsAt(execution, `configuration/${path}`).map(({ text }) => text.trim()),
      ),
    })),
  );

/** Whether it starts by the end of the test phase and works on a database, a container or a release. */
function isHarmful({ name, phase, command }: BoundGoal): boolean {
  // Without a phase, these plugins start with the integration tests, or never.
  if (phase ? afterTests.test(phase) : /^(?:flyway|docker|sql|exec|liquibase):/.test(name)) return false;
  const operations = [...operationsOf(['mvn', name]), ...(command.length > 0 ? operationsOf(command) : [])];
  return operations.length > 0 || /^(?:sql:execute|docker:(?:start|push))$/.test(name);
}

export function mavenBuild(files: ProjectFiles, mvn: string, mayTest: boolean): Build {
  const poms = readReactor(files);
  const root = poms.get('.');
  const own = root ? pluginsOf(root) : [];
  const used = [...poms.values()].flatMap(pluginsOf);
  const managed = [...poms.values()]
    .flatMap((pom) => elementsAt(pom, 'build/pluginManagement/plugins/plugin'))
    .filter((plugin) => used.some((other) => prefixOf(other) === prefixOf(plugin)));
  const bound = [...used, ...managed].flatMap(goalsOf);
  const [checks, notes]: [DetectedCheck[], string[]] = [[], []];

  const late = own
    .flatMap(goalsOf)
    .filter(({ phase = 'verify', isConfigured }) => /^verify$|package/.test(phase) && !isConfigured);
  const lint = new Set(late.map(({ name }) => name).filter((name) => linters.test(name)));
  if (own.some((plugin) => prefixOf(plugin) === 'spotless')) lint.add('spotless:check');
  for (const goal of lint) checks.push({ name: goal.slice(0, goal.indexOf(':')), run: `${mvn} -B -ntp ${goal}` });

  const harmful = bound.find(isHarmful);
  if (harmful) notes.push(`The build and its tests are left out: pom.xml runs ${harmful.name} as a part of them.`);
  else {
    const skips = new Set(bound.flatMap(({ name }) => (fixers[name] ? `-D${fixers[name]}=true` : [])));
    const flags = ['-B', '-ntp', ...(poms.size > 1 ? ['--fail-at-end'] : []), ...skips].join(' ');
    checks.push(
      mayTest
        ? { name: 'test', run: `${mvn} ${flags} test`, heavy: true }
        : { name: 'build', run: `${mvn} ${flags} test-compile` },
    );
    // It reads the classes, which two runs of Maven must not write at once.
    if (late.some(({ name }) => name === 'spotbugs:check'))
      checks.push({ name: 'spotbugs', run: `${mvn} ${flags} compile spotbugs:check`, after: ['test', 'build'] });
    if (mayTest && bound.some(({ name }) => name.startsWith('failsafe:')))
      notes.push("Maven's integration tests are left out, since they usually need services. `mvn verify` runs them.");
  }
  const versions = ['maven.compiler.release', 'java.version', 'maven.compiler.target'].map((name) =>
    Number(textAt(root, `properties/${name}`)),
  );
  return { label: 'Maven', checks, notes, java: versions.find(Boolean) ?? 0 };
}
