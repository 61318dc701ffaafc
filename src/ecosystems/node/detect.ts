import { join } from 'node:path';
import { type ParseError, parse } from 'jsonc-parser';
import type { Detect, DetectedCheck } from '../detection.ts';
import { type ProjectFiles, UnreadableProject } from '../project-files.ts';
import { type ChosenCheck, ScriptChooser } from './choose-scripts.ts';
import { declaredVersions, readManifest } from './manifest.ts';
import { packageCommandsFor } from './package-commands.ts';
import { findPackages } from './packages.ts';
import { ROLES } from './roles.ts';
import { ScriptGraph } from './script-graph.ts';
import { formatterOf, toolCommand } from './tools.ts';
import { workflowSetup } from './workflow-setup.ts';

export const detect: Detect = async (files) => {
  if (!files.find('package.json')) return undefined;
  const manifest = readManifest(files.root);
  if (!manifest) throw unreadableManifest(files);
  const commandFor = await packageCommandsFor(files, manifest);
  const packages = findPackages(files.root);
  const members = packages.map(({ dir, scripts = {} }) => ({ dir, scripts }));
  const graph = new ScriptGraph({ dir: '', scripts: manifest.scripts ?? {} }, members, !commandFor.modernYarn);

  const chooser = new ScriptChooser(graph, commandFor);
  const compiles = graph.leaves(commandFor.script('build')).some(({ command }) => /^(?:vue-)?tsc\b/.test(command));
  for (const role of ROLES) {
    // A workspace's root tsconfig.json is mostly a base for others, and a build with tsc checks the types already.
    const needless = role.name === 'types' && (packages.length > 0 || compiles);
    chooser.choose(role, needless ? undefined : toolCommand(role, files, manifest));
  }

  const linked = packages.some(({ dependsOn }) => dependsOn.length > 0);
  const uninstalled = Object.keys(declaredVersions(manifest)).length > 0 && !files.find('node_modules', '.pnp.cjs');
  return {
    label: `${commandFor.manager}${packages.length > 0 ? ` workspace with ${packages.length} packages` : ''}`,
    checks: chooser.chosen.map((check) => schedule(check, chooser.chosen, linked)),
    formatter: formatterOf(files, manifest, commandFor),
    notes: [
      ...chooser.notes,
      ...(uninstalled ? [`The dependencies are not installed: run \`${commandFor.manager} install\`.`] : []),
    ],
    setup: workflowSetup(files, manifest, commandFor),
  };
};

function unreadableManifest(files: ProjectFiles): UnreadableProject {
  const text = files.read('package.json');
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: true });
  const line = text.slice(0, errors[0]?.offset ?? 0).split('\n').length;
  return new UnreadableProject(`${join(files.root, 'package.json')}:${line}: is not valid JSON. Correct it first.`);
}

/** Adds `after` only where it is needed, since a failing predecessor keeps a check from running at all. */
function schedule(
  { role, name, run, leaves, after = [] }: ChosenCheck,
  chosen: ChosenCheck[],
  linked: boolean,
): DetectedCheck {
  const named = (wanted: ChosenCheck['role']) =>
    chosen.filter((check) => check.role === wanted).map((check) => check.name);
  const runs = (pattern: RegExp) => leaves.some(({ command }) => pattern.test(command));
  const waitsFor = after.filter((other) => chosen.some((check) => check.name === other));
  // Packages that depend on one another import each other's build output.
  if (linked && (role === 'types' || role === 'check' || role === 'test')) waitsFor.push(...named('build'));
  if (role === 'test' && runs(/(?:^|[ =/])(?:dist|build)\//)) waitsFor.push(...named('build'));
  // The build would only report the same errors again.
  if (role === 'build' && !linked && runs(/^(?:(?:vue-)?tsc|next build)\b/)) waitsFor.push(...named('types'));
  return { name, run, after: [...new Set(waitsFor)], heavy: role === 'test' || (role === 'build' && !linked) };
}
