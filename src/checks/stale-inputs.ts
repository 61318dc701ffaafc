/**
 * The documents and images that `init` took out of a check's `inputs` were unread at that time. When one of them
 * changes, this looks again, so that an edit of it is checked if the project has come to use it.
 */
import type { Check, Config } from '../config/config.ts';
import { globMatcher } from '../config/globs.ts';
import { isUnreadGlob, withoutUnreadGlobs } from '../ecosystems/tuning/unread-files.ts';
import { pathsOf } from '../snapshots/trees.ts';
import { baseOf, type CheckRequest, type CheckRun } from './check-run.ts';

/** The changed files that only `init`'s globs keep from the check. Without a start, any file may have changed. */
function changesLeftOut({ name, inputs = [] }: Check, request: CheckRequest): string[] {
  const { trees, now } = request;
  if (!trees || !now || !inputs.some(isUnreadGlob)) return [];
  const base = baseOf(request, name);
  const changed = base ? pathsOf(trees.changes(base.tree, now.tree)) : [...trees.list(now.tree).keys()];
  const [counts, wouldCount] = [globMatcher(inputs), globMatcher(withoutUnreadGlobs(inputs) ?? ['**'])];
  return changed.filter((path) => wouldCount(path) && !counts(path));
}

/** Gives the config for this run, without the globs that have gone stale. */
export async function withSoundInputs(current: CheckRun): Promise<Config> {
  const { root, config, environment, workspace, scripts, warn } = current;
  const leftOut = config.checks.map((check) => changesLeftOut(check, current));
  if (leftOut.every((paths) => paths.length === 0)) return config;
  const [{ unreadToday }, { loadFootprints }, { projectFiles }] = await Promise.all([
    import('../ecosystems/tuning/site.ts'),
    import('../ecosystems/footprints.ts'),
    import('../ecosystems/project-files.ts'),
  ]);
  const site = {
    files: projectFiles(root, environment.variables),
    workspace,
    reader: scripts,
    footprints: await loadFootprints(),
  };
  const checks = config.checks.map((check, at): Check => {
    const [{ name, run, inputs = [] }, paths = []] = [check, leftOut[at]];
    const bare = run === undefined ? undefined : { ...check, run, inputs: withoutUnreadGlobs(inputs) };
    const unread = bare && paths.length > 0 && unreadToday(bare, site);
    const file = unread && paths.find(globMatcher(['**', ...unread]));
    if (!file) return check;
    warn({ kind: 'stale-inputs', check: name, file });
    return { ...check, inputs: [...(bare.inputs ?? ['**']), ...unread] };
  });
  return { ...config, checks };
}
