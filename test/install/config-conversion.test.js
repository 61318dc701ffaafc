// `install` is the upgrade step for configs in the encodings that only 0.1.0 read.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';
import { contentsOf, eventsOf, succeed } from './wired.js';

const text = '{ "guard": { "paths": [{ "deny": "write", "match": ["données/**"] }] } }\n';

function savedAs(encoding) {
  const project = scratch({ config: {} });
  fs.writeFileSync(project.path('turngate.jsonc'), Buffer.from(text, encoding));
  return project;
}

test.each(['latin1', 'utf16le'])('a config in %s is converted, and its hooks are installed', (encoding) => {
  const project = savedAs(encoding);
  const before = contentsOf(project.root);
  expect(succeed(project, ['install', 'cursor', '--dry-run'])).toContain('would convert turngate.jsonc to UTF-8');
  expect(contentsOf(project.root)).toEqual(before);

  expect(succeed(project, ['install', 'cursor'])).toContain('Converted turngate.jsonc to UTF-8.');
  expect(project.read('turngate.jsonc')).toBe(text);
  expect(eventsOf(project, 'cursor')).toContain('preToolUse');
  expect(succeed(project, ['install', 'cursor'])).not.toContain('Converted');
});

test('a config is converted even where no host is found', () => {
  const project = savedAs('latin1');
  const result = project.run(['install'], { env: { PATH: '' } });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('No host was found') });
  expect(project.read('turngate.jsonc')).toBe(text);
});
