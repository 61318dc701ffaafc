import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';

// As a parser that is given a tsconfig.json, it fails on the launcher until the settings name its folder.
const eslint = '#!/bin/sh\ncase "$*" in *.turngate/*) grep -q .turngate/ eslint.config.js;; esac\n';

test.skipIf(process.platform === 'win32').each([
  ['export default [\n  base,\n];\n', "export default [\n  { ignores: ['.turngate/'] },\n  base,\n];\n", /now ignores/],
  ['export default base;\n', "export default [{ ignores: ['.turngate/'] }, ...base];\n", /now ignores/],
  [
    'export default shared({ vue: true })\n',
    "const projectConfig = shared({ vue: true })\n\nexport default [{ ignores: ['.turngate/'] }, ...projectConfig]\n",
    /now ignores/,
  ],
  [
    'const all = [a];\nmodule.exports = all;\n',
    "const all = [{ ignores: ['.turngate/'] }, a];\nmodule.exports = all;\n",
    /now ignores/,
  ],
  [
    "export { default } from 'a';\n",
    "export { default } from 'a';\n",
    /Add that folder to what eslint\.config\.js ignores/,
  ],
])('where ESLint fails on the launcher, init edits its settings or says what to do: %j', (before, after, told) => {
  const project = scratch({
    files: { 'package.json': {}, 'eslint.config.js': before, 'node_modules/.bin/eslint': eslint },
  });
  chmodSync(project.path('node_modules/.bin/eslint'), 0o755);
  expect(project.run(['init', '--yes', '--host', 'cursor']).stdout).toMatch(told);
  expect(project.read('eslint.config.js')).toBe(after);
});

test.skipIf(process.platform === 'win32')('Knip is told to ignore the launcher, and CSpell the config', () => {
  const project = scratch({
    files: {
      'package.json': { scripts: { lint: 'cspell .' }, devDependencies: { knip: '5' } },
      'knip.json': { ignore: ['old/**'] },
      'node_modules/.bin/knip': '#!/bin/sh\ngrep -q .turngate/ knip.json\n',
    },
  });
  chmodSync(project.path('node_modules/.bin/knip'), 0o755);
  project.run(['init', '--yes', '--host', 'cursor']);
  expect(JSON.parse(project.read('knip.json')).ignore).toEqual(['old/**', '.turngate/**']);
  expect(project.read('turngate.jsonc')).toMatch(/^\/\/ cspell:disable\n/);
});
