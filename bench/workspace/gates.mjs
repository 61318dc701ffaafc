/**
 * Three ways to gate a turn. Each sets up a workspace and gives `prompt(run)` and `stop(run)`. Both start their
 * commands with `run`; `stop` gives the text for the agent, or nothing if the turn may end.
 */
import assert from 'node:assert/strict';
import { build, lint, packages, rewrite } from './workspace.mjs';

const complaintOf = ({ status, stdout, stderr }) => (status === 0 ? undefined : stdout + stderr);

export function plainScript(project) {
  const script = `${lint} || exit 1
for folder in packages/*; do (cd "$folder" && ${build}) || failed=1; done
exit \${failed:-0}`;
  project.commit();
  return { prompt() {}, stop: (run) => complaintOf(run(project.command(['sh', '-c', script]))) };
}

export function wireit(project) {
  const addScripts = (file, scripts) =>
    rewrite(project, file, (text) => {
      const names = Object.fromEntries(Object.keys(scripts).map((name) => [name, 'wireit']));
      return JSON.stringify({ ...JSON.parse(text), scripts: names, wireit: scripts });
    });
  for (const [name, { needs }] of Object.entries(packages)) {
    // As files and not as dependencies, what a package needs does not make it wait for another build.
    const sources = [name, ...needs].flatMap((one) => [`../${one}/src/**/*.ts`, `../${one}/package.json`]);
    const files = [...sources, 'tsconfig.json', '../../tsconfig.base.json'];
    addScripts(`packages/${name}/package.json`, { build: { command: build, files, output: ['dist/**'] } });
  }
  addScripts('package.json', {
    lint: { command: lint, files: ['packages/*/src/**/*.ts', '.oxlintrc.json'], output: [] },
    check: { dependencies: ['lint', ...Object.keys(packages).map((name) => `./packages/${name}:build`)] },
  });
  project.commit();
  // What `npm run check` would set; npm's own start is spared.
  const env = {
    npm_lifecycle_event: 'check',
    npm_package_json: project.path('package.json'),
    npm_config_user_agent: 'npm/11',
  };
  return { prompt() {}, stop: (run) => complaintOf(run(project.command(['wireit'], { env }))) };
}

export function turngate(project) {
  const sources = 'packages/*/src/**/*.ts';
  const checks = {
    lint: { run: lint, inputs: [sources, '.oxlintrc.json'] },
    build: { run: build, scope: 'affected', inputs: [sources, '**/package.json', '**/tsconfig*.json'] },
  };
  project.write({ 'turngate.jsonc': { checks } });
  project.install();
  let endCall;
  let repairing = false;
  return {
    warmUp: () => assert.equal(project.run(['check']).status, 0),
    prompt(run) {
      project.fireQuietly('UserPromptSubmit', {}, run);
      endCall = project.startCall(run);
    },
    stop(run) {
      endCall(run);
      const { answer } = project.fire('Stop', { stop_hook_active: repairing }, run);
      repairing = answer.decision === 'block';
      // A note would mean that a check could not run, which is no way to be quick.
      if (repairing) endCall = project.startCall(run);
      else assert.deepEqual(answer, {});
      return answer.reason;
    },
  };
}
