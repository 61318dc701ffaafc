import fs from 'node:fs';
import { expect, test } from 'vitest';
import { agentIn } from '../support/payloads.js';
import { scratch } from '../support/scratch.js';

const text = '// Prüfungen\n{\n  /* one */ "checks": {\n    "bericht-ä": { "exists": "ä.md", },\n  },\n}\n';
const utf16 = (source) => Buffer.from(source, 'utf16le');

test.each([
  ['with comments and trailing commas', 'turngate.jsonc', text],
  ['named turngate.json', 'turngate.json', text],
  ['with a BOM', 'turngate.jsonc', `\uFEFF${text}`],
  ['with CRLF', 'turngate.jsonc', text.replaceAll('\n', '\r\n')],
  ['with CR', 'turngate.jsonc', text.replaceAll('\n', '\r')],
  ['indented with no-break spaces', 'turngate.jsonc', text.replaceAll('  ', '\u00a0\u00a0')],
  ['as UTF-16 LE', 'turngate.jsonc', utf16(`\uFEFF${text}`)],
  ['as UTF-16 BE', 'turngate.jsonc', utf16(`\uFEFF${text}`).swap16()],
])('a config %s reads the same', (_, name, content) => {
  const { stdout } = scratch({ files: { [name]: content, 'ä.md': 'x' }, git: false }).run(['check', '--json']);
  expect(JSON.parse(stdout).checks).toMatchObject([{ name: 'bericht-ä', status: 'passed' }]);
});

test.each([
  ['UTF-16 without a mark', utf16(text)],
  ['Windows-1252', Buffer.from(text, 'latin1')],
])('a config in %s reads the same after `install`', (_, config) => {
  const project = scratch({ config, files: { 'ä.md': 'x' } });
  expect(project.run(['install', 'cursor']).status).toBe(0);
  expect(JSON.parse(project.run(['check', '--json']).stdout).checks).toMatchObject([
    { name: 'bericht-ä', status: 'passed' },
  ]);
});

test.each([
  ['{\n"checks": {"a": "x"}\n"stop": {}}', ':3: syntax error: comma expected'],
  ["{\n'checks': {}}", ":2: syntax error: 'checks' is not JSON"],
  ['{\n"node": "C:\\Users\\me"}', ':2: syntax error: a backslash'],
  ['{\n"node": "C:\\node\\bin"}', ':2: "node" holds a control character'],
  ['{\n\n"chekcs": {}}', ':3: unknown key "chekcs". Did you mean "checks"?'],
  ['{"checks": {\n"a": {"run": "x",\n"timout": 3}}}', ':3: unknown key "checks.a.timout". Did you mean "timeout"?'],
  ['{"checks": {\n"a": {"command": "x"}}}', ':2: unknown key "checks.a.command". Valid: "run", "exists"'],
  ['{"stop": {\n"maxRepairs": "5"}}', ':2: "stop.maxRepairs" must be a number, not "5"'],
  ['{"stop": {\n"maxRepairs": 1.5}}', ':2: "stop.maxRepairs" must be a whole number'],
  ['{"stop": {\n"timeout": 600000}}', ':2: "stop.timeout" must be at most 86400: the unit is seconds'],
  ['{"stop": {\n"onError": "skp"}}', ':2: "stop.onError" cannot be "skp". Did you mean "skip"?'],
  ['{\n"checks": ["npm test"]}', ':2: "checks" must be an object in { }, not a list'],
  ['{"checks": {\n"a": 5}}', ':2: "checks.a" must be text in quotes or an object in { }, not 5'],
  ['{"checks": {\n"a": " "}}', ':2: "checks.a" must not be empty'],
  ['{"checks": {\n"a": {}}}', ':2: "checks.a" needs either "run" or "exists"'],
  ['{"checks": {"a": "x",\n"a": "y"}}', ':2: "a" is set twice'],
  ['{"checks": {\n"constructor": "x"}}', ':2: "constructor" cannot be used as a name'],
  [
    '{"checks": {"types": "x",\n"b": {"run": "y", "after": ["typs"]}}}',
    ':2: "b" runs after "typs", which is not a check. Did you mean "types"?',
  ],
  [
    '{"checks": {"a": {"run": "x", "after": ["b"]},\n"b": {"run": "y", "after": ["a"]}}}',
    ':2: "after" forms a cycle: a -> b -> a',
  ],
  [
    '{"checks": {"a": {"run": "x",\n"inputs": ["src/{a,b"]}}}',
    ':2: "checks.a.inputs[0]" is not a valid glob: "{" is never closed',
  ],
  ['{"prompt": {"require": [\n{"match": "(INIT"}]}}', ':2: "prompt.require[0].match" is not a valid pattern'],
  ['{"prompt": {"require": [\n{"message": "x"}]}}', ':2: "prompt.require[0]" needs "match"'],
  ['{"guard": {\n"off": [5]}}', ':2: "guard.off[0]" cannot be 5'],
  ['```json\n{}\n```', ':1: syntax error: ```json is Markdown'],
  ['{\n"guard":\u00a0true}', ':2: syntax error: the invisible character U+00A0'],
  ['\x1b[32m{}', ':1: syntax error: the invisible character U+001B'],
  ['null', ':1: the config must be an object'],
  ['['.repeat(100_000), ': is nested too deeply'],
])('mistake %#: is named with its file and line', (config, words) => {
  const project = scratch({ config, git: false });
  expect(project.run(['check'])).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(project.path('turngate.jsonc') + words),
  });
});

test('two config files, or a folder in place of one, are errors', () => {
  const project = scratch({ files: { 'turngate.json': '{}', 'turngate.jsonc': '{}' }, git: false });
  expect(project.run(['check']).stderr).toContain('Keep one of the two');
  project.remove('turngate.jsonc');
  project.remove('turngate.json');
  fs.mkdirSync(project.path('turngate.json'));
  expect(project.run(['check']).stderr).toContain('is not a regular file');
});

test.each(['cursor', 'claude-code'])('on %s a broken config goes to the person, not to the agent', (host) => {
  const agent = agentIn(scratch({ config: '{\n"chekcs": {}}' }), host);
  expect(agent.send(agent.prompt())).toEqual({});
  expect(agent.send(agent.stop())).toEqual({ note: expect.stringContaining('turngate.jsonc:2: unknown key "chekcs"') });
});

test("personal defaults lie under the project's config", () => {
  const project = scratch({
    config: { checks: { shared: { exists: 'turngate.jsonc', after: ['mine'] } } },
    files: {
      '~/.config/turngate/turngate.jsonc': {
        checks: { mine: { exists: 'turngate.jsonc' }, shared: { exists: 'missing' } },
      },
    },
  });
  expect(
    JSON.parse(project.run(['check', '--json']).stdout).checks.map(({ name, status }) => `${name} ${status}`),
  ).toEqual(['mine passed', 'shared passed']);
});
