// What a new user does after installing: `init --yes`, then lets an agent work.

import { execSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { delimiter } from 'node:path';
import { expect } from 'vitest';
import { recordsOf } from '../support/audit.js';
import { runProgram } from '../support/pinned-tools.js';
import { fixture, scratch } from '../support/scratch.js';

const lint = `if (require('node:fs').readFileSync('src/index.js', 'utf8').includes('debugger')) {
  console.log('src/index.js:1:1: error: a debugger statement is left');
  process.exit(1);
}
`;

export function newProject() {
  return scratch({
    files: {
      'package.json': { name: 'app', private: true, scripts: { lint: 'node lint.cjs' } },
      '.gitignore': 'node_modules\n',
      'lint.cjs': lint,
      'src/index.js': 'export const answer = 1;\n',
    },
  });
}

/** Runs the line that `init` wrote, through a shell. Cursor's lines are the ones that every system's shell can run. */
function fire(project, event, fields) {
  const [{ command }] = JSON.parse(project.read('.cursor/hooks.json')).hooks[event];
  const payload = {
    ...JSON.parse(fixture(`payloads/cursor/${event}.json`)),
    generation_id: randomUUID(),
    workspace_roots: [project.root],
    ...fields,
  };
  return JSON.parse(execSync(command, { ...project.spawnOptions(), input: JSON.stringify(payload), encoding: 'utf8' }));
}

/** `turngate` is the installed command; `tools` is a folder that the user has on their PATH. */
export function expectRedThenGreenTurn(project, { turngate, tools }) {
  if (tools) project.env.PATH = tools + delimiter + project.env.PATH;
  runProgram(turngate, ['init', '--yes', '--host', 'cursor'], project.spawnOptions());
  project.commit();

  fire(project, 'beforeSubmitPrompt');
  project.write({ 'src/index.js': 'debugger;\n' });
  expect(fire(project, 'stop').followup_message).toContain('a debugger statement is left');
  project.write({ 'src/index.js': 'export const answer = 2;\n' });
  expect(fire(project, 'stop', { loop_count: 1 })).toEqual({});

  // An answer of {} is also what a launcher gives that finds no turngate.
  const stops = recordsOf(project).filter(({ event }) => event === 'stop');
  expect(stops.map(({ verdict }) => verdict)).toEqual(['repair', 'green']);
}
