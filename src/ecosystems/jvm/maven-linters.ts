/** The linters that `mvn test` does not reach: those bound to a later phase, and those that CI names. */
import { textAt } from '../xml-manifest.ts';
import type { Plugin, Reactor } from './pom.ts';

/** Each goal, with the phase that has to run before it if it reads classes. */
export const linters: Record<string, string> = {
  'spotless:check': '',
  'checkstyle:check': '',
  'ktlint:check': '',
  'detekt:check': '',
  'fmt:check': '',
  'formatter:validate': '',
  'impsort:check': '',
  'prettier:check': '',
  'sortpom:verify': '',
  'editorconfig:check': '',
  'license:check': '',
  'apache-rat:check': '',
  'spring-javaformat:validate': '',
  'pmd:cpd-check': '',
  'javadoc:javadoc': 'compile',
  'pmd:check': 'compile',
  'spotbugs:check': 'compile',
  'forbiddenapis:check': 'compile',
  'modernizer:modernizer': 'test-compile',
  'dependency:analyze-only': 'test-compile',
};

/** Without it, `sortpom:verify` sorts the POM and passes. */
export const failIfUnsorted = '-Dsort.verifyFail=stop';

/** Unless an execution names a phase, these are a part of `mvn test` already. */
const startsEarly = /^(?:formatter|impsort|prettier|sortpom|forbiddenapis|modernizer):/;

export interface LinterRun {
  name: string;
  args: string[];
  compiles: boolean;
  isNamedByCi: boolean;
}

/** `inCi` are the phases and goals that CI asks for. */
export function lintersOf(poms: Reactor, plugins: Plugin[], inCi: string[]): LinterRun[] {
  // A parent from a registry cannot be read, but a build lists its linter only to have it run.
  const parentMayBind =
    !/^(?:spring-boot-starter-parent)?$/.test(textAt(poms.get('.'), 'parent/artifactId') ?? '') &&
    inCi.some((phase) => /^(?:verify|install)$/.test(phase));

  /** The goal as the command line has to name it, if it is wanted. */
  const callOf = (goal: string, { prefix, goals }: Plugin): string | undefined => {
    if (!goal.startsWith(`${prefix}:`)) return undefined;
    if (inCi.includes(goal)) return goal;
    const late = goals.find(
      ({ name, phase }) => name === goal && (phase ? /verify|package|install/.test(phase) : !startsEarly.test(goal)),
    );
    if (late) return late.execution ? `${goal}@${late.execution}` : goal;
    const isInherited = parentMayBind && goals.length === 0 && goal.endsWith(':check');
    return prefix === 'spotless' || isInherited ? goal : undefined;
  };

  return Object.entries(linters).flatMap(([goal, phase]) => {
    const users = plugins.filter((plugin) => callOf(goal, plugin));
    const [first] = users;
    const call = first ? callOf(goal, first) : inCi.find((each) => each === goal);
    const modules = users.some(({ module }) => module === '.') ? [] : users.map(({ module }) => module);
    const isParent = modules.some((module) => textAt(poms.get(module), 'packaging') === 'pom');
    // Single modules cannot be compiled without those that they depend on.
    if (!call || (phase && modules.length > 0 && !isParent)) return [];
    const args = [
      ...(first?.profile ? [`-P${first.profile}`] : []),
      ...(modules.length > 0 ? ['-pl', [...new Set(modules)].join(',')] : []),
      ...(isParent ? ['-amd'] : []),
      ...(phase ? [phase] : []),
      call,
      ...(goal === 'sortpom:verify' ? [failIfUnsorted] : []),
    ];
    return { name: linterName(goal), args, compiles: phase !== '', isNamedByCi: inCi.includes(goal) };
  });
}

export const linterName = (goal: string): string =>
  goal === 'pmd:cpd-check' ? 'cpd' : goal.slice(0, goal.indexOf(':'));
