import { describe, expect, test } from 'vitest';
import { githubToken } from '../secrets/made-up.js';
import { agentIn, hostIds } from '../support/payloads.js';
import { scratch } from '../support/scratch.js';
import { storedText } from './stored-text.js';

const leak = `Deploy it.\nUse ${githubToken()} for that.`;
const withRules = (prompt, host = 'claude-code') => agentIn(scratch({ config: { prompt } }), host);
const initiative = { match: 'INIT-\\d+', message: 'Name the initiative.' };

describe('a prompt with a secret', () => {
  test.each(hostIds)('is blocked on %s with no config, by kind and line and without the value', (host) => {
    const project = scratch();
    const agent = agentIn(project, host);
    const { deny } = agent.send(agent.prompt(leak));
    expect(deny).toMatch(/GitHub token on line 2.*turngate why \w+/);
    expect(deny + storedText(project)).not.toContain(githubToken().slice(4, 14));
  });

  test('goes out with the word that the message names, but not with the message itself', () => {
    const agent = withRules({});
    const { deny } = agent.send(agent.prompt(leak));
    expect(agent.send(agent.prompt(`${deny}\n${leak}`)).deny).toBeDefined();
    expect(agent.send(agent.prompt(`${leak} ${/"(.+)"/.exec(deny)[1]}`))).toEqual({});
    expect(agent.send(agent.prompt(leak)).deny).toBeDefined();
  });

  test('only warns when asked to, through the agent where the host shows no notes', () => {
    const [claude, cursor] = ['claude-code', 'cursor'].map((host) => withRules({ secrets: 'warn' }, host));
    expect(claude.send(claude.prompt(leak))).toEqual({ note: expect.stringContaining('GitHub token on line 2') });
    expect(cursor.send(cursor.prompt(leak))).toEqual({
      context: expect.stringMatching(/on to the person.*GitHub token/s),
    });
  });

  test('passes when the check is off', () => {
    const agent = withRules({ secrets: 'off' });
    expect(agent.send(agent.prompt(leak))).toEqual({});
  });

  test('is found at the end of 5 MB', () => {
    const agent = withRules({});
    expect(agent.send(agent.prompt(`${'a key, a token://\n'.repeat(300_000)}${leak}`)).deny).toContain('line 300002');
  });
});

describe('rules for the first prompt', () => {
  test.each(hostIds)('hold on %s until one prompt meets them', (host) => {
    const agent = withRules({ require: [initiative], first: 'Read the bridge.' }, host);
    expect(agent.send(agent.prompt('Fix it.')).deny).toContain('Name the initiative.');
    expect(agent.send(agent.prompt('Fix it, please.')).deny).toContain('/INIT-\\d+/');
    expect(agent.send(agent.prompt('INIT-7: fix it.'))).toEqual({ context: 'Read the bridge.' });
    expect(agent.send(agent.prompt('Go on.'))).toEqual({});
  });

  test('are not used up by a prompt that was blocked for a secret, nor by another conversation', () => {
    const agent = withRules({ require: [initiative] });
    expect(agent.send(agent.prompt(`INIT-7 ${leak}`)).deny).toContain('GitHub token');
    expect(agent.send(agent.prompt('INIT-8', { conversation: 'other' }))).toEqual({});
    expect(agent.send(agent.prompt('Go on.')).deny).toContain('Name the initiative.');
  });

  test('hold for all prompts with "every"', () => {
    const agent = withRules({ require: [{ match: '^Ticket: \\d+$', every: true }] });
    expect(agent.send(agent.prompt('Fix it.\r\nTicket: 7\r\n'))).toEqual({});
    expect(agent.send(agent.prompt('Go on.')).deny).toContain('Every prompt');
  });

  test("do not meet a subagent's prompt", () => {
    const agent = withRules({ require: [initiative] }, 'copilot-cli');
    expect(agent.send(agent.prompt('Look around.', { within: { id: 'helper', type: 'task' } }))).toEqual({});
  });

  test('do not block for ever where nothing can be remembered', () => {
    const project = scratch({ config: { prompt: { require: [initiative] } } });
    project.write({ '~/.local/state': 'a file, where a folder should be' });
    const agent = agentIn(project, 'codex');
    expect(agent.send(agent.prompt('Go on.'))).toEqual({});
  });
});

test('a pattern that backtracks without end blocks nothing, and the person is told', () => {
  const agent = withRules({ require: [{ match: '^(a+)+$' }] });
  expect(agent.send(agent.prompt(`${'a'.repeat(80)}!`))).toEqual({ note: expect.stringContaining('/^(a+)+$/') });
});

test.each([
  ['"prompt": { "require": [{ "match": "(" }] }', 'not a valid pattern'],
  ['"reply": { "forbidWrites": ["a/{b"] }', 'not a valid glob'],
])('%s is a config error with its line', (setting, problem) => {
  const { status, stderr } = scratch({ config: `{\n\n  ${setting}\n}\n` }).run(['context']);
  expect(status).toBe(2);
  expect(stderr).toMatch(new RegExp(`turngate.jsonc:3.*${problem}`));
});
