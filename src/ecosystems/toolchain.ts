/** The environment that a project's commands get: the person's own tools, not those of the editor that started us. */

import { delimiter, dirname, join, resolve } from 'node:path';
import { findProgram } from '../exec/find-program.ts';
import { type Environment, pathFolders } from '../platform/environment.ts';
import type { Advice } from '../platform/wording.ts';
import { programFolders } from './index.ts';
import { chooseNode, type NodeRuntime } from './node/runtime.ts';
import { collect } from './registry.ts';

export interface Toolchain {
  env: NodeJS.ProcessEnv;
  /** The folders of `env.PATH`. */
  path: string[];
  node: NodeRuntime;
  /** Set when the Node that the config or the project asks for is not installed. */
  problem?: Advice;
  /** Whether the problem rules out running anything: the config names a Node that is not there. */
  unusable?: boolean;
}

/** They would point a command at the wrong repository, or put colour codes in its output. */
const neverInherited = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'FORCE_COLOR', 'CLICOLOR_FORCE'];

/** For commands in a folder of the project. `node` is the config's, which is relative to the project's root. */
export function findToolchain(project: string, environment: Environment, node?: string, folder = '.'): Toolchain {
  const root = join(project, folder);
  const configuredNode = node && folder !== '.' && !node.startsWith('~') ? resolve(project, node) : node;
  const inherited = pathFolders(environment.variables);
  const personal = inherited.filter((folder) => !environment.isEditorFolder(folder));
  const choice = chooseNode({ root, environment, personal, inherited }, configuredNode);
  const { program } = choice.node;
  const nodeFolder = findProgram('node', personal) === program ? [] : [dirname(program)];
  const path = [...new Set([...programFolders(root), ...nodeFolder, ...personal])];
  const dropped = ['PATH', ...neverInherited, ...collect(({ variables }) => variables?.unset)];
  const env: NodeJS.ProcessEnv = {
    ...Object.fromEntries(
      Object.entries(environment.variables).filter(([name]) => !dropped.includes(name.toUpperCase())),
    ),
    PATH: path.join(delimiter),
    // CI makes test runners and package managers run once and ask nothing. NO_COLOR is not set, because it fails
    // test suites that assert on colours.
    CI: 'true',
    GIT_TERMINAL_PROMPT: '0',
    ...Object.fromEntries(
      collect(({ variables }) => Object.entries({ ...variables?.set, ...variables?.inFolder?.(root) })),
    ),
  };
  return { env, path, ...choice };
}
