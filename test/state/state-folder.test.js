import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { stores } from '../../src/state/layout.ts';
import { belongsTo } from '../../src/state/prune.ts';
import { githubToken } from '../secrets/made-up.js';
import { gated } from '../support/gated.js';
import { tool } from '../support/payloads.js';

const inside = (folder) => fs.readdirSync(folder).map((name) => path.join(folder, name));

function afterARedTurn(options) {
  const project = gated(({ lint }) => ({
    checks: { lint: lint() },
    guard: true,
    context: { text: 'Ours.' },
    prompt: { first: 'First.' },
  }));
  const { agent } = project;
  agent.send(agent.prompt(), options);
  agent.send(agent.before(tool.shell('ls')), options);
  project.write({ 'a.txt': 'BAD\n' });
  expect(agent.send(agent.stop(), options).followUp).toContain('repair 1 of');
  const [own] = inside(path.join(project.state, 'projects'));
  const [conversation] = inside(path.join(own, 'conversations'));
  return { project, folders: { user: project.state, project: own, conversation } };
}

test('everything that hooks leave in the state folder is declared in the layout', () => {
  const { folders } = afterARedTurn({ env: { TURNGATE_DEBUG: '1' } });
  for (const [scope, folder] of Object.entries(folders)) {
    const declared = Object.values(stores).filter((store) => store.scope === scope);
    expect(fs.readdirSync(folder).filter((name) => !declared.some((store) => belongsTo(store, name)))).toEqual([]);
  }
});

test('a conversation stored in another shape is dropped, and the stop still checks', () => {
  const { project, folders } = afterARedTurn();
  for (const file of inside(folders.conversation))
    project.write({ [file]: { ...JSON.parse(project.read(file)), data: { open: true } } });
  expect(project.agent.send(project.agent.stop()).followUp).toContain('## lint');
});

test('the trace masks secrets', () => {
  const project = gated(() => ({}));
  const secret = githubToken('trace');
  const payload = { status: 'completed', workspace_roots: [project.path(`~/${secret}`)] };
  project.write({ [`~/${secret}/a.txt`]: '' });
  const { stderr } = project.hook('cursor', 'stop', payload, { env: { TURNGATE_DEBUG: '1' } });
  for (const text of [stderr, project.read(path.join(project.state, 'debug.log'))]) {
    expect(text).toContain('[masked]');
    expect(text).not.toContain(secret);
  }
});
