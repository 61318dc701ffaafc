// Configs that are not plain UTF-8: what is read, what is refused, and what `install` converts.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { digestOf } from '../released/samples.js';
import { agentIn, tool } from '../support/payloads.js';
import { scratch } from '../support/scratch.js';
import { atTerminal, noTerminal } from '../support/terminal.js';

const personal = '~/.config/turngate/turngate.jsonc';
const rule = '{ "guard": { "paths": [{ "deny": "write", "match": ["données/**"] }] } }\r\n';
const text = `// Règles\r\n${rule}`;
const latin1 = (source) => Buffer.from(source, 'latin1');
const utf16 = (source) => Buffer.from(source, 'utf16le');
const withStrayByte = Buffer.concat([latin1('// café\r\n'), Buffer.from(rule)]);
const bytesOf = (project, name = 'turngate.jsonc') => fs.readFileSync(project.path(name));
const trustIn = (project) => JSON.parse(project.run(['status', '--json']).stdout).trust;

function denial(project, file, options) {
  const agent = agentIn(project, 'claude-code');
  return agent.send(agent.before(tool.write(project.path(file), 'x')), options).deny;
}

function storeTrust(project, config) {
  const data = { root: project.root, config, time: '2026-03-01T09:59:00.000Z' };
  project.write({ [`~/.local/state/turngate/trust/app-${digestOf(project.root)}.json`]: { v: 1, data } });
}

test('a stray byte in a comment leaves a deny rule in force', () => {
  const project = scratch({ config: withStrayByte });
  expect(denial(project, 'données/a.txt')).toContain('guard.paths');
  expect(denial(project, 'other/a.txt')).toBeUndefined();
});

test.each([
  ['a value', latin1(text), ':2: "guard.paths[0].match[0]" holds a byte that is not valid UTF-8'],
  ['a key', latin1('{"checks": {\n\n"prüfen": "true"}}'), ':3: the key "checks.pr\uFFFDfen" holds'],
  ['the indentation', latin1('{\n\xa0\xa0"guard": true}'), ':2: this line holds a byte that is not valid UTF-8'],
  ['UTF-16 LE', utf16(text), ': is UTF-16 without a byte order mark'],
  ['UTF-16 BE', utf16(text).swap16(), ': is UTF-16 without a byte order mark'],
  ['two marks', `\uFEFF\uFEFF${text}`, ': starts with more than one byte order mark'],
])('bytes that cannot be read (%s) are named, with the way out', (_, config, words) => {
  const project = scratch({ config, git: false });
  const { status, stderr } = project.run(['guards']);
  expect([status, stderr]).toEqual([2, expect.stringContaining(project.path('turngate.jsonc') + words)]);
  expect(stderr).toContain('Run `turngate install` to convert the file to UTF-8.');
});

test.each([
  ['NFC', 'NFD'],
  ['NFD', 'NFC'],
])('a glob with accents in %s matches a path in %s', (globForm, pathForm) => {
  const project = scratch({ config: rule.normalize(globForm) });
  expect(denial(project, 'données/a.txt'.normalize(pathForm))).toContain('guard.paths');
});

test('a hook tells the person about the encoding', () => {
  const agent = agentIn(scratch({ config: latin1(text) }), 'claude-code');
  agent.send(agent.prompt());
  expect(agent.send(agent.stop())).toEqual({ note: expect.stringContaining('`turngate install`') });
});

test('U+FFFD itself may stand in a value, even beside a stray byte in a comment', () => {
  const config = Buffer.concat([latin1('// café\n'), Buffer.from('{"checks": {"a": {"exists": "\uFFFD.md"}}}')]);
  expect(scratch({ config, files: { '\uFFFD.md': 'x' }, git: false }).run(['check']).status).toBe(0);
});

describe('install', () => {
  // The name, the bytes, the text that 0.1.0 put in a trust record, and the text after the conversion.
  const cases = [
    ['UTF-16 LE without a mark', utf16(text), text, text],
    ['UTF-16 BE without a mark', utf16(text).swap16(), text, text],
    ['two marks', Buffer.from(`\uFEFF\uFEFF${text}`), text, text],
    ['Windows-1252', latin1(`// 5 \x80\r\n${rule}`), `// 5 €\r\n${rule}`, `// 5 €\r\n${rule}`],
    ['Windows-1252 that was read as Latin-1', latin1(`// \x80\r\n${rule}`), `// \x80\r\n${rule}`, `// €\r\n${rule}`],
    ['UTF-8 with a stray byte', withStrayByte, withStrayByte.toString('latin1'), `// café\r\n${rule}`],
  ];

  test.each(cases)('converts %s, and the trust holds before and after', (_, config, trusted, converted) => {
    const project = scratch({ config });
    storeTrust(project, trusted);
    expect(trustIn(project)).toBe('trusted');

    expect(project.run(['install', 'claude-code'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Converted turngate.jsonc to UTF-8.'),
    });
    expect(bytesOf(project)).toEqual(Buffer.from(converted));
    expect(project.read('.claude/settings.json')).toContain('PreToolUse');
    expect(denial(project, 'données/a.txt')).toContain('guard.paths');
    expect(trustIn(project)).toBe('trusted');
    expect(project.run(['trust', '--list']).stdout).not.toContain('not in force');

    project.write({ 'turngate.jsonc': converted.replace('données', 'donnèes') });
    expect(trustIn(project)).toBe('changed');
  });

  test("a --user hook keeps a trusted project's checks across the conversion", () => {
    const config = latin1(
      '// café\n{"checks": {"report": {"exists": "REPORT.md"}}, "stop": {"preexisting": "report"}}',
    );
    const project = scratch({ config });
    storeTrust(project, config.toString('latin1'));
    const turn = (content) => {
      const agent = agentIn(project, 'claude-code');
      agent.send(agent.prompt(), { flags: ['--user'] });
      project.write({ 'a.txt': content });
      return agent.send(agent.stop(), { flags: ['--user'] });
    };
    expect(turn('before').followUp).toContain('REPORT.md');
    expect(project.run(['install', 'gemini-cli']).status).toBe(0);
    expect(project.read('turngate.jsonc')).toContain('// café');
    expect(turn('after').followUp).toContain('REPORT.md');
  });

  test.skipIf(noTerminal)('trust that is given before the conversion holds after it', async () => {
    const project = scratch({ config: withStrayByte });
    expect((await atTerminal(project, ['trust'], 'y')).status).toBe(0);
    expect(trustIn(project)).toBe('trusted');
    project.run(['install', 'cursor']);
    expect([project.read('turngate.jsonc'), trustIn(project)]).toEqual([`// café\r\n${rule}`, 'trusted']);
  });

  test.skipIf(process.platform === 'win32')('converts the personal config through a link, and keeps its mode', () => {
    const project = scratch({ config: {}, files: { '~/dotfiles/config': latin1(text), [personal]: '' } });
    project.remove(personal);
    fs.symlinkSync(project.path('~/dotfiles/config'), project.path(personal));
    fs.chmodSync(project.path(personal), 0o640);
    expect(project.run(['install', 'cursor']).status).toBe(0);
    expect(project.read('~/dotfiles/config')).toBe(text);
    expect(fs.statSync(project.path(personal)).mode & 0o777).toBe(0o640);
  });

  test('with --user, converts the personal config and leaves the project alone', () => {
    const project = scratch({ config: latin1(text), files: { [personal]: utf16(text) } });
    const { status, stdout } = project.run(['install', 'cursor', '--user']);
    expect(status).toBe(0);
    expect(stdout).toMatch(/--user leaves it as it is:\n.*turngate\.jsonc.*not valid UTF-8/);
    expect([project.read(personal), bytesOf(project)]).toEqual([text, latin1(text)]);
  });

  test.each([
    ['on a dry run', latin1(text), ['--dry-run'], 0, 'would convert turngate.jsonc to UTF-8'],
    ['with another mistake', latin1(text.replace('guard', 'gaurd')), [], 2, ':2: unknown key "gaurd"'],
    ['in UTF-16 with a mark', utf16(`\uFEFF${text}`), [], 0, 'Cursor'],
    ['in UTF-8 with a mark', Buffer.from(`\uFEFF${text}`), [], 0, 'Cursor'],
  ])('leaves a config as it is %s', (_, config, flags, exitCode, words) => {
    const project = scratch({ config });
    const { status, stdout, stderr } = project.run(['install', 'cursor', ...flags]);
    expect([status, stdout + stderr]).toEqual([exitCode, expect.stringContaining(words)]);
    expect(bytesOf(project)).toEqual(config);
  });
});
