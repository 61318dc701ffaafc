/** Chooses Maven's goals. A phase runs every plugin that is bound to it or to an earlier one, so those are read first. */
import { operationsOf } from '../../effects/operations.ts';
import { type Argument, argumentsOf, type CiCommand, plainest, sharedBy, spelled } from '../ci-commands.ts';
import type { DetectedCheck } from '../detection.ts';
import type { ProjectFiles } from '../project-files.ts';
import { textAt } from '../xml-manifest.ts';
import type { Build } from './build.ts';
import { linters as linterGoals, lintersOf } from './maven-linters.ts';
import { type BoundGoal, pluginsOf, readReactor } from './pom.ts';

const afterTests =
  /^(?:none|prepare-package|package|(?:pre-|post-)?integration-test|verify|install|deploy|.*site.*|.*clean)$/;
/** Goals that rewrite the sources, and the property that switches each off. */
const fixers: Record<string, string> = {
  'spotless:apply': 'spotless.apply.skip',
  'fmt:format': 'fmt.skip',
  'formatter:format': 'formatter.skip',
  'impsort:sort': 'impsort.skip',
  'ktlint:format': 'ktlint.skip',
  'license:format': 'license.skip',
  'license:update-file-header': 'license.skipUpdateLicense',
  'editorconfig:format': 'editorconfig.skip',
  'rewrite:run': 'rewrite.skip',
  'sortpom:sort': 'sort.skip',
  'prettier:write': 'prettier.skip',
  'spring-javaformat:apply': 'spring-javaformat.skip',
};

const takesValue = /^(?:-[PfsTt]|-pl|-rf|--(?:activate-profiles|file|settings|threads|toolchains|projects))$/;
const testingPhase = /^(?:test|package|integration-test|verify|install)$/;
const skipsTests = /^-D(?:skipTests|maven\.test\.skip)(?:=true)?$/;
/** The flags that choose modules or groups of tests, switch a plugin off, or make warnings count. */
const shapesTests =
  /^(?:-pl|--projects|-am|--also-make)$|^-D(?:groups=|excludedGroups=|[\w.-]*(?:skip|failOnWarning))(?!.*=false)/i;

/** Whether it starts by the end of the test phase and works on a database, a container or a release. */
export function isHarmful({ name, phase, command }: BoundGoal): boolean {
  // Without a phase, these plugins start with the integration tests, or never.
  if (phase ? afterTests.test(phase) : /^(?:flyway|docker|sql|exec|liquibase):/.test(name)) return false;
  const operations = [...operationsOf(['mvn', name]), ...(command.length > 0 ? operationsOf(command) : [])];
  return operations.length > 0 || /^(?:sql:execute|docker:(?:start|push))$/.test(name);
}

const isEarly = ({ name, phase }: BoundGoal): boolean =>
  phase ? !afterTests.test(phase) : name.startsWith('frontend:');
const isForNode = ({ name, command: [program = ''] }: BoundGoal): boolean =>
  name.startsWith('frontend:') || /(?:^|\/)(?:p?npm|npx|yarn|bun|bower|ng|node|grunt|gulp)\b[^/]*$/.test(program);
const installs = ({ name, command }: BoundGoal): boolean =>
  name.startsWith('frontend:') ||
  /\b(?:p?npm|yarn|bun|bower|pip3?)\b\S* (?:.* )?(?:install|ci|i)\b|^yarn\S*$/.test(command.join(' '));

/** Nothing if the POM leaves no way to switch it off. */
function switchOf({ name, skip }: BoundGoal): string | undefined {
  if (skip) return /^\$\{([\w.-]+)\}$/.exec(skip)?.[1];
  const goal = name.replace(/.*:/, '').replace('node-and-yarn', 'yarn');
  return name.startsWith('exec:') ? 'exec.skip' : `skip.${goal.replace(/-(?:and-)?/g, '')}`;
}

/**
 * A build may install a front end's packages into the project. The steps that need those go with it. Gives the
 * properties for that, or the goal that cannot be switched off without others.
 */
function withoutInstalls(bound: BoundGoal[]): { properties: string[]; stuck?: BoundGoal } {
  const early = bound.filter((goal) => isEarly(goal) && goal.skip !== 'true');
  if (!early.some(installs)) return { properties: [] };
  const unwanted = early.filter((goal) => installs(goal) || isForNode(goal));
  const needed = early.filter((goal) => goal.name.startsWith('exec:') && !unwanted.includes(goal)).map(switchOf);
  const stuck = unwanted.find((goal) => !switchOf(goal) || needed.includes(switchOf(goal)));
  return { properties: unwanted.flatMap((goal) => switchOf(goal) ?? []), stuck };
}

/** Without a goal, Maven runs the POM's default ones. A goal may come with its plugin's group and version. */
function goalsIn(args: Argument[], defaults = ''): string[] {
  const named = args.map(([word]) => word).filter((word) => /^\w/.test(word));
  return (named.length > 0 ? named : defaults.split(/\s+/)).map((goal) =>
    goal.replace(/^[\w.-]+:(?:maven-)?([\w-]+?)(?:-maven)?-plugin(?::\d[^:]*)?:/, '$1:'),
  );
}

const profilesIn = (args: Argument[]): string[] =>
  args.flatMap(([word, value]) =>
    /^(?:-P|--activate-profiles)/.test(word) ? (value ?? word.slice(2)).split(',') : [],
  );

/** The flags that stop what a phase would rewrite or install. */
const switchesFor = (bound: BoundGoal[]): string[] =>
  [...bound.flatMap(({ name }) => fixers[name] ?? []), ...withoutInstalls(bound).properties].map(
    (name) => `-D${name}=true`,
  );

const onlyReports = /^(?:clean|checkstyle:checkstyle|pmd:(?:pmd|cpd)|spotbugs:spotbugs)$/;

/** What a run of linters starts that is not known to only read: a goal that it names, or one that comes with a phase. */
export function unknownGoal(words: string[], files: ProjectFiles): string | undefined {
  const args = argumentsOf({ words } as CiCommand, takesValue);
  const others = goalsIn(args).filter((goal) => !(goal.replace(/@.*/, '') in linterGoals) && !onlyReports.test(goal));
  const named = others.find((goal) => goal.includes(':') || afterTests.test(goal));
  if (named || others.length === 0) return named;
  const bound = pluginsOf(readReactor(files), profilesIn(args)).flatMap(({ goals }) => goals);
  const isOn = (goal: BoundGoal): boolean => switchesFor([goal]).some((flag) => !words.includes(flag));
  return (withoutInstalls(bound).stuck ?? bound.find((goal) => isHarmful(goal) || isOn(goal)))?.name;
}

export function mavenBuild(files: ProjectFiles, mvn: string, mayTest: boolean, ci: CiCommand[]): Build {
  const poms = readReactor(files);
  const root = poms.get('.');
  const argsOf = (run: CiCommand): Argument[] => argumentsOf(run, takesValue);
  const goalsOf = (run: CiCommand): string[] => goalsIn(argsOf(run), textAt(root, 'build/defaultGoal'));
  const plugins = pluginsOf(poms, profilesIn(ci.flatMap(argsOf)));
  const linters = lintersOf(poms, plugins, ci.flatMap(goalsOf));
  // A profile of CI is switched on only for a linter's sake.
  const bound = plugins
    .filter(
      ({ profile }) => !profile || linters.some(({ args, compiles }) => compiles && args.includes(`-P${profile}`)),
    )
    .flatMap(({ goals }) => goals);
  const checks: DetectedCheck[] = linters
    .filter(({ compiles }) => !compiles)
    .map(({ name, args, isNamedByCi }) => ({
      name,
      run: `${mvn} -B -ntp ${args.join(' ')}`,
      unless: isNamedByCi ? 'tool' : undefined,
    }));
  const notes: string[] = [];

  const { properties, stuck } = withoutInstalls(bound);
  const harmful = bound.find(isHarmful) ?? stuck;
  if (harmful) notes.push(`The build and its tests are left out: pom.xml runs ${harmful.name} as a part of them.`);
  else {
    if (properties.length > 0)
      notes.push("Maven's steps for the front end are switched off, since they install packages.");
    const start = [mvn, '-B', '-ntp', ...(poms.size > 1 ? ['--fail-at-end'] : []), ...new Set(switchesFor(bound))];
    const testRuns = ci.filter(
      (run) => goalsOf(run).some((goal) => testingPhase.test(goal)) && !run.words.some((word) => skipsTests.test(word)),
    );
    const scope = spelled(sharedBy(plainest(testRuns).map(argsOf)).filter(([word]) => shapesTests.test(word)));
    const run = [...start, ...scope, mayTest ? 'test' : 'test-compile'].join(' ');
    checks.push(mayTest ? { name: 'test', run, heavy: true } : { name: 'build', run });
    // Two runs of Maven must not write the classes at once.
    for (const { name, args } of linters.filter(({ compiles }) => compiles))
      checks.push({ name, run: [...start, ...args].join(' '), after: checks.slice(-1).map((last) => last.name) });
    if (mayTest && bound.some(({ name }) => name.startsWith('failsafe:')))
      notes.push("Maven's integration tests are left out, since they usually need services. `mvn verify` runs them.");
  }
  const versions = ['maven.compiler.release', 'java.version', 'maven.compiler.target'].map((name) =>
    Number(textAt(root, `properties/${name}`)),
  );
  const hasGate = bound.some(({ name, phase = 'verify' }) => name === 'jacoco:check' && !afterTests.test(phase));
  const setsHooks = bound.some(({ name, command }) => /hook/i.test(name) || command.includes('core.hooksPath'));
  return { label: 'Maven', checks, notes, java: versions.find(Boolean) ?? 0, hasGate, setsHooks };
}
