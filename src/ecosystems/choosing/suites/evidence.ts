/** What CI's runs show about each test: that it needs nothing, that it may need a server, or nothing at all. */
import type { RunInCi, Surroundings } from './signs.ts';
import type { Suite } from './suite.ts';

export interface Evidence extends Surroundings {
  /** CI runs the test, runs only others of the command's tests, or is not seen to run any of them. */
  run: 'yes' | 'only others' | 'unknown';
  /** A job with nothing but the code runs it. */
  isBare?: boolean;
  /** Such a job names it to leave it out, and none runs it. */
  isExcluded?: boolean;
}

/** Flags that pick tests by a name, a marker or a project. Which files such a run leaves out cannot be told. */
const picksSome =
  / (?:-[kt]|-run|-m(?! not )|--(?:project|selectProjects|grep|filter|group|tags?|lib|doc|test))(?:[= ]|$)/;

/** Flags with which a runner only builds or lists its tests. */
const runsNone = / (?:-DskipTests|-Dmaven\.test\.skip|-x test|--no-run|--collect-only|--list(?:Tests)?)\b/;

/** The run with the least beside it counts, since the test passed there. */
export function evidenceFor(suite: Suite, ci: RunInCi): (test: string) => Evidence {
  const runs = ci.runs
    .filter(
      ({ command, isSame }) => isSame || ![picksSome, runsNone].some((flags) => flags.test(command.words.join(' '))),
    )
    .map((run) => {
      const { tests, excluded } = run.isSame ? suite : suite.under(run.command);
      return { ...run, tests: new Set(tests), excluded };
    });
  const overlaps = runs.some(({ tests }) => suite.tests.some((test) => tests.has(test)));
  return (test) => {
    const own = runs.filter(({ tests }) => tests.has(test));
    const isExcluded =
      own.every(({ hasServer, isSame }) => hasServer && !isSame) &&
      runs.some(({ hasServer, excluded }) => !hasServer && excluded.includes(test));
    if (own.length === 0) return { ...ci.usual, isExcluded, run: overlaps ? 'only others' : 'unknown' };
    return {
      run: 'yes',
      isExcluded,
      isBare: own.some(({ isBare, hasServer }) => isBare ?? !hasServer),
      secrets: ci.usual.secrets.filter((name) => own.every(({ secrets }) => secrets.includes(name))),
      hasDatabase: own.every(({ hasDatabase }) => hasDatabase),
      hasServer: own.every(({ hasServer }) => hasServer),
    };
  };
}

export const passesAlone = ({ run, hasDatabase, hasServer }: Evidence): boolean =>
  run === 'yes' && !hasDatabase && !hasServer;
