/**
 * Tests, and builds that prerender, run the application's code, and no reading shows that this leaves a SQLite file alone.
 * So while the project holds such a file, they run in a copy, as if they were isolated.
 */
import { join, posix } from 'node:path';
import type { Check, Config } from '../config/config.ts';
import { isDatabaseFile } from '../ecosystems/file-kinds.ts';
import { entriesIn } from '../ecosystems/folder-listing.ts';
import { type Footprints, loadFootprints } from '../ecosystems/footprints.ts';
import { resolveFrom } from '../ecosystems/scripts.ts';
import type { States } from './baseline/faithful.ts';
import type { CheckRun } from './check-run.ts';
import { ignoredEntries, mayBeRead } from './ignored-changes.ts';
import { isUnder, Plan, withPredecessors } from './plan.ts';

/** How far the search goes in ignored folders. */
const maxDepth = 3;
const maxEntries = 20_000;

const namesTests = /(?<![a-z])(?:tests?|specs?)(?![a-z])/i;

const folderOf = ({ cwd = '.' }: Check): string => resolveFrom('.', cwd);

function ignoredDatabases(run: CheckRun): string[] {
  const found = ignoredEntries(run).map((path) => ({ path, depth: 0 }));
  for (const { path, depth } of found) {
    // No file in a folder for builds or caches would count.
    if (depth >= maxDepth || found.length >= maxEntries || !isDatabaseFile(`${path}/any.db`)) continue;
    const entries = entriesIn(join(run.root, path));
    // An ignored checkout, such as a worktree, is a project of its own.
    if (entries.some(({ name }) => name === '.git')) continue;
    for (const entry of entries) {
      const inner = posix.join(path, entry.name);
      if (entry.isDirectory() ? mayBeRead(inner, run) : isDatabaseFile(inner))
        found.push({ path: inner, depth: depth + 1 });
    }
  }
  return found.map(({ path }) => path).filter(isDatabaseFile);
}

/** What is spelled out or allowed to change a database is meant to. A script that cannot be read goes by its name. */
function mayOpenDatabase(check: Check, { scripts, config }: CheckRun, footprints: Footprints): boolean {
  if (check.run === undefined || check.isolated !== undefined || check.drift || check.allow?.length) return false;
  const toolsOf = (each: Check): ReturnType<Footprints['of']>[] =>
    scripts.expand(each.run ?? '', folderOf(each)).commands.map((command) => footprints.of(command));
  const followers = config.checks.filter((each) => withPredecessors([each], config.checks).includes(check));
  return (
    toolsOf(check).some((tool) => (tool ? (tool.tests ?? tool.prerenders) : namesTests.test(check.name))) &&
    !followers.some((each) => (each.drift && !each.isolated) || toolsOf(each).some((tool) => tool?.isSlowInCopy))
  );
}

/** A file in the folder of another project is that project's. */
function isInReach(path: string, check: Check, { checks }: Config): boolean {
  const own = folderOf(check);
  return isUnder(path, own) || !checks.map(folderOf).some((other) => isUnder(path, other) && !isUnder(own, other));
}

/** Where the copy would protect nothing, as for a check that starts Docker, the check runs as usual. */
async function staysInCopy(check: Check, states: States): Promise<boolean> {
  const { assertStaysInCopy, NoEvidence } = await import('./baseline/faithful.ts');
  try {
    for (const task of states.plan.tasksOf(check)) await assertStaysInCopy(task, states);
    return true;
  } catch (error) {
    if (!(error instanceof NoEvidence)) throw error;
    states.run.trace(`${check.name} would not stay in a copy: ${JSON.stringify(error.gap)}`);
    return false;
  }
}

/** Gives the config for this run. CI has nobody's data, and its later steps may want what the checks have written. */
export async function withDatabasesKept(run: CheckRun): Promise<Config> {
  const { config, trees, now } = run;
  if (!trees || !now || (run.onRequest && run.environment.variables.CI)) return config;
  const footprints = await loadFootprints();
  const candidates = config.checks.filter((check) => mayOpenDatabase(check, run, footprints));
  if (candidates.length === 0) return config;
  const databases = [...[...trees.list(now.tree).keys()].filter(isDatabaseFile), ...ignoredDatabases(run)].sort();

  let { checks } = config;
  for (const check of candidates) {
    const keptFrom = databases.find((path) => isInReach(path, check, config));
    if (!keptFrom) continue;
    const moved = checks.map((each) => (each === check ? { ...check, isolated: true, keptFrom } : each));
    const trial = { ...run, config: { ...config, checks: moved } };
    const states = { run: trial, plan: new Plan(trial), trees, now, base: now };
    const followers = moved.filter((each) => withPredecessors([each], moved).some(({ name }) => name === check.name));
    if (!(await Promise.all(followers.map((each) => staysInCopy(each, states)))).every(Boolean)) continue;
    run.trace(`${check.name} runs in a copy, to keep it from ${keptFrom}`);
    if (run.onRequest) run.warn({ kind: 'kept-from', check: check.name, file: keptFrom });
    checks = moved;
  }
  return { ...config, checks };
}
