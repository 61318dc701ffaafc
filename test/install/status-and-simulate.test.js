import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { reportsWritingCalls } from '../../src/hosts/entries.ts';
import { hostNamed, hosts } from '../../src/hosts/index.ts';
import { features, inWords } from '../../src/install/features.ts';
import { agentIn, tool } from '../support/payloads.js';
import { checkout } from '../support/scratch.js';
import { editJson, redFlag, simulate, succeed, wired } from './wired.js';

const { version } = JSON.parse(fs.readFileSync(path.join(checkout, 'package.json'), 'utf8'));
const statusOf = (project) => JSON.parse(succeed(project, ['status', '--json']));
const rowOf = (project, id) => statusOf(project).hosts.find(({ host, scope }) => host === id && scope === 'project');

describe('status', () => {
  test('shows each host and scope, and when a real event last came', () => {
    const project = wired(['codex', '--fail-closed']);
    simulate(project, ['codex', 'before-tool']);
    expect(statusOf(project).hosts.filter((row) => row.wired)).toMatchObject([
      {
        host: 'codex',
        scope: 'project',
        mode: 'fail-closed',
        copy: 'vendored',
        version,
        lastFired: null,
        outgrown: [],
      },
    ]);
    expect(fs.readdirSync(project.state)).not.toContain('audit');
    const agent = agentIn(project, 'codex');
    agent.send(agent.before(tool.shell('ls')));
    expect(succeed(project, ['status'])).toMatch(
      /Cursor +not wired[\s\S]*Codex +project +wired +fail-closed +\S+ \(vendored\) +\d+ s ago/,
    );
  });

  test('says when the config has outgrown the wiring, and what a host cannot deliver', () => {
    const project = wired(['gemini-cli']);
    project.write({
      'turngate.jsonc': { ...redFlag, context: { text: 'x' }, subagents: { context: 'x', verify: true } },
    });
    expect(succeed(project, ['status'])).toMatch(
      /outgrown Gemini CLI's hooks: SessionStart is not wired.*`turngate install gemini-cli`/,
    );
    succeed(project, ['install']);
    expect(rowOf(project, 'gemini-cli')).toMatchObject({
      outgrown: [],
      undeliverable: ['Context after compaction', 'Context for subagents', 'Checks when a subagent stops'],
    });
  });

  test('says what an install would add to hooks that do not report every writing call', () => {
    const project = wired(['claude-code']);
    const reports = () => reportsWritingCalls(hostNamed('claude-code'), 'project', project.root);
    expect(reports()).toBe(true);
    editJson(project, '.claude/settings.json', ({ hooks }) => {
      hooks.PostToolUse[0].matcher = 'Write|Edit|MultiEdit|NotebookEdit|Agent';
      delete hooks.PostToolUseFailure;
    });
    expect(reports()).toBe(false);
    expect(rowOf(project, 'claude-code')).toMatchObject({
      outgrown: [],
      additions: ['PostToolUse', 'PostToolUseFailure'],
    });
    expect(succeed(project, ['status'])).toContain('`turngate install claude-code` adds or widens PostToolUse,');
    succeed(project, ['install']);
    expect(rowOf(project, 'claude-code').additions).toEqual([]);
  });

  test('a Codex hook that still awaits approval reports no calls', () => {
    const project = wired(['codex']);
    vi.stubEnv('CODEX_HOME', project.path('~/.codex'));
    onTestFinished(() => vi.unstubAllEnvs());
    const reportsWith = (...approved) => {
      const table = (event) => `[hooks.state.${JSON.stringify(`${project.path('.codex/hooks.json')}:${event}:0:0`)}]\n`;
      project.write({ '~/.codex/config.toml': approved.map(table).join('') });
      return reportsWritingCalls(hostNamed('codex'), 'project', project.root);
    };
    expect([reportsWith('stop'), reportsWith('stop', 'pre_tool_use', 'post_tool_use')]).toEqual([false, true]);
  });

  test('shows where each value came from, and a wish that it ignores', () => {
    const personal = { stop: { maxRepairs: 2, timeout: 50 }, guard: { tools: ['a'], off: ['git-force-push'] } };
    const config = { stop: { timeout: 70 }, guard: { tools: ['b'], off: ['self-protection'] } };
    const project = wired(['cursor'], { config, files: { '~/.config/turngate/turngate.jsonc': personal } });
    const { values, ignored } = statusOf(project).config;
    expect(Object.fromEntries(values.map(({ key, value, source }) => [key, [source, value]]))).toMatchObject({
      'stop.timeout': ['project', 70],
      'stop.maxRepairs': ['personal', 2],
      'stop.onError': ['default', 'skip'],
      'guard.tools': ['personal+project', [{ deny: 'a' }, { deny: 'b' }]],
      'guard.off': ['personal', ['git-force-push']],
    });
    expect(ignored).toEqual([expect.stringContaining('self-protection')]);
  });

  test('shows a nap, missing trust and a broken config, and no escape sequence', () => {
    const project = wired(['cursor', '--user']);
    project.write({
      [path.join(project.state, 'nap.json')]: { v: 1, data: { all: true, until: Date.now() + 600_000 } },
      'turngate.jsonc': { '\x1b[31m': 1 },
    });
    const shown = succeed(project, ['status']);
    expect(shown).toMatch(/Trust +not trusted.*turngate trust/);
    expect(shown).toMatch(/Nap +everything is paused until/);
    expect(shown).toMatch(/The config is broken: .*turngate\.jsonc:2/);
    expect(shown).not.toContain('\x1b');
  });
});

describe('simulate', () => {
  test('explains a neutral answer, a denial and a follow-up', () => {
    const project = wired(['cursor'], { files: { red: '', '.env': 'A=1\n', '.gitignore': '.env\n' } });
    expect(succeed(project, ['simulate', 'cursor', 'preToolUse'])).toMatch(
      /Command +node \.turngate[\s\S]*Neutral\. The call goes on/,
    );
    expect(succeed(project, ['simulate', 'cursor', 'before-tool', '--read', '.env'])).toMatch(
      /Denied\. The agent is told:\n +turngate denied/,
    );
    expect(succeed(project, ['simulate', 'cursor', 'stop'])).toMatch(/Follow-up\.[\s\S]*flag/);
    const aborted = { input: '{"status":"aborted","loop_count":0}' };
    expect(simulate(project, ['cursor', 'stop', '--payload', '-'], aborted).outcome).toEqual({});
    expect(project.run(['log', '--json']).stdout).not.toContain('"verdict"');
  });

  test.each(['cursor', 'gemini-cli', 'copilot-cli'])("gets the agent's reply to %s's stop", (host) => {
    const project = wired([host], { config: { reply: { require: [{ match: '^Next:', action: 'repair' }] } } });
    expect(simulate(project, [host, 'stop', '--text', 'Done.']).outcome.followUp).toContain('Next:');
    expect(simulate(project, [host, 'stop', '--text', 'Next: rest']).outcome).toEqual({});
  });

  test('fails when there is no hook, when the host would skip it, and when it breaks', () => {
    const project = wired(['claude-code']);
    const run = (event) => project.run(['simulate', 'claude-code', event]);
    expect(run('SessionStart')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('no hook for SessionStart'),
    });
    editJson(project, '.claude/settings.json', ({ hooks }) => Object.assign(hooks.PreToolUse[0], { matcher: 'Read' }));
    expect(run('PreToolUse')).toMatchObject({ status: 1, stdout: expect.stringContaining('leaves out the tool Bash') });
    project.remove('.turngate');
    expect(run('Stop')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('The hook failed: it exited with code 1'),
    });
  });

  test.each([
    [['cursor'], 'a host and an event'],
    [['cursor', 'stpo'], 'Did you mean "stop"?'],
    [['cursor', 'stop', '--command', 'ls'], 'no meaning at this event'],
    [['cursor', 'stop', '--payload', '-'], 'does not hold a JSON object'],
  ])('refuses %j', (args, message) => {
    const project = wired(['cursor'], { git: false });
    expect(project.run(['simulate', ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});

test("the docs' tables say what the adapters say", () => {
  const docs = fs
    .readFileSync(path.join(checkout, 'docs', 'hosts.md'), 'utf8')
    .replaceAll('\r', '')
    .replace(/ +/g, ' ');
  const row = (label, cell) => `| ${[label, ...hosts.map(cell)].join(' | ')} |\n`;
  expect(docs).toContain(features.map(({ label, by }) => row(label, (host) => inWords(by(host)))).join(''));
  expect(docs).toContain(row('Longest follow-up, in characters', ({ abilities }) => abilities.maxFollowUp));
  expect(docs).toContain(row('Longest context', ({ abilities }) => abilities.maxContext));
  for (const kind of new Set(hosts.flatMap(({ abilities }) => abilities.events)))
    expect(docs).toContain(row(`\`${kind}\``, ({ eventNames }) => eventNames[kind] ?? 'none').trimEnd());
});
