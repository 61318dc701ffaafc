import fs from 'node:fs';
import { expect, test } from 'vitest';
import { gated, posix } from '../support/gated.js';

/** Its build is a known tool, which finds fault with BAD in the guide. */
function site(inputs) {
  const files = { '.gitignore': 'node_modules\n', 'package.json': {}, 'guide.md': '# Guide\n' };
  const project = gated(() => ({ checks: { build: { run: 'vite build', inputs } } }), { files });
  project.write({ 'node_modules/.bin/vite': '#!/bin/sh\n! grep -n BAD /dev/null guide.md\n' });
  fs.chmodSync(project.path('node_modules/.bin/vite'), 0o755);
  expect(project.turn({ 'a.js': '// See https://example.com/README.md\n' })).toEqual({});
  return project;
}

const uses = [
  ['code that names one', { 'page.js': "import './guide.md';\n" }],
  ['a dependency that renders them', { 'package.json': { dependencies: { vitepress: '1' } } }],
];

test.runIf(posix).each(uses)('a document counts again once the person has added %s', (_, files) => {
  const project = site(['!*.{md,rst}']);
  expect(project.turn({ 'guide.md': '# Still unread\n' })).toEqual({});
  project.write(files);
  expect(project.turn({ 'a.js': '' })).toEqual({});
  const { followUp, note } = project.turn({ 'guide.md': 'BAD_link\n' });
  expect(followUp).toContain('BAD_link');
  expect(note).toMatch(/"build" leave out guide\.md.*init --update/);
  expect(project.run(['check']).status).toBe(1);
});

test.runIf(posix).each([
  ['nothing uses it', ['!*.{md,rst}'], {}],
  ["the glob is the person's own", ['!*.md'], uses[0][1]],
])('a document stays left out if %s', (_, inputs, files) => {
  const project = site(inputs);
  project.turn({ ...files, 'a.js': '' });
  expect(project.turn({ 'guide.md': 'BAD_link\n' })).toEqual({});
});
