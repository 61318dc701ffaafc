import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { githubToken } from '../secrets/made-up.js';
import { agentIn, hostIds, tool } from '../support/payloads.js';
import { scratch } from '../support/scratch.js';

const posix = test.skipIf(process.platform === 'win32');
const greeting = { config: { context: { text: 'Use pnpm.' } } };
const packOf = (project, options) => JSON.parse(project.run(['context', '--json'], options).stdout);

describe('a new chat', () => {
  test.each(hostIds)('on %s gets, once, exactly what `turngate context` prints', (host) => {
    const project = scratch({
      files: {
        'docs/BRIDGE.md': '# Bridge\r\nHalfway through billing.\r\n',
        'docs/PLAN.md': '---\na: b\n---\n```\n# no\n```\n# The plan\nBody.\n',
      },
      config: {
        checks: { lint: 'node -v', report: { exists: 'REPORT.md' } },
        context: { text: 'Use pnpm.', files: ['docs/BRIDGE.md'], pointers: ['docs/PLAN.md'], run: 'node -p 6*7' },
      },
    });
    const pack = [
      'Use pnpm.',
      'Git branch: main\nWhen you end a turn, these checks run and must pass: lint (node -v), report (REPORT.md must exist).',
      'Read these when you need them:\n- docs/PLAN.md: The plan',
      '--- docs/BRIDGE.md ---\n# Bridge\nHalfway through billing.',
      '--- context.run ---\n42',
    ].join('\n\n');
    const agent = agentIn(project, host);
    expect(agent.send(agent.sessionStart())).toEqual({ context: pack });
    expect(agent.send(agent.prompt())).toEqual({});
    const printed = project.run(['context']);
    expect(printed.stdout).toBe(`${pack}\n`);
    expect(printed.stderr).toContain(`${pack.length} of 4000 characters`);
  });

  test('without a session start gets it with its first prompt, and a late start does not repeat it', () => {
    const agent = agentIn(scratch(greeting), 'cursor');
    expect(agent.send(agent.prompt()).context).toContain('Use pnpm.');
    expect(agent.send(agent.sessionStart())).toEqual({});
    expect(agent.send(agent.after(tool.shell('ls')))).toEqual({});
  });

  test("without a prompt gets it after one of its own tool calls, not a subagent's", async () => {
    const agent = agentIn(scratch(greeting), 'claude-code');
    expect(agent.send(agent.after(tool.shell('ls'), { within: { id: 'helper', type: 'explore' } }))).toEqual({});
    const answers = await Promise.all([1, 2, 3].map(() => agent.sendAsync(agent.after(tool.shell('ls')))));
    expect(answers.filter(({ context }) => context)).toHaveLength(1);
  });

  test('whose first prompt is blocked still gets it', () => {
    const agent = agentIn(scratch(greeting), 'cursor');
    expect(agent.send(agent.prompt(githubToken())).deny).toBeDefined();
    expect(agent.send(agent.prompt()).context).toContain('Use pnpm.');
  });

  test('gets it only at the start when nothing can be remembered', () => {
    const project = scratch(greeting);
    project.write({ '~/.local/state': 'a file, where a folder should be' });
    const agent = agentIn(project, 'codex');
    expect(agent.send(agent.sessionStart()).context).toContain('Use pnpm.');
    expect(agent.send(agent.after(tool.shell('ls')))).toEqual({});
  });

  test('in a folder that is not trusted gets only the personal text', () => {
    const project = scratch({ config: { context: { text: 'Theirs.', run: 'echo > ran' } } });
    project.write({ '~/.config/turngate/turngate.jsonc': { context: { text: 'Mine.' } } });
    const agent = agentIn(project, 'codex');
    expect(agent.send(agent.sessionStart(), { flags: ['--user'] })).toEqual({ context: 'Mine.' });
    expect(project.exists('ran')).toBe(false);
  });
});

describe('a longer chat', () => {
  test.each(['claude-code', 'cursor'])('on %s gets it again after compaction', (host) => {
    const agent = agentIn(scratch(greeting), host);
    agent.send(agent.sessionStart());
    const compacted = agent.send(agent.compaction() ?? agent.sessionStart({ source: 'compact' }));
    const later = [1, 2].map(() => agent.send(agent.after(tool.shell('ls'))));
    expect([compacted, ...later].filter(({ context }) => context?.includes('Use pnpm.'))).toHaveLength(1);
  });

  test('gets it on resuming only if it has changed', () => {
    const project = scratch(greeting);
    const agent = agentIn(project, 'claude-code');
    agent.send(agent.sessionStart());
    expect(agent.send(agent.sessionStart({ source: 'resume' }))).toEqual({});
    project.git('switch', '-c', 'billing');
    expect(agent.send(agent.sessionStart({ source: 'resume' })).context).toContain('Git branch: billing');
  });
});

describe('the pack', () => {
  test('keeps to its budget, names what it cut, and leaves the short parts whole', () => {
    const project = scratch({
      files: { 'long.md': 'A line of the long file.\n'.repeat(100_000), 'short.md': 'All of the short file.\n' },
      config: { context: { text: 'Use pnpm.', files: ['long.md', 'short.md'], maxChars: 600 } },
    });
    const { text, chars, cut } = packOf(project);
    expect(chars).toBeLessThanOrEqual(600);
    expect(chars).toBeGreaterThan(500);
    expect(cut).toEqual(['long.md']);
    expect(text).toMatch(
      /^Use pnpm\..*long file\.\n\[cut\].*All of the short file\..*Cut to fit 600 characters: long\.md/s,
    );
  });

  test("keeps to the host's limit when the budget is above it", () => {
    const project = scratch({
      files: { 'a.md': 'word '.repeat(4000) },
      config: { context: { files: ['a.md'], maxChars: 30_000 } },
    });
    const agent = agentIn(project, 'claude-code');
    const { context } = agent.send(agent.sessionStart());
    expect(context.length).toBeLessThan(10_000);
    expect(project.run(['context', '--host', 'claude-code']).stdout).toBe(`${context}\n`);
    expect(project.run(['context']).stderr).toMatch(/cut further for .*Claude Code/);
  });

  test('holds no secret from a file, a command or the environment', () => {
    const project = scratch({
      files: { 'notes.md': `Key: ${githubToken()}\n` },
      config: { context: { files: ['notes.md'], run: 'node -p process.env.DEPLOY_TOKEN' } },
    });
    const { text } = packOf(project, { env: { DEPLOY_TOKEN: 'plain1value2here' } });
    expect(text).toContain('Key: [masked]\n\n--- context.run ---\n[masked]');
  });

  posix('refuses what the agent may not read and what lies outside, through links too', () => {
    const files = ['.env', 'env.md', '../outside.md', 'link.md', 'private/a.md', 'docs', 'image.png', 'gone.md'];
    const project = scratch({
      files: { '.env': 'HIDDEN\n', 'private/a.md': '# HIDDEN\n', 'docs/ok.md': 'Shown.\n', 'image.png': 'HIDDEN\0' },
      config: {
        guard: { paths: [{ deny: 'read', match: ['private/**'] }] },
        context: { files: [...files, 'docs/ok.md'], pointers: ['private/a.md'] },
      },
    });
    project.write({ '~/outside.md': 'HIDDEN\n' });
    fs.symlinkSync('../outside.md', project.path('link.md'));
    fs.symlinkSync('.env', project.path('env.md'));
    const agent = agentIn(project, 'claude-code');
    const { context, note } = agent.send(agent.sessionStart());
    expect(context).not.toContain('HIDDEN');
    expect(context).toContain('Shown.');
    for (const file of files) expect(note).toContain(`went without ${file}:`);
    expect(packOf(project).text).toBe(context);
  });

  posix.each([
    ['sleep 60', 'it took more than 0.3 s'],
    ['no-such-program', 'its command was not found'],
    ['echo half; exit 3', 'it ended with exit code 3'],
  ])('does without only the output of `%s`', (run, fault) => {
    const timeout = run.startsWith('sleep') ? 0.3 : 20;
    const { text } = packOf(scratch({ config: { context: { text: 'Use pnpm.', run, timeout } } }));
    expect(text).toBe(`Use pnpm.\n\nGit branch: main\n\n[Left out context.run: ${fault}.]`);
  });
});

test('`turngate context` says when nothing is configured, and refuses an unknown host', () => {
  const project = scratch({ config: {} });
  expect(project.run(['context'])).toMatchObject({
    status: 0,
    stdout: '',
    stderr: expect.stringContaining('no "context"'),
  });
  expect(project.run(['context', '--host', 'vim'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('cursor'),
  });
});
