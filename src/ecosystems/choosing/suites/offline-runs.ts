/**
 * Tests that run offline cannot get to the person's database or accounts. So a guess that one might is no reason to leave
 * it out there. What is left out is only what plainly could not pass.
 */
import { type ProjectFiles, workflowsIn } from '../../project-files.ts';
import { withoutComments } from '../source-files.ts';
import { manifestsOf, sharedTexts } from './databases.ts';
import { evidenceFor } from './evidence.ts';
import { replacesNetwork, requestsPublicAddress } from './outside-services.ts';
import { ownDatabase, withSqliteChosen } from './own-database.ts';
import type { RunInCi } from './signs.ts';
import type { Suite } from './suite.ts';

/** These make the tests' environment as they start, and download what it needs. */
const makesEnvironment = /\b(?:uvx|pipx|pixi|hatch|tox|nox)\b|\buv tool /;

/** Whether tests are meant to use the network: for a database of their own on a server, or for a public address as in CI. */
export function needsNetwork(suite: Suite, given: RunInCi): boolean {
  const { signs, command, files, tests } = suite;
  if (makesEnvironment.test(`${command.launcher} ${command.path}`)) return true;
  const [ci, manifests] = [withSqliteChosen(suite, given), manifestsOf(suite)];
  const doesWithout = ci.runs.some(({ hasDatabase }) => !hasDatabase);
  if (!doesWithout && signs.database?.driver.test(manifests))
    if (
      signs.database.own?.test(manifests) ||
      (ci.runs.length === 0 && ownDatabase(suite, sharedTexts(suite)) === 'named')
    )
      return true;
  const asking = tests.filter((test) => files.ask(requestsPublicAddress, test) && !suite.shows(replacesNetwork, test));
  const evidence = asking.length > 0 ? evidenceFor(suite, ci) : undefined;
  return asking.some((test) => evidence?.(test).standing === 'proven' && !suite.shows(/mock|stub|patch/i, test));
}

const sandbox = /\b(?:bubblewrap|bwrap|firejail|nsjail|sandbox-exec)\b/;

/** Whether CI has a sandbox, and starts most of these tests only through a program that is not known. The bare runner lacks what that protects. */
export function isOnlyRunFenced(suite: Suite, ci: RunInCi, root: ProjectFiles): boolean {
  const isUnknown = (line: string): boolean =>
    /^\s*(?!(?:cargo|go|npm|pnpm|yarn|bun|deno|dotnet|make|just|echo|cd) )[\w./-]+ (?:run )?tests?\b|\b(?:bwrap|firejail|nsjail|sandbox-exec) /.test(
      line,
    );
  if (
    suite.command.folder !== '.' ||
    !ci.lines.some(isUnknown) ||
    !sandbox.test(withoutComments(root.read(...workflowsIn(root))))
  )
    return false;
  const evidence = evidenceFor(suite, ci);
  return suite.tests.filter((test) => evidence(test).run === 'unknown').length * 2 > suite.tests.length;
}
