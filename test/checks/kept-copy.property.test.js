import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { KeptCopy } from '../../src/checks/kept-copy.ts';
import { takeSnapshot, treesOf } from '../../src/checks/snapshot.ts';
import { environmentOf } from '../../src/hosts/facts.ts';
import { posix } from '../support/gated.js';
import { scratch } from '../support/scratch.js';

const name = fc.constantFrom('a', 'a/b', 'c.txt', 'dist', 'dist/d', 'dist/e/f', 'node_modules/.made/g');
const step = fc.record({
  where: fc.constantFrom('tree', 'tree', 'copy'),
  action: fc.constantFrom('write', 'write', 'backdate', 'remove', 'chmod', 'link'),
  name,
  text: fc.constantFrom('one', 'two'),
});

function act(root, { action, name, text }) {
  const file = path.join(root, name);
  const stats = fs.existsSync(file) && fs.lstatSync(file);
  if (action === 'chmod') return stats?.isFile?.() && fs.chmodSync(file, 0o755);
  const blocker = path.join(root, name.split('/')[0]);
  if (!fs.lstatSync(blocker, { throwIfNoEntry: false })?.isDirectory()) fs.rmSync(blocker, { force: true });
  fs.rmSync(file, { force: true, recursive: true });
  if (action === 'remove') return;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  if (action === 'link') return fs.symlinkSync(text, file);
  fs.writeFileSync(file, text);
  // What a check writes in the copy has the time of that moment.
  if (action === 'backdate' && !root.includes('copies')) fs.utimesSync(file, 1000, 1000);
}

const contentOf = (root) =>
  fs
    .readdirSync(root, { recursive: true })
    .filter((name) => !/^\.git(?:$|\/)/.test(name))
    .sort()
    .map((name) => {
      const [file, stats] = [path.join(root, name), fs.lstatSync(path.join(root, name))];
      return [
        name,
        stats.isFile() ? [stats.mode, fs.readFileSync(file, 'utf8')] : stats.isSymbolicLink() && fs.readlinkSync(file),
      ];
    });

async function updated({ root }) {
  const [trees, environment] = [treesOf(root, Infinity), environmentOf({})];
  const copy = new KeptCopy(root, trees, takeSnapshot(trees, { root, environment, trace() {} }), environment);
  await copy.update(() => false);
  return copy;
}

function newProject() {
  const project = scratch({ files: { '.gitignore': 'dist\nnode_modules\n.next\n', 'node_modules/p/index.js': '' } });
  vi.stubEnv('XDG_STATE_HOME', project.path('~/state'));
  return project;
}

test.skipIf(!posix)(
  'whatever happened in the tree and in the copy, an update makes the copy equal to the tree',
  async () => {
    const project = newProject();
    let copy = await updated(project);
    const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 5 }), async (steps) => {
      for (const each of steps) act(each.where === 'tree' ? project.root : copy.root, each);
      copy = await updated(project);
      expect(contentOf(copy.root)).toEqual(contentOf(project.root));
    });
    await fc.assert(property, {
      seed: Number(process.env.FUZZ_SEED ?? 1),
      numRuns: Number(process.env.FUZZ_RUNS ?? 40),
    });
  },
);

test('an edit by hand inside an installed package reaches the copy', async () => {
  const project = newProject();
  project.write({ 'node_modules/p/lib/deep/edited.js': 'one', 'node_modules/p/lib/gone.js': '' });
  await updated(project);
  await updated(project);
  fs.appendFileSync(project.path('node_modules/p/lib/deep/edited.js'), 'two');
  project.remove('node_modules/p/lib/gone.js');
  project.write({ 'node_modules/p/more/added.js': '' });
  expect(contentOf((await updated(project)).root)).toEqual(contentOf(project.root));
});

test("the copy keeps a build's own cache, and never gets a dev server's files or a path into the tree", async () => {
  const project = newProject();
  project.write({ '.next/static/development/chunk.js': '', 'settings.txt': `${project.root}/dist` });
  const { root } = await updated(project);
  project.write({ [`${root}/.next/cache/entry`]: '', [`${root}/.next/server/page.js`]: '' });
  await updated(project);
  expect(fs.readdirSync(`${root}/.next`)).toEqual(['cache']);
  expect(project.read(`${root}/settings.txt`)).toBe(`${root}/dist`);
});
