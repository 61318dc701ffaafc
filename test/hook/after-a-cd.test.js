import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { gated } from '../support/gated.js';
import { tool } from '../support/payloads.js';

const otherConfig = { checks: { other: { exists: 'OTHER.md' } } };

test.each([
  ['an example with a config of its own', 'examples/one'],
  ['another project', '~/other'],
])("an agent that ends its turn in %s is still held to its own project's checks", (_, folder) => {
  const project = gated(({ lint }) => ({ checks: { lint: lint() } }));
  project.write({ [`${folder}/turngate.jsonc`]: otherConfig });
  project.run(['install', 'claude-code']);
  project.prompt();
  project.agent.send(project.agent.before(tool.write('a.txt'), { call: 'write' }));
  project.write({ 'a.txt': 'BAD\n' });
  project.agent.send(project.agent.after(tool.write('a.txt'), { call: 'write' }));
  const cwd = project.path(folder);
  const { payload } = project.agent.stop({ cwd });
  const line = [project.path('.turngate/hook.cjs'), 'hook', 'claude-code', 'Stop'];
  const { stdout } = spawnSync(process.execPath, line, {
    ...project.spawnOptions({ cwd }),
    input: JSON.stringify(payload),
    encoding: 'utf8',
  });
  expect(JSON.parse(stdout).reason.match(/^## \w+/gm)).toEqual(['## lint']);
});

test("without a launcher, the host's variable tells the project from an example inside it", () => {
  const project = gated(({ lint }) => ({ checks: { lint: lint() } }), {
    files: { 'a.txt': 'BAD\n', 'example/turngate.jsonc': otherConfig },
  });
  const { followUp } = project.stop({ cwd: project.path('example') }, { env: { CLAUDE_PROJECT_DIR: project.root } });
  expect(followUp.match(/^## \w+/gm)).toEqual(['## lint']);
});
