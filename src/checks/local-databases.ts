/**
 * No reading shows that tests leave a SQLite file alone. So while the project holds such a file, they run in a copy, as if
 * they were isolated.
 */
import { join, posix } from 'node:path';
import type { Check, Config } from '../config/config.ts';
import { isDatabaseFile } from '../ecosystems/file-kinds.ts';
import { entriesIn } from '../ecosystems/folder-listing.ts';
import { type Footprints, loadFootprints } from '../ecosystems/footprints.ts';
import { type Command, readIfThere, resolveFrom } from '../ecosystems/scripts.ts';
import type { States } from './baseline/faithful.ts';
import type { CheckRun } from './check-run.ts';
import { ignoredEntries, mayBeRead } from './ignored-changes.ts';
import { driftsInTree, isUnder, Plan, withPredecessors } from './plan.ts';

/** How far the search goes in ignored folders. */
const maxDepth = 3;
const maxEntries = 20_000;

const namesTests = /(?<![a-z])(?:tests?|specs?|unit|integration|e2e)(?![a-z])/i;
/** Other programs that are not known may have to compile or install everything anew in a copy. */
const runsScripts =
  /^(?:node|tsx|ts-node|bun|deno|python[\d.]*|coverage|django-admin|php|paratest|ruby|rake|playwright|cypress)$/;

const folderOf = ({ cwd = '.' }: Check): string => resolveFrom('.', cwd);

/** The check, and those that run after it. */
const followersOf = ({ name }: Check, checks: Check[]): Check[] =>
  checks.filter((each) => withPredecessors([each], checks).some((earlier) => earlier.name === name));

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

/** Agents and editors keep databases in hidden folders too. One there is the project's if its code or settings name the folder. */
function isOwn(path: string, { root, trees }: CheckRun): boolean {
  const hidden = path.split('/').find((name) => name.startsWith('.'));
  if (!hidden || readIfThere(root, '.env')?.includes(hidden)) return true;
  try {
    const others = ['**/*.md', '**/.*', '**/.*/**', '**/turngate.json*'].map((glob) => `:(exclude,glob)${glob}`);
    trees?.ask('grep', '--quiet', '--untracked', '-IF', '-e', hidden, '--', ...others);
    return true;
  } catch {
    return false;
  }
}

/** A script that cannot be read goes by its words and the check's name. */
function mayOpenDatabase(check: Check, { scripts, config, workspace }: CheckRun, footprints: Footprints): boolean {
  if (check.run === undefined || check.isolated !== undefined || check.drift) return false;
  const commandsOf = (each: Check): Command[] => {
    const { run = '', scope } = each;
    const packages = scope === 'affected' ? workspace.ableToRun(run).map(({ dir }) => dir) : [];
    return [folderOf(each), ...packages].flatMap((folder) => scripts.expand(run, folder).commands);
  };
  const runsTests = (command: Command): boolean | undefined => {
    const [tool, { words }] = [footprints.of(command), command];
    if (tool) return tool.tests;
    return runsScripts.test(words[0] ?? '') && namesTests.test(`${check.name} ${words.slice(0, 4).join(' ')}`);
  };
  const needsTree = (each: Check): boolean =>
    driftsInTree(each) || commandsOf(each).some((command) => footprints.of(command)?.isSlowInCopy);
  return commandsOf(check).some(runsTests) && !followersOf(check, config.checks).some(needsTree);
}

/** A file in the folder of another project is that project's. The packages of a workspace share theirs. */
function isInReach(path: string, check: Check, { config, workspace }: CheckRun): boolean {
  const own = folderOf(check);
  const isShared = [path, `${own}/.`].every((each) => workspace.containing(each).length > 0);
  const isOthers = config.checks.map(folderOf).some((other) => isUnder(path, other) && !isUnder(own, other));
  return isUnder(path, own) || isShared || !isOthers;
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
  const databases = [...[...trees.list(now.tree).keys()].filter(isDatabaseFile), ...ignoredDatabases(run)]
    .filter((path) => isOwn(path, run))
    .sort();

  let { checks } = config;
  for (const check of candidates) {
    const keptFrom = databases.filter((path) => isInReach(path, check, run));
    const [file] = keptFrom;
    if (!file) continue;
    const moved = checks.map((each) => (each === check ? { ...check, isolated: true, keptFrom } : each));
    const trial = { ...run, config: { ...config, checks: moved } };
    const states = { run: trial, plan: new Plan(trial), trees, now, base: now };
    if (!(await Promise.all(followersOf(check, moved).map((each) => staysInCopy(each, states)))).every(Boolean))
      continue;
    run.trace(`${check.name} runs in a copy, to keep it from ${file}`);
    if (run.onRequest) run.warn({ kind: 'kept-from', check: check.name, file });
    checks = moved;
  }
  return { ...config, checks };
}
