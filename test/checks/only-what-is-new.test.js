import fs from 'node:fs';
import { expect, test } from 'vitest';
import { gated, posix } from '../support/gated.js';
import { withStandIns } from '../support/stand-ins.js';

const lintOnly = ({ lint }) => ({ checks: { lint: lint() } });
const filler = Array.from({ length: 10 }, (_, index) => `line ${index}\n`).join('');
const files = { 'old.txt': `${filler}BAD_OLD here\n`, 'a.txt': 'fine\n' };

test('only the new error is listed, with its source line, and the old ones are counted', () => {
  const project = gated(lintOnly, { files });
  const { followUp } = project.turn({ 'a.txt': 'fine\nthis is BAD_NEW\n' });
  expect(followUp).toContain('a.txt\n  2:1 found BAD_NEW\n    | this is BAD_NEW\n');
  expect(followUp).toContain('1 older problem');
  expect(followUp).not.toContain('BAD_OLD');
  expect(project.ran()).toEqual(['lint', 'lint@copy']);
  project.write({ 'a.txt': 'BAD_OTHER\n' });
  project.stop();
  expect(project.ran()).toEqual(['lint']);
});

test('"report" lists the old ones too, as does a stop with no prompt before it', () => {
  expect(
    gated((kit) => ({ ...lintOnly(kit), stop: { preexisting: 'report' } }), { files }).turn({ b: '1' }).followUp,
  ).toContain('BAD_OLD');
  expect(gated(lintOnly, { files }).stop().followUp).toContain('BAD_OLD');
});

test('an old error stays old when it shifts, is reworded around or its file is renamed; the person is told once', () => {
  const project = gated(lintOnly, { files });
  expect(project.turn({ 'old.txt': `top\n${files['old.txt']}` })).toEqual({
    note: expect.stringContaining('"lint" is still red, with 1 problem from before'),
  });
  expect(project.turn({ 'old.txt': `${filler}  BAD_OLD there\n` })).toEqual({});
  project.prompt();
  project.remove('old.txt');
  project.write({ 'moved/new.txt': `first\n${filler}  BAD_OLD there\n` });
  expect(project.stop()).toEqual({});
});

test.each([true, false])('an old error stays old when its package is moved; run before: %s', (wasRun) => {
  const files = {
    'package.json': { workspaces: ['p/*'] },
    'p/a/package.json': { name: 'a', scripts: { types: 'tsc' } },
    'p/a/src/a.ts': 'BAD_old\n',
  };
  const project = withStandIns({ types: { run: 'npm run types', scope: 'affected' } }, { files });
  if (wasRun) project.run(['check']);
  project.prompt();
  project.git('mv', 'p/a', 'p/c');
  expect(project.stop().followUp).toBeUndefined();
  expect(project.turn({ 'p/c/src/b.ts': 'BAD_new\n' }).followUp).toContain('p/c/src/b.ts');
});

test('a second copy of an old error is new, and it is the copy that is named', () => {
  const project = gated(lintOnly, { files });
  expect(project.turn({ 'old.txt': `BAD_OLD here\n${files['old.txt']}` }).followUp.match(/^ {2}\d+:1/gm)).toEqual([
    '  1:1',
  ]);
});

test('an old error that is fixed does not excuse the same one elsewhere in the file', () => {
  const project = gated(lintOnly, { files });
  expect(project.turn({ 'old.txt': `other BAD_OLD\n${filler}` }).followUp).toContain('1:1 found BAD_OLD');
});

test('a crash after the old errors is reported', () => {
  const project = gated(lintOnly, { files });
  expect(project.turn({ 'z.txt': 'CRASH\n' }).followUp).toContain('TypeError: the linter crashed');
});

test('a later step that fails in silence is not taken for the old failure', () => {
  const project = gated(
    ({ lint, script }) => ({
      checks: { both: `${lint()} || ${script("process.exit(require('fs').existsSync('b') ? 7 : 1)")}` },
    }),
    { files },
  );
  expect(project.turn({ b: '1' }).followUp).toContain('exit code 7');
});

test('a chain that stops at an old failure says that its later steps did not run', () => {
  const project = gated(({ lint }) => ({ checks: { both: `${lint()} && ${lint('pass')}` } }), { files });
  expect(project.turn({ b: '1' }).note).toContain('later steps did not run');
});

test("what the agent was never sent stays its own in later turns, and the person's errors do not become its", () => {
  const project = gated(lintOnly, { host: 'cursor' });
  project.prompt();
  project.write({ 'a.txt': 'BAD_AGENT\n' });
  expect(project.stop({ status: 'aborted' })).toEqual({});
  project.write({ 'person.txt': 'BAD_PERSON\n' });
  const { followUp } = project.turn({ 'b.md': 'words' });
  expect(followUp).toContain('BAD_AGENT');
  expect(followUp).not.toContain('BAD_PERSON');
});

test.each([
  ['was aborted', (project) => project.stop({ status: 'aborted' })],
  ['never stopped', () => {}],
])('what the agent broke in a turn that %s is still its own', (_, end) => {
  const project = gated(lintOnly, { host: 'cursor' });
  project.prompt();
  project.write({ 'a.txt': 'BAD_AGENT\n' });
  end(project);
  expect(project.turn({ 'b.md': 'words' }).followUp).toContain('BAD_AGENT');
});

test('everything is reported when the dependencies changed in the turn and no earlier result is stored', () => {
  const project = gated(lintOnly, { files: { ...files, '.gitignore': 'node_modules\n' } });
  const { followUp } = project.turn({ 'node_modules/x/package.json': '{}' });
  expect(followUp).toContain('BAD_OLD');
  expect(followUp).toContain('the installed dependencies have changed');
});

test.runIf(posix)('with tsc in a workspace, an error in an untouched package is new: links lead into the copy', () => {
  const project = gated(() => ({ checks: { types: 'tsc -p packages/app' } }), {
    files: {
      '.gitignore': 'node_modules\n',
      'package.json': { workspaces: ['packages/*'] },
      'packages/lib/package.json': { name: 'lib', types: 'index.ts' },
      'packages/lib/index.ts': 'export const size = 1;\n',
      'packages/app/package.json': { name: 'app' },
      'packages/app/tsconfig.json': {
        compilerOptions: { noEmit: true, strict: true, module: 'preserve', types: [], lib: ['es5'] },
      },
      'packages/app/main.ts':
        "import { size } from 'relay';\nexport const old: boolean = 5;\nexport const width: number = size;\n",
      // A third-party package that reaches the workspace package from its own place.
      'node_modules/relay/index.d.ts': "export * from 'lib';\n",
    },
  });
  fs.symlinkSync(project.path('packages/lib'), project.path('node_modules/lib'));
  const { followUp } = project.turn({ 'packages/lib/index.ts': "export const size = 'big';\n" });
  expect(followUp).toContain("packages/app/main.ts\n  3:14 TS2322: Type 'string' is not assignable to type 'number'.");
  expect(followUp).toContain('1 older problem');
  expect(followUp).not.toContain('boolean');
  const [state] = fs.readdirSync(`${project.state}/projects`);
  expect(fs.readdirSync(`${project.state}/projects/${state}/scratch`)).toEqual([]);
  expect(project.exists('node_modules/relay/index.d.ts')).toBe(true);
});

test('a project below the top of its repository sees changes and old errors alike', () => {
  const project = gated(lintOnly, { files: { 'web/old.txt': 'BAD_OLD\n' } });
  fs.renameSync(project.path('turngate.jsonc'), project.path('web/turngate.jsonc'));
  const cwd = project.path('web');
  project.agent.send(project.agent.prompt('Go.', { cwd }));
  project.write({ 'web/old.txt': 'BAD_NEW\nBAD_OLD\n' });
  expect(project.stop({ cwd }).followUp).toMatch(/```\nold.txt\n {2}1:1 found BAD_NEW\n.*\n```\n1 older/);
});

test('that does not go on for the rest of the conversation', () => {
  const project = gated(lintOnly, { files: { ...files, '.gitignore': 'node_modules\n' } });
  project.turn({ 'node_modules/x/package.json': '{}', 'b.md': '1' });
  expect(project.stop().note).toContain('still fails');
  expect(project.turn({ 'b.md': '2' }).followUp).toBeUndefined();
});

test('a question after an interrupted repair is not sent back, but the next change is', () => {
  const project = gated(lintOnly);
  project.turn({ 'a.txt': 'BAD_AGENT\n' });
  expect(project.turn({})).toEqual({});
  expect(project.turn({ 'b.md': '1' }).followUp).toContain('BAD_AGENT');
});

test('damaged snapshots cost the shortcuts for one stop, never the verdict', () => {
  const project = gated(({ lint }) => ({ checks: { lint: { run: lint(), inputs: ['*.txt'] } } }), { files });
  project.prompt();
  project.write({ 'a.txt': 'BAD_NEW\n' });
  project.run(['check']);
  for (const name of fs
    .readdirSync(project.state, { recursive: true })
    .filter((name) => /objects.\w\w.\w{38}$/.test(name))) {
    fs.rmSync(`${project.state}/${name}`);
    fs.writeFileSync(`${project.state}/${name}`, '');
  }
  expect(project.stop().followUp).toMatch(/BAD_NEW[\s\S]*BAD_OLD/);
  expect(project.turn({ 'a.txt': 'BAD_NEXT\n' }).followUp).not.toContain('BAD_OLD');
});

test('an old failure that no format fits goes to the person once, and a change in its words to the agent', () => {
  const source =
    "console.log('Cannot start in', process.cwd(), require('fs').readFileSync('a.txt', 'utf8')); process.exit(1)";
  const project = gated(({ script }) => ({ checks: { odd: script(source) } }));
  expect(project.turn({ 'b.md': '2' })).toEqual({ note: expect.stringContaining('a failure from before') });
  expect(project.turn({ 'b.md': '3' })).toEqual({});
  expect(project.turn({ 'a.txt': 'otherwise' }).followUp).toContain('otherwise');
  expect(project.stop().note).toContain('still fails');
});

test('an old failure of a tool that is told to bail is not taken for the whole of it', () => {
  const project = gated(({ lint }) => ({ checks: { bails: lint('--bail'), all: lint() } }), { files });
  const notes = project.turn({ b: '1' }).note.split('\n');
  expect(notes.map((note) => /stopped|did not run/.test(note))).toEqual([true, false]);
});

test('a copy has every installed file with its mode and time, and none of it is left afterwards', async () => {
  const paths = Array.from({ length: 600 }, (_, at) => `node_modules/p${at % 40}/lib/${at % 3}/${at}.js`);
  const listing = `
    const fs = require('fs');
    const names = fs.readdirSync('node_modules', { recursive: true }).filter((name) => name.endsWith('.js')).sort();
    const facts = names.map((name) => fs.statSync('node_modules/' + name)).map((s) => [s.mode, s.size, s.nlink, Math.round(s.mtimeMs)]);
    fs.appendFileSync(require('path').join(__dirname, 'listings'), JSON.stringify([names, facts]) + '\\n');
    process.exitCode = 1;`;
  const project = gated(({ script }) => ({ checks: { list: script(listing) } }), {
    files: { '.gitignore': 'node_modules\n' },
  });
  project.write(Object.fromEntries(paths.map((path) => [path, path])));
  for (const path of paths) fs.utimesSync(project.path(path), 1000, 1000);
  fs.chmodSync(project.path(paths[0]), 0o755);
  expect(project.turn({ 'a.txt': 'one' }).followUp).toBeUndefined();
  const [inTree, inCopy] = project.read('~/listings').split('\n');
  expect(inCopy).toBe(inTree);
  await expect.poll(() => fs.existsSync(`${project.state}/trash`), { timeout: 60_000 }).toBe(false);
});
