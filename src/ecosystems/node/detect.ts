import { join } from 'node:path';
import { type ParseError, parse } from 'jsonc-parser';
import type { Detect, DetectedCheck } from '../detection.ts';
import { type ProjectFiles, UnreadableProject } from '../project-files.ts';
import { declaredVersions, readManifest } from './manifest.ts';
import { findPackages } from './packages.ts';
import { type Pick, ScriptPicker } from './pick-scripts.ts';
import { ROLES } from './roles.ts';
import { runnerFor } from './runner.ts';
import { ScriptGraph } from './script-graph.ts';
import { formatterOf, toolCommand } from './tools.ts';
import { workflowSetup } from './workflow-setup.ts';

export const detect: Detect = async (files) => {
  if (!files.find('package.json')) return undefined;
  const manifest = readManifest(files.root);
  if (!manifest) throw unreadableManifest(files);
  const runner = await runnerFor(files, manifest);
  const packages = findPackages(files.root);
  const members = packages.map(({ dir, scripts = {} }) => ({ dir, scripts }));
  const graph = new ScriptGraph({ dir: '', scripts: manifest.scripts ?? {} }, members, !runner.modernYarn);

  const picker = new ScriptPicker(graph, runner);
  const compiles = graph.leaves(runner.script('build')).some(({ command }) => /^(?:vue-)?tsc\b/.test(command));
  for (const role of ROLES) {
    // A workspace's root tsconfig.json is mostly a base for others, and a build with tsc checks the types already.
    const needless = role.name === 'types' && (packages.length > 0 || compiles);
    picker.pick(role, needless ? undefined : toolCommand(role, files, manifest));
  }

  const linked = packages.some(({ dependsOn }) => dependsOn.length > 0);
  const uninstalled = Object.keys(declaredVersions(manifest)).length > 0 && !files.find('node_modules', '.pnp.cjs');
  return {
    label: `${runner.manager}${packages.length > 0 ? ` workspace with ${packages.length} packages` : ''}`,
    checks: picker.picks.map((pick) => schedule(pick, picker.picks, linked)),
    formatter: formatterOf(files, manifest, runner),
    notes: [
      ...picker.notes,
      ...(uninstalled ? [`The dependencies are not installed: run \`${runner.manager} install\`.`] : []),
    ],
    setup: workflowSetup(files, manifest, runner),
  };
};

function unreadableManifest(files: ProjectFiles): UnreadableProject {
  const text = files.read('package.json');
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: true });
  const line = text.slice(0, errors[0]?.offset ?? 0).split('\n').length;
  return new UnreadableProject(`${join(files.root, 'package.json')}:${line}: is not valid JSON. Correct it first.`);
}

/** A check waits only where it must, since a red predecessor keeps it from running at all. */
function schedule({ role, name, run, leaves, after = [] }: Pick, picks: Pick[], linked: boolean): DetectedCheck {
  const named = (wanted: Pick['role']) => picks.filter((pick) => pick.role === wanted).map((pick) => pick.name);
  const runs = (pattern: RegExp) => leaves.some(({ command }) => pattern.test(command));
  const waitsFor = after.filter((other) => picks.some((pick) => pick.name === other));
  // Packages of a workspace reach one another through what their builds write.
  if (linked && (role === 'types' || role === 'check' || role === 'test')) waitsFor.push(...named('build'));
  if (role === 'test' && runs(/(?:^|[ =/])(?:dist|build)\//)) waitsFor.push(...named('build'));
  // The build would only say the same errors again.
  if (role === 'build' && !linked && runs(/^(?:(?:vue-)?tsc|next build)\b/)) waitsFor.push(...named('types'));
  return { name, run, after: [...new Set(waitsFor)], heavy: role === 'test' || (role === 'build' && !linked) };
}
