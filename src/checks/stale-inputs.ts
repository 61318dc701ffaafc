/** `inputs` that leave out documents were sound when they were written. This notices the change that ends that. */
import { globMatcher, leavesOutDocuments } from '../config/globs.ts';
import { isCode, loadFootprints, namesDocuments } from '../ecosystems/footprints.ts';
import { isManifest } from '../ecosystems/index.ts';
import type { CheckRun } from './check-run.ts';

export async function warnOfStaleInputs(run: CheckRun): Promise<void> {
  const { config, trees, base, now, scripts } = run;
  if (!trees || !base || !now) return;
  const changes = trees.changes(base.tree, now.tree);
  if (!changes.some(({ path }) => isCode(path) || isManifest(path))) return;
  const footprints = changes.some(({ path }) => isManifest(path)) ? await loadFootprints() : undefined;
  const reaches = (path: string, lines: string[]): boolean =>
    isManifest(path)
      ? footprints?.declares('documentTools', lines.join('\n')) === true
      : isCode(path) && lines.some((line) => namesDocuments.test(line));
  const files = [...trees.hunks(base.tree, now.tree)]
    .filter(([path, hunks]) => hunks.some(({ added, removed }) => reaches(path, added) && !reaches(path, removed)))
    .map(([path]) => path);

  for (const { name, inputs = [], run: command = '', cwd = '.' } of config.checks) {
    const file = files.length > 0 && inputs.some(leavesOutDocuments) && files.find(globMatcher(inputs));
    if (!file) continue;
    const tools = footprints ?? (await loadFootprints());
    if (scripts.expand(command, cwd).commands.some((each) => tools.of(each)?.reads !== 'code'))
      run.warn({ kind: 'stale-inputs', check: name, file });
  }
}
