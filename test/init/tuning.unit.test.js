import { expect, test } from 'vitest';
import { configText } from '../../src/cli/init/config-text.ts';
import { globMatcher } from '../../src/config/globs.ts';
import { parseConfig } from '../../src/config/parse.ts';
import { narrowings } from '../../src/ecosystems/node/narrowings.ts';
import { tuneChecks } from '../../src/ecosystems/tuning/index.ts';
import { readSite } from '../../src/ecosystems/tuning/site.ts';
import { scratch } from '../support/scratch.js';

const ignored = (paths) => new Set(paths.filter((path) => path.includes('node_modules/')));

async function tuned(run, files = {}, others = []) {
  const { root } = scratch({ files, git: false });
  const check = { name: 'it', run, after: others.map(({ name }) => name) };
  const checks = await tuneChecks([check, ...others], {
    ...(await readSite(root, process.env, [check, ...others])),
    ignored,
  });
  expect(parseConfig('turngate.jsonc', configText({ checks, formatters: [], guard: true })).problems).toEqual([]);
  return checks[0];
}

const needing = (name) => ({ 'package.json': { devDependencies: { [name]: '1' } } });
const samples = ['README.md', 'docs/guide.md', 'content/post.md', 'public/logo.png', 'src/new.kind'];
const [readme, guide, post, logo] = samples;

test.each([
  ['tsc --noEmit', {}, [readme, guide, post, logo]],
  ['mypy .', { 'a.py': 'open("README.md")' }, [readme, guide, post, logo]],
  ['eslint .', {}, [readme, guide, post, logo]],
  ['eslint .', needing('@eslint/markdown'), [logo]],
  ['eslint .', needing('eslint-plugin-import'), [readme, guide, post]],
  ['prettier --check .', {}, [logo]],
  ['next build', { 'a.tsx': '<Button size="md" /> // https://example.com/README.md' }, [readme, guide]],
  ['next build', needing('@next/mdx'), []],
  ['next build', { 'a.ts': 'read(slug + ".md")' }, []],
  ['vite build', { 'a.ts': "import.meta.glob('./*.{md,txt}')" }, []],
  ['vitest run', { 'a.ts': "list('./docs')" }, [readme]],
  ['cargo test', { 'lib.rs': '#![doc = include_str!("../README.md")]' }, []],
  ['go vet ./...', { 'a.go': '//go:embed help' }, []],
  ['pytest', { 'pyproject.toml': 'readme = "README.md"' }, [readme, guide]],
  ['pytest', { 'pyproject.toml': 'addopts = "--doctest-glob=*.md"' }, []],
  ['pytest shop README.rst', {}, []],
  ['markdownlint .', {}, []],
  ['./verify', {}, []],
  ['tsc --noEmit && grep -r TODO .', {}, []],
])('%s in %j can do without %j', async (run, files, unread) => {
  const { inputs = ['**'] } = await tuned(run, files);
  expect(samples.filter((path) => !globMatcher(inputs)(path))).toEqual(unread);
});

const silent = { compilerOptions: { noEmit: true } };

test.each([
  ['eslint .', {}, true],
  ['eslint --fix .', {}, undefined],
  ['eslint . > report.txt', {}, undefined],
  ['tsc', {}, 'copy'],
  ['tsc', { 'tsconfig.json': { extends: './base' }, 'base.json': silent }, true],
  ['tsc -b', { 'tsconfig.json': { files: [], references: [{ path: 'a.json' }] }, 'a.json': silent }, true],
  ['tsc -b', { 'tsconfig.json': { ...silent, references: [{ path: 'lib' }] }, 'lib/tsconfig.json': {} }, 'copy'],
  ['rm -rf dist && vite build', {}, 'copy'],
  ['rm -rf ../dist && vite build', {}, undefined],
  ['rimraf dist && vitepress build && copyfiles -f ../README.md dist', {}, 'copy'],
  ['rimraf ../dist && vite build', {}, undefined],
  ['vite build && cpy dist ../server/public', {}, undefined],
  ['prisma generate', {}, 'copy'],
  ['vitest run', {}, 'copy'],
  ['vitest run', needing('@prisma/client'), undefined],
  ['pytest', { 'pyproject.toml': 'dependencies = ["Django"]' }, undefined],
  ['go build ./...', {}, true],
  ['go build .', {}, 'copy'],
  ['cargo test', {}, undefined],
  ['./verify', {}, undefined],
])('%s in %j has early: %j', async (run, files, early) => {
  expect((await tuned(run, files)).early).toBe(early);
});

test.each([
  ['prisma generate', 'copy'],
  ['./generate', undefined],
])('a linter after %s has early: %j', async (run, early) => {
  expect((await tuned('eslint .', {}, [{ name: 'first', run }])).early).toBe(early);
});

const cache = '--incremental --tsBuildInfoFile node_modules/.cache/turngate/it.tsbuildinfo';
const withScript = (types, more) => ({ 'package.json': { scripts: { types }, ...more } });
const workspace = (script) => ({
  ...withScript(script, { workspaces: ['p/*'] }),
  'p/a/package.json': { name: 'a', scripts: { types: 'tsd' } },
});

test.each([
  ['tsc --noEmit', {}, { run: `tsc --noEmit ${cache}` }],
  ['npm run types', withScript('tsc --noEmit'), { run: `npm run types -- ${cache}` }],
  ['pnpm run types', withScript('vue-tsc --noEmit'), { run: `pnpm run types ${cache}` }],
  ['npm run types', withScript('tsc --noEmit && echo done'), { run: 'npm run types' }],
  ['tsc', {}, { run: 'tsc' }],
  ['npm run types', workspace('npm run types --workspaces'), { run: 'npm run types', scope: 'affected' }],
  ['npm run types', workspace('npm run types -w a'), { run: 'npm run types' }],
  ['npm run types', withScript('vitest run'), { run: 'npm run types', narrow: true }],
  ['npm run types', withScript('TZ=UTC vitest run'), { run: 'npm run types' }],
  ['vitest run --coverage', {}, { run: 'vitest run --coverage' }],
  ['eslint src', {}, { run: 'eslint src' }],
])('%s in %j becomes %j', async (given, files, expected) => {
  const { run, scope, narrow } = await tuned(given, files);
  expect({ run, scope, narrow }).toEqual(expected);
});

test.each([
  ['eslint .', 'eslint.config.js', "import js from '@eslint/js'; import ts from 'typescript-eslint';", false],
  ['eslint .', 'eslint.config.js', 'parserOptions: { projectService: true }', true],
  ['eslint .', 'eslint.config.js', 'ts.configs.recommendedTypeChecked', true],
  ['eslint .', 'web/eslint.config.cjs', "require('eslint-plugin-import')", true],
  ['eslint .', 'eslint.config.js', "import shared from './shared.js';", true],
  ['eslint .', '.eslintrc.json', '{}', true],
  ['prettier --check .', '.prettierrc', '{ "semi": false }', false],
  ['prettier --check .', '.prettierrc', '{ "plugins": ["sort"] }', true],
  ['prettier --check .', 'package.json', '{ "prettier": "@team/style" }', true],
  ['vitest', 'a.test.ts', "const { a } = await import('./a');", false],
  ['vitest', 'a.test.ts', 'await import(name);', true],
  ['vitest', 'a.test.ts', "import { spawn } from 'node:child_process';", true],
  ['vitest', 'scripts/release.ts', "import fs from 'node:fs';", false],
  ['vitest', 'vitest.config.ts', "setupFiles: ['./setup.ts']", true],
  ['vitest', 'a.test.ts', "await import('./' + name + '.js');", true],
  ['vitest', 'scripts/cli.test.ts', "import { spawn } from 'node:child_process';", true],
  ['vitest', 'a.test.ts', "import { run } from '../scripts/run';", true],
  ['vitest', 'vite.config.ts', "alias: { '@': resolve('./src') }", false],
  ['vitest', 'vite.config.ts', "import plugin from './plugin';", true],
  ['jest', 'jest.config.js', "moduleNameMapper: { '^@/(.*)$': '<rootDir>/src/$1' }", false],
  ['jest', 'jest.config.js', "roots: ['test']", true],
  ['jest', 'jest.config.json', '{ "testEnvironment": "<rootDir>/test/env" }', true],
  ['jest', 'package.json', '{ "main": "./index.js", "devDependencies": { "jest": "29" } }', false],
  ['jest', 'package.json', '{ "jest": { "reporters": ["./test/reporter.js"] } }', true],
  ['jest', '__mocks__/os.js', "export { name } from '../src/a.js';", true],
])('narrowing %s, with %s holding %s, is ruled out: %s', (command, path, text, isRuledOut) => {
  const narrowing = narrowings.find(({ whole }) => whole.test(command));
  expect(narrowing.isRuledOutBy(path, () => text)).toBe(isRuledOut);
});
