import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { hostIds } from '../support/payloads.js';
import { scratch } from '../support/scratch.js';
import {
  contentsOf,
  dependent,
  editJson,
  entriesOf,
  eventsOf,
  redFlag,
  settingsFiles,
  succeed,
  wired,
} from './wired.js';

const posix = process.platform !== 'win32';
const quiet = { audit: { enabled: false }, prompt: { secrets: 'off' } };

const theirFiles = {
  '.cursor/hooks.json':
    '\uFEFF{\r\n\t"version": 1,\r\n\t"hooks": {\r\n\t\t"stop": [\r\n\t\t\t{ "type": "prompt", "prompt": "Done?" }\r\n\t\t]\r\n\t}\r\n}',
  '.claude/settings.json':
    '{"permissions":{"allow":["Bash(ls)"]},"hooks":{"Stop":[{"hooks":[{"type":"command","command":"say done"}]}]}}',
  '.gemini/settings.json': '// Ours.\n{\n    "theme": "dark" // easy on the eyes\n}\n',
  '.github/workflows/ci.yml': 'on: push\n',
};

test("the hooks' text is the same in every release", () => {
  const project = wired(hostIds);
  const label = 'turngate is checking this turn';
  expect(hostIds.map((host) => entriesOf(project, host).at(-2).fields)).toEqual([
    { command: 'node .turngate/hook.cjs hook cursor stop', timeout: 630, loop_limit: 6 },
    {
      type: 'command',
      command: 'node "${CLAUDE_PROJECT_DIR}/.turngate/hook.cjs" hook claude-code Stop',
      powershell: `node "$(if ($env:CLAUDE_PROJECT_DIR) { $env:CLAUDE_PROJECT_DIR } else { '.' })/.turngate/hook.cjs" hook claude-code Stop`,
      timeout: 630,
      statusMessage: label,
    },
    {
      type: 'command',
      command: 'node "$(git rev-parse --show-toplevel)/.turngate/hook.cjs" hook codex Stop',
      commandWindows: `node -e "require(process.argv[1]=path.join(module.paths.map(path.dirname).find(d=>fs.existsSync(d+'/.git')),process.argv[1]))" .turngate/hook.cjs hook codex Stop`,
      timeout: 630,
      statusMessage: label,
    },
    { type: 'command', command: 'node .turngate/hook.cjs hook gemini-cli AfterAgent', timeout: 630_000, name: label },
    {
      type: 'command',
      bash: 'node .turngate/hook.cjs hook copilot-cli agentStop',
      powershell: 'node .turngate/hook.cjs hook copilot-cli agentStop',
      timeoutSec: 630,
    },
  ]);
});

const callEnds = ['postToolUse', 'postToolUseFailure', 'subagentStart', 'subagentStop'];

test.each([
  ['checks', { checks: { a: 'x' } }, ['beforeSubmitPrompt', 'preToolUse', ...callEnds, 'afterAgentResponse', 'stop']],
  ['the guard', { guard: true }, ['beforeSubmitPrompt', 'preToolUse', ...callEnds.slice(0, 3), 'stop']],
  ['prompt rules', { prompt: { secrets: 'warn' } }, ['beforeSubmitPrompt']],
  ['context', { context: { text: 'x' } }, ['sessionStart', 'preCompact', 'beforeSubmitPrompt', 'postToolUse']],
  [
    'a formatter',
    { edit: [{ format: 'x {file}' }] },
    ['beforeSubmitPrompt', 'preToolUse', 'afterFileEdit', ...callEnds, 'afterAgentResponse', 'stop'],
  ],
  [
    'a footer',
    { reply: { require: [{ match: 'x' }] } },
    ['beforeSubmitPrompt', 'preToolUse', ...callEnds, 'afterAgentResponse', 'stop'],
  ],
  ['a cap on subagents', { subagents: { max: 1 } }, ['preToolUse', 'postToolUse', 'subagentStart', 'subagentStop']],
  ['the log', { audit: { thoughts: true } }, ['subagentStart', 'subagentStop', 'afterAgentThought', 'sessionEnd']],
])('%s wires only its events', (_, config, events) => {
  expect(eventsOf(wired(['cursor'], { config: { ...quiet, ...config }, git: false }), 'cursor')).toEqual(events);
});

test('a changed config adds, adjusts and drops hooks, and keeps keys that a person added', () => {
  const project = wired(['claude-code']);
  editJson(project, settingsFiles['claude-code'], ({ hooks }) =>
    Object.assign(hooks.Stop[0].hooks[0], { statusMessage: 'Checking' }),
  );
  project.write({
    'turngate.jsonc': { ...quiet, edit: [{ format: 'x {file}' }], context: { text: 'x' }, stop: { timeout: 900 } },
  });
  succeed(project, ['install']);
  expect(entriesOf(project, 'claude-code')).toMatchObject([
    { eventName: 'UserPromptSubmit' },
    { eventName: 'PreToolUse' },
    {
      eventName: 'PostToolUse',
      matcher: expect.stringMatching(/^Write\|Edit\|MultiEdit\|NotebookEdit\|Agent\|Bash\|/),
    },
    { eventName: 'PostToolUseFailure' },
    { eventName: 'SubagentStart' },
    { eventName: 'SubagentStop' },
    { eventName: 'Stop', fields: { timeout: 930, statusMessage: 'Checking' } },
    { eventName: 'SessionStart' },
  ]);
});

describe('uninstall gives back every byte', () => {
  test.each([
    ['of a project without settings', {}, true],
    ["beside other people's settings", theirFiles, true],
    [
      'of files that were empty in their several ways',
      {
        '.cursor/hooks.json': '{\n  "version": 1,\n  "hooks": {}\n}\n',
        '.claude/settings.json': '{ }',
        '.codex/hooks.json': '',
        '.gemini/settings.json': '{"hooks":{"AfterAgent":[\n]}}',
      },
      false,
    ],
  ])('%s', (_, files, withoutState) => {
    const project = scratch({ config: redFlag, files });
    if (!withoutState) fs.mkdirSync(project.path('.github'));
    const before = contentsOf(project.home);
    succeed(project, ['install', ...hostIds]);
    const installed = contentsOf(project.home);
    expect(succeed(project, ['install'])).not.toMatch(/ wired |written|Still to do/);
    expect(contentsOf(project.home)).toEqual(installed);
    if (withoutState) project.remove(project.state);
    succeed(project, ['uninstall']);
    expect(contentsOf(project.home)).toEqual(before);
  });

  test('of the home', () => {
    const project = scratch({ files: { '~/.claude/settings.json': '{\n  "model": "opus"\n}\n' } });
    const before = contentsOf(project.home);
    succeed(project, ['install', ...hostIds, '--user']);
    expect(project.git('status', '--short')).toBe('');
    succeed(project, ['uninstall', '--user']);
    expect(contentsOf(project.home)).toEqual(before);
  });
});

test("new entries follow the file's indentation and line ends, and a new file the project's", () => {
  const project = wired(['cursor', 'gemini-cli', 'codex'], {
    files: { ...theirFiles, 'package.json': '{\n\t"private": true\n}\n' },
  });
  expect(project.read('.cursor/hooks.json')).not.toMatch(/[^\r]\n|\n /);
  expect(project.read('.gemini/settings.json')).toContain(
    '"dark", // easy on the eyes\n    "hooks": {\n        "BeforeAgent"',
  );
  expect(project.read('.codex/hooks.json')).toBe(
    `${JSON.stringify(JSON.parse(project.read('.codex/hooks.json')), null, '\t')}\n`,
  );
});

test("uninstalling one host leaves the others, the launcher, and a hook that joined turngate's group", () => {
  const project = wired(['claude-code', 'codex']);
  const theirs = { type: 'command', command: 'say done' };
  editJson(project, '.claude/settings.json', ({ hooks }) => hooks.Stop[0].hooks.push(theirs));
  succeed(project, ['uninstall', 'claude-code']);
  expect(JSON.parse(project.read('.claude/settings.json'))).toEqual({ hooks: { Stop: [{ hooks: [theirs] }] } });
  expect(eventsOf(project, 'codex')).toContain('Stop');
  expect(project.exists('.turngate/hook.cjs')).toBe(true);
});

test.runIf(posix)('a linked settings file stays a link, and keeps its mode', () => {
  const project = scratch({ files: { '~/dotfiles/claude.json': '{}\n' } });
  fs.chmodSync(project.path('~/dotfiles/claude.json'), 0o660);
  fs.mkdirSync(project.path('.claude'));
  fs.symlinkSync(project.path('~/dotfiles/claude.json'), project.path('.claude/settings.json'));
  succeed(project, ['install', 'claude-code']);
  expect(project.read('~/dotfiles/claude.json')).toContain('hook.cjs');
  project.remove(project.state);
  succeed(project, ['uninstall']);
  expect(fs.lstatSync(project.path('.claude/settings.json')).isSymbolicLink()).toBe(true);
  expect(fs.statSync(project.path('~/dotfiles/claude.json')).mode & 0o777).toBe(0o660);
  expect(project.read('~/dotfiles/claude.json')).toBe('{}\n');
});

test.each([
  ['{\n  "a": 1\n  "b": 2\n}', /settings\.json:3: not valid JSON \(comma expected\)/],
  ['{\n  "hooks": { "Stop": {} }\n}', /settings\.json:2: "Stop" must be a list/],
  [Buffer.from('\uFEFF{}', 'utf16le'), /settings\.json: is not UTF-8 text/],
])('a file that cannot be edited is left alone and named, and the other hosts are wired', (text, message) => {
  const project = scratch({ files: { '.claude/settings.json': text } });
  expect(project.run(['install', 'claude-code', 'cursor'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
  expect(fs.readFileSync(project.path('.claude/settings.json'))).toEqual(Buffer.from(text));
  expect(eventsOf(project, 'cursor')).toEqual(expect.arrayContaining(['preToolUse', 'stop']));
});

test('--dry-run shows the diff and writes nothing', () => {
  const project = scratch({ config: redFlag, files: theirFiles });
  const before = contentsOf(project.home);
  const shown = succeed(project, ['install', 'gemini-cli', '--dry-run']);
  expect(shown).toContain('would create .turngate/hook.cjs');
  expect(shown).toMatch(/^-\s+"theme": "dark" \/\/.*\n\+\s+"theme": "dark", \/\//m);
  expect(contentsOf(project.home)).toEqual(before);
  succeed(project, ['install', 'gemini-cli']);
  expect(succeed(project, ['uninstall', '--dry-run'])).toMatch(/^-.*hook gemini-cli AfterAgent/m);
  expect(project.read('.gemini/settings.json')).toContain('hook.cjs');
});

test('the mode stays until it is set anew, and a new host joins it', () => {
  const project = wired(['cursor', '--fail-closed']);
  succeed(project, ['install', 'cursor', 'codex']);
  expect(entriesOf(project, 'cursor').filter(({ fields }) => fields.failClosed)).toMatchObject([
    { eventName: 'preToolUse' },
  ]);
  expect(entriesOf(project, 'codex').every(({ command }) => command.endsWith(' --fail-closed'))).toBe(true);
  succeed(project, ['install', '--fail-open']);
  expect(project.read('.cursor/hooks.json') + project.read('.codex/hooks.json')).not.toMatch(/closed/i);
});

test('--fail-closed without the guard is said to do nothing', () => {
  expect(succeed(scratch({ config: {} }), ['install', 'cursor', '--fail-closed'])).toContain('has no effect');
});

test('a copy is vendored unless turngate is a dependency that Node can start', () => {
  const project = wired(['cursor'], { files: dependent });
  const vendoredAfter = (...flags) => succeed(project, ['install', ...flags]) && project.exists('.turngate/hook.code');
  expect([vendoredAfter(), vendoredAfter('--vendor'), vendoredAfter(), vendoredAfter('--no-vendor')]).toEqual([
    false,
    true,
    true,
    false,
  ]);
  project.write({ '.pnp.cjs': '' });
  expect(vendoredAfter()).toBe(true);
});

test("a teammate's later copy is replaced only on request", () => {
  const project = wired(['cursor']);
  project.write({ '.turngate/VERSION': '99.0.0\n' });
  expect(succeed(project, ['install'])).toContain('turngate 99.0.0');
  expect(succeed(project, ['install', '--vendor'])).not.toContain('99.0.0');
});

test("the hosts' own variables move the user's files", () => {
  const project = scratch();
  const env = Object.fromEntries(
    ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'GEMINI_CLI_HOME', 'COPILOT_HOME'].map((name, index) => [
      name,
      project.path(`~/${index}`),
    ]),
  );
  succeed(project, ['install', ...hostIds, '--user'], { env });
  for (const file of ['0/settings.json', '1/hooks.json', '2/.gemini/settings.json', '3/hooks/turngate.json'])
    expect(project.read(`~/${file}`)).toContain('--user');
});

test('it finds the hosts in use, and says what is left to do', () => {
  const project = scratch({
    files: {
      'GEMINI.md': '',
      '~/.codex/config.toml': '',
      '.gitignore': '*.cjs\n.gemini\n',
      '.codex/hooks.json': '{\n"version": 1}',
    },
  });
  const said = succeed(project, ['install']);
  expect(project.exists('.gemini/settings.json')).toBe(true);
  expect(said).toMatch(/Codex: .*\/hooks and approve/);
  expect(said).toMatch(/Codex will load no hook .*hooks\.json:2: "version" is not allowed/);
  expect(said).toContain('git ignores .turngate/hook.cjs');
  expect(said).toContain('git ignores .gemini/settings.json, so other clones need `turngate install`.');
  expect(said).toContain('Commit .turngate/, .codex/hooks.json to share');
});

test.each([
  [['claude'], {}, 'Did you mean "claude-code"?'],
  [['cursor', '--fail-open', '--fail-closed'], {}, 'not both'],
  [['cursor', '--user', '--no-vendor'], {}, 'needs its own copy'],
  [['cursor'], { cwd: '~/' }, 'your home folder'],
  [[], { env: { PATH: '' } }, 'No host was found'],
])('install %j is refused', (args, options, message) => {
  const project = scratch();
  expect(project.run(['install', ...args], options)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
  expect(Object.keys(contentsOf(project.home))).toEqual(['app']);
});
