import { expect, test } from 'vitest';
import { agentIn, tool } from '../support/payloads.js';
import { scratch } from '../support/scratch.js';

const config = `{ "checks": { "report": { "exists": "turngate.jsonc" } },
  "guard": { "commands": [{ "deny": "npm install" }],
    "off": ["git-rewrite", "git-forcepush"] } }`;

test.each([[['check', '--json']], [['guards', '--json']], [['test', '--json', 'ls']]])(
  '%j warns of an unknown guard name, and works',
  (args) => {
    const project = scratch({ config, git: false });
    const { status, stdout, stderr } = project.run(args);
    expect([status, typeof JSON.parse(stdout)]).toEqual([0, 'object']);
    expect(stderr).toBe(
      `warning: ${project.path('turngate.jsonc')}:3: "guard.off[1]" is ignored: this version of turngate has no guard "git-forcepush". Did you mean "git-force-push"?\n`,
    );
  },
);

test('the rest of the config stays in force', () => {
  const project = scratch({ config });
  const agent = agentIn(project, 'claude-code');
  const denial = (command) => agent.send(agent.before(tool.shell(command))).deny;
  expect(denial('npm install')).toContain('guard.commands');
  expect(denial('git push --force')).toContain('git-force-push');
  const { guards } = JSON.parse(project.run(['guards', '--json']).stdout);
  expect(guards.filter(({ on }) => !on).map(({ name }) => name)).toEqual(['git-rewrite']);
});
