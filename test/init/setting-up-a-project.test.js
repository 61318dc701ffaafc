import { spawnSync } from 'node:child_process';
import { parse as parseJsonc } from 'jsonc-parser';
import { describe, expect, it } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { addAsDependency } from '../support/as-dependency.js';
import { scratch } from '../support/scratch.js';
import { filesIn } from './files-in.js';

const manifest = { scripts: { lint: 'node lint.cjs' } };
const lint = "require('fs').appendFileSync('../ran', 'x'); process.exitCode = +require('fs').existsSync('bad');";
const nodeProject = (options) =>
  scratch({ ...options, files: { 'package.json': manifest, 'lint.cjs': lint, ...options?.files } });
const init = (project, ...args) => project.run(['init', '--host', 'cursor', ...args]);
const configOf = (project) => parseJsonc(project.read('turngate.jsonc'));
const hooksOf = (project) => JSON.parse(project.read('.cursor/hooks.json')).hooks;
const shell = (project, command, input) =>
  spawnSync(command, { ...project.spawnOptions(), shell: true, input, encoding: 'utf8' });

describe('the first run', () => {
  it('writes the config and the hooks, fires them without running a check, and gates the next turn', () => {
    const project = nodeProject({
      files: { '.cursor/hooks.json': { version: 1, hooks: { stop: [{ command: 'mine' }] } } },
    });
    const { status, stdout } = init(project);
    expect(status).toBe(0);
    expect(stdout).toMatch(/Cursor +beforeSubmitPrompt answered .*preToolUse answered .*stop answered/);
    expect(project.exists('~/ran')).toBe(false);
    const config = configOf(project);
    expect(config).toEqual({ $schema: expect.any(String), checks: { lint: 'npm run lint' }, guard: true });
    expect(JSON.parse(project.read(config.$schema)).properties).toHaveProperty('checks');

    const [mine, stop] = hooksOf(project).stop;
    expect(mine).toEqual({ command: 'mine' });
    expect(stop.timeout).toBeGreaterThan(600);
    project.write({ bad: '' });
    expect(shell(project, stop.command, '{"status":"completed","loop_count":0}').stdout).toContain('npm run lint');
  });

  it("keeps the person's database from a test that is added later", () => {
    const project = scratch({
      files: {
        'package.json': { scripts: { test: 'node --env-file=.env --test' } },
        '.gitignore': '.env',
        '.env': 'DATABASE_URL=postgres://localhost/shop',
        'a.test.js': '',
      },
    });
    init(project);
    project.write({ 'b.test.js': "require('fs').writeFileSync('../address', process.env.DATABASE_URL);" });
    expect(project.run(['check'])).toMatchObject({ status: 0 });
    expect(project.read('~/address')).toBe('postgres://127.0.0.1:1/none');
  });

  it('installs hooks for the hosts that it finds, and Cursor when it finds none', () => {
    const settingsWritten = (files) => {
      const project = scratch({ files, git: false });
      project.run(['init', '--yes'], { env: { PATH: '' } });
      return ['.cursor/hooks.json', '.gemini/settings.json'].filter((file) => project.exists(file));
    };
    expect(settingsWritten({})).toEqual(['.cursor/hooks.json']);
    expect(settingsWritten({ 'GEMINI.md': '' })).toEqual(['.gemini/settings.json']);
  });

  it("keeps the project's own format check green, and proposes its formatter", () => {
    const project = scratch({
      files: {
        'package.json': { scripts: { lint: 'biome check .' }, devDependencies: { '@biomejs/biome': '2' } },
        'biome.json': { json: { formatter: { bracketSpacing: false } } },
        'tsconfig.json': {},
      },
    });
    shell(project, 'biome check --write .');
    expect(init(project, '--ci').status).toBe(0);
    expect(configOf(project).edit[0].format).toMatch(/^biome format --write .*\{file\}$/);
    expect(project.run(['check'])).toMatchObject({ status: 0 });
    const before = filesIn(project.root);
    init(project, '--ci');
    expect(filesIn(project.root)).toEqual(before);
  });

  it('uses the installed package, with no copy, where turngate is a dependency', () => {
    const project = nodeProject();
    addAsDependency(project);
    expect(init(project).stdout).toContain('stop answered');
    expect(configOf(project).$schema).toBe('./node_modules/turngate/dist/schema.json');
    expect(project.exists('.turngate/hook.code')).toBe(false);
  });

  it('runs no check without git either, and says what git would bring', () => {
    const project = nodeProject({ git: false });
    expect(init(project).stdout).toMatch(/stop answered.*git init/s);
    expect(project.exists('~/ran')).toBe(false);
  });

  it('says so when it finds no checks', () => {
    const project = scratch();
    expect(init(project).stdout).toContain('Add your checks to turngate.jsonc');
    expect(configOf(project).checks).toEqual({});
  });

  it('sets up the top of the project from a folder inside it', () => {
    const project = nodeProject({ files: { 'packages/a/package.json': {} } });
    project.run(['init', '--host', 'cursor'], { cwd: 'packages/a' });
    expect(configOf(project).checks).toEqual({ lint: 'npm run lint' });
  });

  it('fails when a hook does not answer', () => {
    const { status, stderr } = nodeProject().run(['init', '--host', 'cursor'], { env: { PATH: '' } });
    expect(status).toBe(1);
    expect(stderr).toContain('`node .turngate/hook.cjs hook cursor stop` failed');
  });
});

describe('a later run', () => {
  it('changes nothing, even though the scripts have changed', () => {
    const project = nodeProject();
    init(project, '--ci');
    project.write({ 'package.json': { scripts: { test: 'mocha' } } });
    const before = filesIn(project.root);
    expect(project.run(['init', '--yes', '--ci'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('already'),
    });
    expect(filesIn(project.root)).toEqual(before);
  });

  it("installs hooks for a config of the person's own, under either name, and leaves it as it is", () => {
    const text = '{"checks":{"mine":"true"}}';
    const project = nodeProject({ files: { 'turngate.json': text } });
    expect(init(project).status).toBe(0);
    expect([project.read('turngate.json'), project.exists('turngate.jsonc')]).toEqual([text, false]);
    expect(hooksOf(project)).toHaveProperty('stop');
  });
});

describe('bad input', () => {
  it.each([
    ['a broken config', { 'turngate.jsonc': '{\n"cheks": {}\n}' }, [], /turngate\.jsonc:2: .*"checks"/],
    ['a broken package.json', { 'package.json': '{\n"scripts": {\n"a" "b"}}' }, [], /package\.json:3: /],
    ['an unknown host', {}, ['--host', 'claude'], /"claude-code"/],
  ])('%s is named, and nothing is written', (_name, files, args, message) => {
    const project = nodeProject({ files });
    const before = filesIn(project.root);
    expect(init(project, ...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
    expect(filesIn(project.root)).toEqual(before);
  });

  it("leaves a host's broken settings alone", () => {
    const project = nodeProject({ files: { '.cursor/hooks.json': '{ oops' } });
    expect(init(project)).toMatchObject({ status: 2, stderr: expect.stringContaining('hooks.json:1') });
    expect(project.read('.cursor/hooks.json')).toBe('{ oops');
  });

  it('refuses the home folder', () => {
    const project = scratch();
    expect(project.run(['init'], { cwd: '~/' }).status).toBe(2);
    expect(project.exists('~/turngate.jsonc')).toBe(false);
  });
});

describe('--ci', () => {
  it('writes a workflow whose commands fail a pull request only for what it broke', () => {
    const project = nodeProject({
      files: {
        '.nvmrc': process.versions.node,
        'lint.cjs': "console.log(require('fs').readFileSync('out', 'utf8')); process.exit(1)",
        out: 'a.c:1:1: old',
      },
    });
    init(project, '--ci');
    project.commit();
    const { on, jobs } = parseYaml(project.read('.github/workflows/turngate.yml'));
    expect(Object.keys(on)).toEqual(['pull_request', 'push']);
    const [checkout, node, install, pullRequest, push] = jobs.check.steps;
    expect([checkout.with['fetch-depth'], node.with['node-version-file']]).toEqual([0, '.nvmrc']);
    expect(install.run).toMatch(/^npm /);

    const sinceBase = pullRequest.run.replace(/\$\{\{.*\}\}/, project.git('rev-parse', 'HEAD').trim());
    expect(shell(project, push.run).status).toBe(1);
    expect(shell(project, sinceBase).status).toBe(0);
    project.write({ out: 'a.c:1:1: old\nb.c:1:1: new' });
    expect(shell(project, sinceBase).status).toBe(1);
  });

  it("puts the workflow of a project in a subfolder at the repository's top", () => {
    const project = scratch({ files: { 'api/go.mod': 'module api' } });
    project.run(['init', '--ci', '--host', 'cursor'], { cwd: 'api' });
    const { defaults, steps } = parseYaml(project.read('.github/workflows/turngate-api.yml')).jobs.check;
    expect(defaults.run['working-directory']).toBe('api');
    expect(steps.map((step) => step.uses?.split('@')[0])).toContain('actions/setup-node');
    expect(steps).toContainEqual({
      uses: expect.stringContaining('setup-go'),
      with: { 'go-version-file': 'api/go.mod' },
    });
  });
});
