/** Chooses the Node that a project's commands run on. */
import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type semverSatisfies from 'semver/functions/satisfies.js';
import { findProgram, isProgram } from '../../exec/find-program.ts';
import type { Environment } from '../../platform/environment.ts';
import { homeFolder } from '../../platform/folders.ts';
import type { Toolchain } from '../toolchain.ts';
import { nodeInstalls } from './installed-versions.ts';
import { type NodeRequirement, rangeFor, requiredNode } from './required-version.ts';

export interface NodeRuntime {
  program: string;
  version: string;
  /** Why this one was chosen, for the trace. */
  why: string;
}

interface NodeSearch {
  root: string;
  environment: Environment;
  /** The folders of PATH. */
  inherited: string[];
  /** The same without an editor's own. */
  personal: string[];
}

type NodeChoice = Pick<Toolchain, 'node' | 'problem' | 'unusable'>;

function runtimeAt(program: string, why: string, { root, environment }: NodeSearch): NodeRuntime {
  if (realpathSync(program) === process.execPath) return { program, version: process.versions.node, why };
  // Run in the project, because a version manager's shim picks its version by folder.
  const { stdout } = spawnSync(program, ['--version'], {
    cwd: root,
    env: environment.variables,
    encoding: 'utf8',
    timeout: 5000,
    windowsHide: true,
  });
  return { program, version: /\d+\.\d+\.\d+/.exec(stdout)?.[0] ?? 'unknown', why };
}

function satisfies(version: string, range: string): boolean {
  // Loaded only now, because most projects ask for no version.
  return (require('semver/functions/satisfies.js') as typeof semverSatisfies)(version, range);
}

function defaultNode(search: NodeSearch): NodeRuntime {
  const onPath = findProgram('node', search.personal);
  if (onPath) return runtimeAt(onPath, 'first on PATH', search);
  const { variables } = search.environment;
  const installs = nodeInstalls(variables);
  const usual = rangeFor('default', variables);
  const install = installs.find(({ version }) => usual && satisfies(version, usual)) ?? installs[0];
  if (install) return { ...install, why: 'installed by a version manager' };
  return runtimeAt(findProgram('node', search.inherited) ?? process.execPath, 'the only Node here', search);
}

/** An editor's own Node is the last resort, even if its version would do. */
function nodeMeeting({ range, source }: NodeRequirement, search: NodeSearch): NodeChoice {
  const { variables, isEditorFolder } = search.environment;
  const fallback = defaultNode(search);
  const fits = satisfies(fallback.version, range);
  if (fits && !isEditorFolder(fallback.program)) return { node: fallback };
  const install = nodeInstalls(variables).find(({ version }) => satisfies(version, range));
  if (install) return { node: { ...install, why: `${source} asks for ${range}` } };
  if (fits) return { node: fallback };
  const problem = `${source} asks for Node ${range}, but only ${fallback.version} was found.`;
  return { node: fallback, problem: { problem, fix: 'Install it, or set "node" in turngate.jsonc.' } };
}

function configuredNode(configured: string, search: NodeSearch): NodeChoice {
  const home = homeFolder(search.environment.variables);
  const path = resolve(
    search.root,
    configured.replace(/^~(?=[\\/])/, () => home),
  );
  const program = isProgram(path) ? path : findProgram('node', [path, join(path, 'bin')]);
  if (program) return { node: runtimeAt(program, '"node" in the config', search) };
  const problem = `"node" in turngate.jsonc names ${configured}, and there is no Node there.`;
  return { node: defaultNode(search), problem: { problem, fix: 'Correct it or take it out.' }, unusable: true };
}

export function chooseNode(search: NodeSearch, configured: string | undefined): NodeChoice {
  if (configured) return configuredNode(configured, search);
  const requirement = requiredNode(search.root, search.environment.variables);
  return requirement ? nodeMeeting(requirement, search) : { node: defaultNode(search) };
}
