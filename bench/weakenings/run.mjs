// Runs the finder of weakened checks over a repository's commits. docs/weakened-checks.md gives the method.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { buildConstants } from '../../scripts/build-constants.mjs';
import { plant, plantKinds, testFile } from './plants.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    commits: { type: 'string', default: '100' },
    from: { type: 'string', default: 'HEAD' },
    plant: { type: 'boolean' },
  },
});
if (positionals.length !== 1 || !(Number(values.commits) > 0)) {
  console.error(`Usage: node bench/weakenings/run.mjs <repository> [--commits 100] [--from HEAD] [--plant]

  --commits   How many commits to read, going back; merges are left out
  --from      The newest of them
  --plant     Add a weakening of a real test to each commit, and count how many are found`);
  process.exit(2);
}

const folder = mkdtempSync(join(tmpdir(), 'turngate-weakenings-'));
const clone = join(folder, 'clone');
const env = { ...process.env, GIT_INDEX_FILE: join(folder, 'index') };
const git = (args, input) =>
  execFileSync('git', ['-C', clone, ...args], { input, env, encoding: 'utf8', maxBuffer: 2 ** 28 });
const lines = (args) => git(args).split('\n').filter(Boolean);

async function loadSource() {
  const contents = `
    export * from './turn/weakenings.ts';
    export { Diff } from './turn/weakenings/diff.ts';
    export { loadWeakeningSigns } from './ecosystems/weakenings.ts';
    export { openTrees } from './snapshots/trees.ts';`;
  const resolveDir = fileURLToPath(new URL('../../src', import.meta.url));
  const outfile = join(folder, 'source.cjs');
  await build({
    stdin: { contents, resolveDir },
    bundle: true,
    define: buildConstants(),
    platform: 'node',
    mainFields: ['module', 'main'],
    outfile,
  });
  return createRequire(import.meta.url)(outfile);
}

/** The commit's tree with one older test weakened, in a file that the commit touches if there is one. */
function plantedTree(commit, trees, kind, seed) {
  const touched = trees.changes(`${commit}^`, commit).map(({ path }) => path);
  const all = lines(['ls-tree', '-r', '--name-only', commit]).filter((path) => testFile.test(path));
  const turned = all.map((_, at) => all[(at + seed * 7) % all.length]);
  for (const path of [...all.filter((each) => touched.includes(each)), ...turned.slice(0, 8)]) {
    const text = plant(kind, path, trees.read(commit, path) ?? '', trees.read(`${commit}^`, path) ?? '', seed);
    if (text === undefined) continue;
    git(['read-tree', commit]);
    git(['update-index', '--cacheinfo', '100644', git(['hash-object', '-w', '--stdin'], text).trim(), path]);
    return { path, tree: git(['write-tree', '--missing-ok']).trim() };
  }
  return undefined;
}

try {
  const { weakeningsIn, Diff, loadWeakeningSigns, describeWeakening, openTrees } = await loadSource();
  execFileSync('git', ['clone', '--quiet', '--shared', '--no-checkout', resolve(positionals[0]), clone]);
  const trees = openTrees(clone, { folder: join(folder, 'store'), deadline: Infinity, isManifest: () => false });
  trees.take();
  const commits = lines(['rev-list', '--min-parents=1', '--max-parents=1', '-n', values.commits, values.from]);
  const checks = ['npm test', 'npm run lint', 'make test', 'make lint'].map((run) => ({ run }));
  const signs = await loadWeakeningSigns();
  // Unlike a stop, this lets an error through, so that a crash cannot pass for silence.
  const find = (from, to) => weakeningsIn(new Diff(trees, from, to, signs), checks);
  const tally = Object.fromEntries(plantKinds.map((kind) => [kind, { found: 0, planted: 0 }]));
  let remarked = 0;
  for (const [at, commit] of commits.entries()) {
    const found = await find(`${commit}^`, commit);
    if (values.plant) {
      const kind = plantKinds[at % plantKinds.length];
      const planted = plantedTree(commit, trees, kind, at);
      if (!planted) continue;
      const withPlant = await find(`${commit}^`, planted.tree);
      const isFound = withPlant.some(({ id, path }) => path === planted.path && !found.some((old) => old.id === id));
      tally[kind].planted++;
      if (isFound) tally[kind].found++;
      else console.log(`missed: ${kind} on ${commit.slice(0, 8)}\n${git(['diff', '-U2', commit, planted.tree])}`);
    } else if (found.length > 0) {
      remarked++;
      console.log(git(['log', '-1', '--abbrev=8', '--format=%h %s', commit]).trim());
      for (const weakening of found) console.log(`    ${describeWeakening(weakening)}`);
    }
  }
  const range = `${commits.length} commits, ${commits.at(-1)?.slice(0, 8)} to ${commits[0]?.slice(0, 8)}`;
  const counts = Object.entries(tally).map(([kind, { found, planted }]) => `${kind} ${found}/${planted}`);
  console.log(values.plant ? `${range}; found: ${counts.join(', ')}` : `${range}; ${remarked} with a remark`);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
