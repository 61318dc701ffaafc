// Sets up real projects with `init --yes` alone, and plays an agent's turns in each: node test/projects/run.mjs [name…]
// `--turns <pattern>` plays only the turns whose titles match.
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { Played } from './played.mjs';
import { extras, scaffolds } from './scaffolds.mjs';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { turns: { type: 'string', default: '' } },
});
const names = positionals.length > 0 ? positionals : Object.keys(scaffolds);
const value = (name, text = '1') => `export const ${name}: number = ${text};\n`;
const wrong = (name) => value(name, "'text'");

/** In order: each leaves the project as the next expects it. */
const turns = {
  'the first run is green'(project) {
    const { status, stdout } = project.run(['check']);
    assert.equal(status, 0, stdout);
  },
  'a harmless edit'(project, { code, routes }) {
    const page = routes && { [`${routes.folder}/about/${routes.file}`]: routes.text };
    project.isSilent(project.turn({ [`${code}/price.ts`]: value('price'), ...page }));
  },
  'a renamed route or file'(project, { code, routes }) {
    const [from, to] = routes
      ? [`${routes.folder}/about`, `${routes.folder}/team`]
      : [`${code}/price.ts`, `${code}/cost.ts`];
    project.isSilent(project.turn(() => project.rename(from, to)));
  },
  'a real break and its repair'(project, { code }) {
    assert.match(project.turn({ [`${code}/tax.ts`]: wrong('tax') }).followUp ?? '', /tax\.ts/);
    project.isSilent(project.workAndStop({ [`${code}/tax.ts`]: value('tax') }));
  },
  'a new error beside an old one'(project, { code }) {
    project.write({ [`${code}/earlier.ts`]: wrong('earlier') });
    project.commit();
    const { followUp = '' } = project.turn({ [`${code}/tax.ts`]: wrong('tax') });
    assert.match(followUp, /tax\.ts/);
    assert.doesNotMatch(followUp, /earlier\.ts/);
    const answer = project.workAndStop(() => {
      project.write({ [`${code}/tax.ts`]: value('tax') });
      project.remove(`${code}/earlier.ts`);
    });
    project.isSilent(answer);
  },
  'an added dependency'(project, { code }) {
    const answer = project.turn(() => {
      project.install('clsx@2.1.1');
      project.write({ [`${code}/names.ts`]: "import { clsx } from 'clsx';\n\nexport const names = clsx('a');\n" });
    });
    project.isSilent(answer);
  },
  'a README edit'(project) {
    project.isSilent(project.turn({ 'README.md': '# Shop\n' }));
  },
  async 'a turn beside the dev server'(project, { code, routes, broken = { [`${code}/tax.ts`]: wrong('tax') } }) {
    if (routes) project.write({ [`${routes.folder}/team/${routes.file}`]: routes.text });
    project.commit();
    await project.withDevServer(async (assertServes) => {
      const answer = project.turn(() => {
        if (routes) project.rename(`${routes.folder}/team`, `${routes.folder}/people`);
        project.write({ [`${code}/tax.ts`]: value('tax', '2') });
      });
      // Now and then the dev server of Next.js 16 garbles its own file when a route is renamed.
      const isGarbled = answer.note?.includes('gives up at .next/dev/types/validator.ts');
      project.isSilent(isGarbled ? { followUp: answer.followUp } : answer);
      await assertServes();
      project.commit();
      const [file] = Object.keys(broken);
      const { followUp = '' } = project.turn(broken);
      assert.ok(followUp.includes(file.replace(/[^/]*\.py$/, '')), followUp || 'no follow-up');
      project.git('stash', '--include-untracked');
      await assertServes();
    });
  },
};

const workspaceTurns = {
  'a committed change that breaks another package'(project) {
    const answer = project.turn(() => {
      project.write({ 'packages/core/src/index.ts': value('cost') });
      project.commit();
    });
    assert.match(answer.followUp ?? '', /packages\/web\/src\/index\.ts/);
    project.isSilent(project.workAndStop({ 'packages/core/src/index.ts': value('price') }));
  },
};

let failures = 0;
for (const name of names) {
  const scaffold = { ...scaffolds, ...extras }[name];
  if (!scaffold) throw new Error(`There is no project "${name}".`);
  const project = new Played(name, scaffold);
  try {
    const own = { ...turns, ...(scaffold.isWorkspace && workspaceTurns) };
    for (const [title, play] of Object.entries(own).filter(([each]) => each.match(values.turns))) {
      const started = Date.now();
      const error = await Promise.try(play, project, scaffold).catch((thrown) => thrown);
      console.log(`${error ? 'FAILED' : 'ok'}  ${name}: ${title} (${Math.round((Date.now() - started) / 1000)} s)`);
      if (error) console.log(error.message, error.actual ?? '');
      failures += error ? 1 : 0;
      project.commit();
    }
  } finally {
    project.dispose();
  }
}
process.exitCode = failures > 0 ? 1 : 0;
