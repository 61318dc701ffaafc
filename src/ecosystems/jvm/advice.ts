import type { Advise } from '../faults.ts';

export const advise: Advise = ({ kind, ecosystem }) =>
  kind === 'runtime' && ecosystem === 'jvm'
    ? {
        problem: 'The build does not find the version of Java that it needs.',
        fix: "Install that JDK, and set JAVA_HOME for the agent's host.",
      }
    : undefined;
