// `install` is the upgrade step for configs in the encodings that only 0.1.0 read.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';
import { contentsOf, eventsOf, succeed } from './wired.js';

const text = '{ "guard": { "paths": [{ "deny": "write", "match": ["données/**"] }] } }\n';
const personalFile = '~/.config/turngate/turngate.jsonc';

function savedAs(encoding, ...files) {
  const project = scratch({ config: {} });
  for (const file of files) {
    project.write({ [file]: '' });
    fs.writeFileSync(project.path(file), Buffer.from(text, encoding));
  }
  return project;
}

test.each(['latin1', 'utf16le'])('a config in %s is converted, and its hooks are installed', (encoding) => {
  const project = savedAs(encoding, 'turngate.jsonc');
  const before = contentsOf(project.root);
  expect(succeed(project, ['install', 'cursor', '--dry-run'])).toContain('would convert turngate.jsonc to UTF-8');
  expect(contentsOf(project.root)).toEqual(before);

  expect(succeed(project, ['install', 'cursor'])).toContain('Converted turngate.jsonc to UTF-8.');
  expect(project.read('turngate.jsonc')).toBe(text);
  expect(eventsOf(project, 'cursor')).toContain('preToolUse');
  expect(succeed(project, ['install', 'cursor'])).not.toContain('Converted');
});

test("--user converts the personal config, and leaves the project's alone", () => {
  const project = savedAs('latin1', 'turngate.jsonc', personalFile);
  succeed(project, ['install', 'cursor', '--user']);
  expect(project.read(personalFile)).toBe(text);
  expect(fs.readFileSync(project.path('turngate.jsonc'), 'latin1')).toBe(text);
});

test('a config is converted even where no host is found', () => {
  const project = savedAs('latin1', 'turngate.jsonc');
  const result = project.run(['install'], { env: { PATH: '' } });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('No host was found') });
  expect(project.read('turngate.jsonc')).toBe(text);
});
