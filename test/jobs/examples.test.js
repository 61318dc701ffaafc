import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { agentIn, tool } from '../support/payloads.js';
import { checkout, scratch } from '../support/scratch.js';

const has = (program) => spawnSync(program, ['--version']).status === 0;

function example(name, host, prepare) {
  const project = scratch({ commit: false });
  fs.cpSync(path.join(checkout, 'examples', name), project.root, { recursive: true });
  prepare?.(project);
  project.commit();
  const agent = agentIn(project, host);
  const write = (file, text) => {
    project.write({ [file]: text });
    return agent.send(agent.after(tool.write(project.path(file), text)));
  };
  return { project, agent, write };
}

describe('the pnpm monorepo', () => {
  test('informs a new chat, keeps to pnpm, and formats and lints each edit', () => {
    const { project, agent, write } = example('pnpm-monorepo', 'claude-code');
    expect(agent.send(agent.sessionStart())).toEqual({
      context: expect.stringMatching(/pnpm workspace.*test \(pnpm test\).* work$/s),
    });
    expect(agent.send(agent.before(tool.shell('npm install left-pad'))).deny).toContain('pnpm add');
    expect(agent.send(agent.before(tool.shell('pnpm install')))).toEqual({});
    expect(agent.send(agent.subagentStart()).context).toContain('do not commit');
    expect(write('packages/cart/log.js', 'if(globalThis.mode==="dev"){debugger}').context).toContain('noDebugger');
    expect(project.read('packages/cart/log.js')).toBe('if (globalThis.mode === "dev") {\n\tdebugger;\n}\n');
  });

  test.skipIf(!has('pnpm'))('sends the agent back for a package that depends on the changed one (needs pnpm)', () => {
    const { project, agent, write } = example('pnpm-monorepo', 'claude-code', (copy) => {
      // Biome is already on PATH; without it, installing only links the packages and needs no network.
      copy.write({ 'package.json': { name: 'shop', private: true } });
      execFileSync('pnpm', ['install', '--offline'], copy.spawnOptions());
    });
    expect(project.run(['check'])).toMatchObject({ status: 0 });
    const prices = project.read('packages/prices/index.js');
    agent.send(agent.prompt());
    write('packages/prices/index.js', prices.replace('0.2', '0.25'));
    expect(agent.finish('Done.').followUp).toContain('adds tax to the sum');
    write('packages/prices/index.js', prices);
    expect(agent.finish('Fixed.', { loopCount: 1 })).toEqual({});
  });
});

describe('the Python project', () => {
  test('informs a new chat, and protects the migration that has shipped', () => {
    const { agent, project } = example('python', 'codex');
    expect(agent.send(agent.sessionStart())).toEqual({
      context: expect.stringMatching(/whole cents.*mypy src.*A Python project/s),
    });
    expect(agent.send(agent.before(tool.edit(project.path('migrations/0001_invoices.sql')))).deny).toContain(
      'Add a new one',
    );
    expect(agent.send(agent.before(tool.write(project.path('migrations/0002_tax.sql'))))).toEqual({});
  });

  test.skipIf(!['ruff', 'mypy', 'pytest'].every(has))('formats, lints and tests (needs ruff, mypy and pytest)', () => {
    const { project, agent, write } = example('python', 'codex');
    expect(project.run(['check'])).toMatchObject({ status: 0 });
    agent.send(agent.prompt());
    expect(write('src/invoices/tax.py', 'import os\nRATE=20').context).toContain('F401');
    expect(project.read('src/invoices/tax.py')).toBe('import os\n\nRATE = 20\n');
    expect(write('src/invoices/tax.py', 'RATE:str=20')).toEqual({});
    expect(agent.finish('Done.').followUp).toContain('Incompatible types in assignment');
    write('src/invoices/tax.py', 'RATE:int=20');
    expect(agent.finish('Fixed.', { loopCount: 1 })).toEqual({});
  });
});

test('the notes repository holds a chat to its bridge, its initiative and its footer', () => {
  const { project, agent, write } = example('notes', 'cursor');
  const published = project.read('published/announcement.md');
  expect(agent.send(agent.sessionStart()).context).toMatch(/INIT-2\.md: Sum up the reader survey.*outline is agreed/s);
  expect(agent.send(agent.prompt('Write about prices.')).deny).toContain('Name the initiative');
  expect(agent.send(agent.prompt('INIT-1: write about prices.')).context).toContain("initiative's file");
  write('initiatives/INIT-1.md', '# Rewrite the welcome guide\n\nPrices: free.\n');
  write('published/announcement.md', 'Free now.\n');
  const { followUp } = agent.finish('Written.');
  for (const part of ['"Next: "', 'published/announcement.md', 'BRIDGE.md did not']) expect(followUp).toContain(part);
  write('published/announcement.md', published);
  write('BRIDGE.md', '# Bridge\n\n- INIT-1: prices are written.\n');
  expect(agent.finish('Written.\nNext: getting help.', { loopCount: 1 })).toEqual({});
});
