import { expect, test } from 'vitest';
import { storedText } from '../support/audit.js';
import { gated } from '../support/gated.js';
import { tool } from '../support/payloads.js';

const idIn = (text) => text.match(/(?:turngate why|id) ([0-9a-z]{10})\b/)[1];

test('log, why and stats tell what the real jobs did', () => {
  const project = gated(({ lint }) => ({ checks: { lint: lint(), docs: { run: lint('pass'), inputs: ['*.md'] } } }));
  const { agent } = project;
  const why = (text) => project.run(['why', idIn(text)]).stdout;
  expect(project.turn({ 'a.txt': 'good\n', 'a.md': 'new' })).toEqual({});
  const { followUp } = project.turn({ 'a.txt': 'BAD private-words\n', 'a.md': 'newer' });
  const { deny } = agent.send(agent.before(tool.shell('git push --force')));
  project.write({ 'a.txt': 'fixed\n' });
  expect(project.stop()).toEqual({});
  expect(project.turn({})).toEqual({});
  project.write({ 'old.txt': 'BAD\n' });
  project.turn({ 'a.txt': 'fine too\n' });
  agent.send(agent.sessionEnd());

  expect(why(deny)).toMatch(/git push --force[\s\S]*"off": \["git-force-push"\]/);
  expect(why(followUp)).toMatch(/lint +failed +ran for .*, exit code 1, 1 new finding/);
  expect(project.read(why(followUp).match(/^ +log +(.*)$/m)[1])).toContain('a.txt:1:1: error: found BAD');
  expect(project.run(['why']).stdout).toMatch(/^red +The turn broke nothing/);
  expect(storedText(project)).not.toContain('private-words');

  const timeline = project.run(['log']).stdout;
  expect(timeline).toContain('repair  stop · lint failed; docs passed · changed a.md, a.txt');
  expect(timeline).toContain('stop · nothing changed');
  expect(timeline).toContain('4 turns, 1 repair, 1 tool call, 1 denial, 2 edited files');
  const { turns, savedMs } = JSON.parse(project.run(['stats', '--json']).stdout);
  expect(turns).toMatchObject({
    total: 4,
    greenAtFirst: 1,
    redAtFirst: 1,
    repaired: 1,
    redFromBefore: 1,
    noVerdict: 1,
  });
  expect(savedMs).toBeGreaterThan(0);
});

test('a turn that only a reply rule sent back counts as repaired once the rule is met', () => {
  const project = gated(() => ({ reply: { require: [{ match: '^Next:', action: 'repair' }] } }));
  project.prompt();
  const { followUp } = project.stop({ reply: 'Done.' });
  expect(project.stop({ reply: 'Next: rest.' })).toEqual({});
  expect(project.run(['why', idIn(followUp)]).stdout).toContain('change "reply.require"');
  expect(JSON.parse(project.run(['stats', '--json']).stdout).turns).toMatchObject({ total: 1, repaired: 1 });
});
