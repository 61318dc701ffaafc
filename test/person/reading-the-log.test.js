import { describe, expect, test } from 'vitest';
import { addHistory } from '../support/audit.js';
import { scratch } from '../support/scratch.js';

const ago = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();
const check = (name, status, ms, more) => ({ name, status, ms, reused: false, why: 'its inputs changed', ...more });
const stop = (verdict, repairs, checks, more) => ({ event: 'stop', verdict, repairs, checks, ...more });

function withHistory(entries) {
  const project = scratch({ config: {}, git: false });
  addHistory(project, entries);
  return project;
}

const story = [
  { id: 'aa11111111', event: 'prompt', time: ago(300) },
  {
    id: 'aa22222222',
    verdict: 'denied',
    rule: 'git-force-push',
    tool: 'Shell',
    commands: ['git push --force'],
    time: ago(200),
  },
  { id: 'bb11111111', event: 'file-edited', files: ['a.ts'], time: ago(50) },
  { id: 'bb22222222', tool: 'Read', time: ago(49) },
  { id: 'bb33333333', event: 'file-edited', files: ['b.ts'], time: ago(48) },
  stop('repair', 0, [check('lint', 'failed', 1500, { exitCode: 1, newFindings: 2, log: '/gone/lint.log' })], {
    id: 'cc11111111',
    time: ago(40),
  }),
  { id: 'dd11111111', host: 'codex', conversation: 'other', tool: 'Bash', time: ago(10) },
  { id: 'ee11111111', project: '/elsewhere', verdict: 'denied', rule: 'self-protection', time: ago(5) },
];

describe('log', () => {
  const idsOf = (project, ...args) =>
    project
      .run(['log', ...args])
      .stdout.match(/\b[a-e]{2}\d{8}\b/g)
      ?.map((id) => id.slice(0, 3));

  test('tells the story without the tool calls that passed', () => {
    const { stdout, status } = withHistory(story).run(['log']);
    expect(status).toBe(0);
    expect(stdout).toMatch(/^\d{4}-\d\d-\d\d {2}cursor {2}chat-1$/m);
    expect(stdout.match(/(?<=^ {2}\d\d:\d\d:\d\d {2}).*/gm)).toEqual([
      'aa11111111          prompt',
      'aa22222222  denied  Shell: git push --force · git-force-push',
      'bb33333333          edited a.ts, b.ts',
      'cc11111111  repair  stop · lint failed',
    ]);
  });

  test('filters', () => {
    const project = withHistory(story);
    expect(idsOf(project, '--all')).toEqual(['aa1', 'aa2', 'bb1', 'bb2', 'bb3', 'cc1', 'dd1']);
    expect(idsOf(project, '--all', '--host', 'codex')).toEqual(['dd1']);
    expect(idsOf(project, '--all', '--conversation', 'oth')).toEqual(['dd1']);
    expect(idsOf(project, '--verdict', 'denied', '--verdict', 'repair')).toEqual(['aa2', 'cc1']);
    expect(idsOf(project, '--verdict', 'denied', '--all-projects')).toEqual(['aa2', 'ee1']);
    expect(idsOf(project, '--since', '4h', '--until', '45m')).toEqual(['aa2', 'bb3']);
    expect(idsOf(project, '--json', '-n', '2')).toEqual(['cc1', 'dd1']);
    expect(project.run(['log', '--host', 'gemini-cli']).stdout).toContain('No record');
  });

  test('takes dates and shows times in the local zone', () => {
    const project = withHistory([
      { event: 'prompt', time: '2026-03-01T14:59:00.000Z' },
      { event: 'prompt', time: '2026-03-01T15:01:00.000Z' },
    ]);
    const { stdout } = project.run(['log', '--since', '2026-03-02'], { env: { TZ: 'Asia/Tokyo' } });
    expect(stdout).toMatch(/^2026-03-02 .*\n {2}00:01:00 .*\n$/);
  });

  test('shows the newest 40 entries, and says that there are more', () => {
    const project = withHistory(Array(45).fill({ event: 'prompt' }));
    const { stdout } = project.run(['log']);
    expect(stdout.match(/prompt/g)).toHaveLength(40);
    expect(stdout).toContain('use --limit');
  });

  test.each([
    [['log', '--since', 'soon'], 'Give an age'],
    [['log', '--until', '2026-02-30'], 'Give an age'],
    [['log', '--verdict', 'deny'], '"denied"'],
    [['log', '--limit', 'ten'], 'whole number'],
    [['stats', '--host', 'claude'], '"claude-code"'],
    [['why', 'zzz'], 'no record has the id "zzz"'],
    [['why', 'aa'], 'several ids start with "aa"'],
  ])('%j is refused with its cause', (args, message) => {
    expect(withHistory(story).run(args)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});

describe('why', () => {
  test("without an id explains this project's last decision that did something", () => {
    const { stdout } = withHistory(story).run(['why']);
    expect(stdout).toMatch(/^repair {2}The agent was sent back/);
    expect(stdout).toContain('lint  failed  ran for 1.5 s, exit code 1, 2 new findings');
    expect(stdout).toContain('its inputs changed');
    expect(stdout).toContain('/gone/lint.log (no longer kept)');
    expect(stdout).toContain('`turngate check lint`');
  });

  test('takes the start of an id, from any project, and says how to change the outcome', () => {
    const project = withHistory(story);
    expect(project.run(['why', 'aa2']).stdout).toMatch(/git push --force[\s\S]*"off": \["git-force-push"\]/);
    const { stdout } = project.run(['why', 'ee']);
    expect(stdout).toContain('turngate nap');
    expect(stdout).not.toContain('"off"');
    expect(JSON.parse(project.run(['why', 'cc', '--json']).stdout).checks[0].name).toBe('lint');
  });

  test('falls back to the last stop, whose cause says why nothing ran', () => {
    const project = withHistory([stop('neutral', 0, [], { cause: 'nothing changed' }), {}]);
    expect(project.run(['why']).stdout).toContain('nothing changed');
  });
});

describe('stats', () => {
  const reused = { reused: true };
  const history = [
    stop('green', 0, [check('lint', 'passed', 1000), check('test', 'passed', 9000)]),
    stop('repair', 0, [check('lint', 'failed', 1000), check('test', 'passed', 9000, reused)]),
    stop('repair', 0, [check('test', 'timeout', 5000)], { conversation: 'beside' }),
    stop('repair', 1, [check('lint', 'failed', 1000), check('test', 'skipped', 0)]),
    stop('green', 2, [check('lint', 'passed', 1000), check('test', 'passed', 9000, reused)]),
    stop('red', 1, [check('test', 'failed', 6000)], { conversation: 'beside' }),
    stop('repair', 0, [check('lint', 'failed', 1000)]),
    stop('neutral', 0, [], { cause: 'nothing changed' }),
    ...Array.from({ length: 97 }, (_, index) => ({ ms: index + 1 })),
    ...['git-force-push', 'self-protection', 'self-protection'].map((rule, n) => ({
      verdict: 'denied',
      rule,
      ms: 98 + n,
    })),
    { host: 'person', event: 'trust', ms: 0 },
    stop('repair', 0, [check('lint', 'failed', 1000)], { project: '/elsewhere' }),
  ];

  test('counts turns, repairs, checks, savings, denials and latency', () => {
    const stats = JSON.parse(withHistory(history).run(['stats', '--json']).stdout);
    expect(stats.turns).toMatchObject({
      total: 5,
      greenAtFirst: 1,
      redAtFirst: 3,
      repaired: 1,
      notRepaired: 2,
      noVerdict: 1,
    });
    expect(stats.turns).toMatchObject({ repairs: 4, repairsNeeded: [{ repairs: 2, turns: 1 }] });
    expect(stats.checks).toEqual([
      { name: 'test', runs: 3, failures: 2, ms: 20_000, reused: 2, savedMs: 18_000 },
      { name: 'lint', runs: 5, failures: 3, ms: 5000, reused: 0, savedMs: 0 },
    ]);
    expect(stats).toMatchObject({ records: 108, savedMs: 18_000, toolCalls: 100 });
    expect(stats.denials).toEqual([
      { rule: 'self-protection', count: 2 },
      { rule: 'git-force-push', count: 1 },
    ]);
    expect(stats.latency[0]).toEqual({ event: 'before-tool', count: 100, medianMs: 50, p95Ms: 95, maxMs: 100 });
  });

  test.each([
    ['passed', 1],
    ['broken', 0],
  ])('beside a check that cannot run, a failure that ends as %s gives %i repaired', (status, repaired) => {
    const other = check('other', 'broken', 1);
    const stops = [
      stop('repair', 0, [check('lint', 'failed', 1), other]),
      stop('red', 1, [check('lint', status, 1), other]),
    ];
    expect(JSON.parse(withHistory(stops).run(['stats', '--json']).stdout).turns).toMatchObject({ total: 1, repaired });
  });

  test('draws them', () => {
    const { stdout } = withHistory([stop('green', 0, [], { time: ago(3 * 1440) }), ...history]).run(['stats']);
    expect(stdout).toContain('6, of which 3 red at first (50%)');
    expect(stdout).toMatch(/self-protection +2 +█{20}\n +git-force-push +1 +█{10}\n/);
    expect(stdout).toMatch(/turns +▂·+[▁-█]+\n/);
    expect(stdout).toContain('18.0 s, from 2 reused results');
  });
});

test('with no log, each command says so', () => {
  const project = scratch({ git: false });
  for (const command of ['log', 'why', 'stats'])
    expect(project.run([command])).toMatchObject({ status: 0, stdout: expect.stringContaining('Nothing is recorded') });
  expect(project.run(['log', '--json']).stdout).toBe('');
  expect(JSON.parse(project.run(['stats', '--json']).stdout).records).toBe(0);
});

test('no stored escape sequence or line break reaches the terminal', () => {
  const text = 'a\x1b]0;title\x07\x9b2J\r\u202eb\nforged';
  const texts = Object.fromEntries(
    ['host', 'conversation', 'rule', 'cause', 'tool', 'subagent', 'thought'].map((field) => [field, text]),
  );
  const counts = { turns: 1, repairs: 0, toolCalls: 0, denials: 0, filesEdited: 0, subagents: 0 };
  const project = withHistory([
    { id: `x1${text}`, project: text, event: text, verdict: text },
    { ...texts, id: 'x2', event: 'session-end', session: { reason: text, ...counts } },
    {
      ...texts,
      id: 'x3',
      verdict: 'denied',
      commands: [text],
      paths: [text],
      files: [text],
      checks: [check(text, 'failed', 1, { why: text, log: text }), check(text, text, 1)],
    },
  ]);
  const all = '--all-projects';
  for (const args of [['log', '--all', all], ['stats', all], ['why'], ['why', 'x1'], ['why', 'x2'], ['why', 'x']]) {
    for (const json of [[], ['--json']]) {
      const { stdout, stderr } = project.run([...args, ...json]);
      expect(stdout + stderr).toContain('\\u001b');
      expect(stdout + stderr).not.toMatch(/[\0-\t\v-\x1f\x7f-\x9f\u202e]|^forged/m);
    }
  }
  expect(JSON.parse(project.run(['why', '--json']).stdout).cause).toBe(text);
});
