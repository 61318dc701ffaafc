/** The environment that a project's commands get: the person's own tools, not those of the editor that started us. */
import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import type semverSatisfies from 'semver/functions/satisfies.js';
import { findProgram, isProgram } from '../exec/find-program.ts';
import { nodeInstalls } from './node/installed-versions.ts';
import { type NodeRequirement, rangeFor, requiredNode } from './node/required-version.ts';

export interface Toolchain {
  env: NodeJS.ProcessEnv;
  /** The folders of `env.PATH`. */
  path: string[];
  node: { program: string; version: string; why: string };
  /** Set when the Node that the config or the project asks for is not to be had; says what to do. */
  problem?: string;
  /** Whether the problem rules out running anything: the config names a Node that is not there. */
  unusable?: boolean;
}

type NodeChoice = Pick<Toolchain, 'node' | 'problem' | 'unusable'>;

const editorFolder =
  /[\\/](\.(cursor|vscode|windsurf)-server(-insiders)?|cursor-agent[\\/]versions|Cursor[^\\/]*\.app|\.mount_cursor[^\\/]*|cursor[\\/]resources|(share|opt|Programs)[\\/]cursor)([\\/]|$)/i;

/** Variables that would point a check at the wrong repository, or make Electron act as Node. */
const leaked =
  /^(GIT_(DIR|WORK_TREE|INDEX_FILE)|ELECTRON_RUN_AS_NODE|FORCE_COLOR|CLICOLOR_FORCE|NODE_TEST_CONTEXT|PATH)$/i;

function versionOf(program: string, root: string): string {
  if (realpathSync(program) === process.execPath) return process.versions.node;
  // In the project, because a version manager's shim picks its version by folder.
  const { stdout } = spawnSync(program, ['--version'], {
    cwd: root,
    encoding: 'utf8',
    timeout: 5000,
    windowsHide: true,
  });
  return /\d+\.\d+\.\d+/.exec(stdout ?? '')?.[0] ?? 'unknown';
}

function satisfies(version: string, range: string): boolean {
  // Loaded here: most projects ask for no version.
  return (require('semver/functions/satisfies.js') as typeof semverSatisfies)(version, range);
}

function defaultNode(root: string, personal: string[], inherited: string[]): Toolchain['node'] {
  const onPath = findProgram('node', personal);
  if (onPath) return { program: onPath, version: versionOf(onPath, root), why: 'first on PATH' };
  const installs = nodeInstalls();
  const usual = rangeFor('default');
  const install = installs.find(({ version }) => usual && satisfies(version, usual)) ?? installs[0];
  if (install) return { ...install, why: 'installed by a version manager' };
  const program = findProgram('node', inherited) ?? process.execPath;
  return { program, version: versionOf(program, root), why: 'the only Node here' };
}

function wishedNode(fallback: Toolchain['node'], { range, source }: NodeRequirement): NodeChoice {
  const own = !editorFolder.test(fallback.program);
  if (own && satisfies(fallback.version, range)) return { node: fallback };
  const install = nodeInstalls().find(({ version }) => satisfies(version, range));
  if (install) return { node: { ...install, why: `${source} asks for ${range}` } };
  if (satisfies(fallback.version, range)) return { node: fallback };
  const problem = `${source} asks for Node ${range}, but only ${fallback.version} was found. Install it, or set "node" in turngate.jsonc.`;
  return { node: fallback, problem };
}

function chooseNode(root: string, configured: string | undefined, personal: string[], inherited: string[]): NodeChoice {
  if (configured) {
    const path = resolve(root, configured.replace(/^~(?=[\\/])/, homedir()));
    const program = isProgram(path) ? path : findProgram('node', [path, join(path, 'bin')]);
    if (program) return { node: { program, version: versionOf(program, root), why: '"node" in the config' } };
    const problem = `"node" in turngate.jsonc names ${configured}, and there is no Node there. Correct it or take it out.`;
    return { node: defaultNode(root, personal, inherited), problem, unusable: true };
  }
  const fallback = defaultNode(root, personal, inherited);
  const wish = requiredNode(root);
  return wish ? wishedNode(fallback, wish) : { node: fallback };
}

/** The folders with a project's own programs, nearest first, up to the top of its repository. */
export function localBins(folder: string): string[] {
  const scripts = process.platform === 'win32' ? 'Scripts' : 'bin';
  const own = ['node_modules/.bin', `.venv/${scripts}`, `venv/${scripts}`]
    .map((bin) => join(folder, bin))
    .filter((bin) => existsSync(bin));
  return existsSync(join(folder, '.git')) || dirname(folder) === folder ? own : [...own, ...localBins(dirname(folder))];
}

/** `configuredNode` is the config's `node`. */
export function findToolchain(root: string, configuredNode?: string): Toolchain {
  const inherited = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const personal = inherited.filter((folder) => !editorFolder.test(folder));
  const choice = chooseNode(root, configuredNode, personal, inherited);
  const { program } = choice.node;
  const first = findProgram('node', personal) === program ? [] : [dirname(program)];
  const path = [...new Set([...localBins(root), ...first, ...personal])];
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !leaked.test(name))),
    PATH: path.join(delimiter),
    // CI is what makes test runners and package managers run once and ask nothing. NO_COLOR is not set: it fails
    // test suites that assert on colours.
    CI: 'true',
    GIT_TERMINAL_PROMPT: '0',
    COREPACK_ENABLE_DOWNLOAD_PROMPT: '0',
    npm_config_update_notifier: 'false',
  };
  return { env, path, ...choice };
}
