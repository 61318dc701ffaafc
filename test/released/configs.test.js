// Configs that 0.1.0 read or wrote still mean what they did.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { checkout, scratch } from '../support/scratch.js';
import { breaks } from './compare.js';
import { onWindows, sample } from './samples.js';

const configIn = (project) => JSON.parse(project.run(['status', '--json']).stdout).config;

test.skipIf(onWindows).each(Object.keys(sample('configs/configs.json')))('%s', (name) => {
  const project = scratch({ git: false });
  const { files, config } = sample('configs/configs.json', project)[name];
  project.write(files);
  const actual = configIn(project);
  expect(actual.problems).toEqual([]);
  expect(breaks(config, actual, [/\.ignored$/])).toEqual([]);
});

const text = '// Données\r\n{ "guard": { "paths": [{ "deny": "all", "match": ["données/**"] }] } }\r\n';

test.each([
  ['UTF-16LE', Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['UTF-16BE without a byte order mark', Buffer.from(text, 'utf16le').swap16()],
  ['Windows-1252', Buffer.from(text, 'latin1')],
])('a config in %s is in force after `install`, the upgrade step', (_, config) => {
  const project = scratch({ config, commit: false });
  expect(project.run(['install', 'cursor'])).toMatchObject({ status: 0 });
  const { problems, values } = configIn(project);
  expect(problems).toEqual([]);
  expect(values.find(({ key }) => key === 'guard.paths').value).toMatchObject([{ match: ['données/**'] }]);
});

/** What a JSON Schema accepts, as `path: type` or, where it lists values, `path: type = value`. */
function formsIn(schema, at = 'config') {
  const { type, properties = {}, additionalProperties: others, items, anyOf = [], enum: values } = schema;
  return [
    ...(values?.map((value) => `${at}: ${type} = ${value}`) ?? (type ? [`${at}: ${type}`] : [])),
    ...anyOf.flatMap((option) => formsIn(option, at)),
    ...Object.entries(properties).flatMap(([key, inner]) => formsIn(inner, `${at}.${key}`)),
    ...(others ? formsIn(others, `${at}.*`) : []),
    ...(items ? formsIn(items, `${at}[]`) : []),
  ];
}

test('the JSON Schema keeps every key, type and listed value', () => {
  const released = formsIn(sample('configs/schema.json'));
  const today = new Set(formsIn(JSON.parse(fs.readFileSync(path.join(checkout, 'dist', 'schema.json'), 'utf8'))));
  expect(released).toContain('config.checks.*.scope: string = affected');
  expect(released.filter((form) => !today.has(form) && !today.has(form.split(' = ')[0]))).toEqual([]);
});
