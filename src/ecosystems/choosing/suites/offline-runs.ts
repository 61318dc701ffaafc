/**
 * Tests that run offline cannot get to the person's database or accounts. So a guess that one might is no reason to leave
 * it out there. What is left out is only what plainly could not pass.
 */
import { manifestsOf, sharedTexts } from './databases.ts';
import { evidenceFor } from './evidence.ts';
import { replacesNetwork, requestsPublicAddress } from './outside-services.ts';
import { ownDatabase, withSqliteChosen } from './own-database.ts';
import type { RunInCi } from './signs.ts';
import type { Suite } from './suite.ts';

/** These make the tests' environment as they start, and download what it needs. */
const makesEnvironment = /\b(?:uvx|pipx|pixi|hatch|tox|nox|deno)\b|\buv tool /;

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

/** No list of clients is complete, but nearly every one is given an address. A namespace or a schema is never fetched. */
const namesPlace =
  /\w:\/\/(?!www\.w3\.org|json-schema\.org|example\.)|\blocalhost\b|\b127\.0\.0\.1\b|["'](?:docker|podman)[ "']/;

/** Whether the code beside the tests may have a way to a database, a service or a container engine. */
export function hasWayOut(suite: Suite): boolean {
  const { database, connects, callsService, containers } = suite.signs;
  return (
    database?.driver.test(manifestsOf(suite)) === true ||
    [namesPlace, connects, callsService, containers].some((sign) => sign && suite.files.matching(sign).length > 0)
  );
}
