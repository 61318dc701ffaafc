/** What the config names and the machine lacks. */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { parse, type SyntaxNode } from 'unbash';
import type { Config } from '../../config/config.ts';
import { configuredCommands } from '../../config/marked-values.ts';
import { programFolders } from '../../ecosystems/index.ts';
import { findToolchain } from '../../ecosystems/toolchain.ts';
import { readWorkspace, type Workspace } from '../../ecosystems/workspace.ts';
import { cmdLine } from '../../exec/cmd-line.ts';
import { findProgram, isProgram } from '../../exec/find-program.ts';
import { whyNotOffline } from '../../exec/offline.ts';
import { environmentOf } from '../../hosts/facts.ts';
import type { Diagnosis } from './diagnosis.ts';

const builtIn =
  /^(?:true|false|:|echo|printf|test|\[|exit|set|umask|ulimit|pwd|wait|read|trap|type|command|exec|unset)$/;
/** After one of these, what a name stands for can no longer be told. */
const changesLookup = /^(?:cd|pushd|export|source|\.|eval|alias)$/;

/** The same for cmd, with its built-in commands and its variables. */
const ownToCmd =
  /^(?:call|chdir|cls|copy|del|dir|erase|for|if|md|mkdir|mklink|move|path|rd|rem|ren|rmdir|start|ver)$|[%@]|^\w+\/\w$/i;

/** A list with `||` stays whole: it may well expect a program to be missing. */
function stepsOf(node: SyntaxNode): SyntaxNode[] {
  const isChain = node.type === 'Pipeline' || (node.type === 'AndOr' && !node.operators.includes('||'));
  return isChain ? node.commands.flatMap(stepsOf) : [node];
}

/** The plain calls that a command line starts with, as their words. */
function leadingCalls(command: string): string[][] {
  const calls: string[][] = [];
  for (const node of parse(command).commands.flatMap((statement) => stepsOf(statement.command))) {
    if (node.type !== 'Command' || !node.name || /[$`*~{]/.test(node.name.text) || changesLookup.test(node.name.value))
      break;
    if (
      process.platform === 'win32' &&
      (ownToCmd.test(node.name.value) || /^set "?path=/i.test(command.slice(node.pos)))
    )
      break;
    if (node.prefix.some((word) => command.startsWith('PATH=', word.pos))) break;
    calls.push([node.name.value, ...node.args.map((word) => command.slice(word.pos, word.end))]);
  }
  return calls;
}

interface CommandUse {
  key: string;
  command: string;
  /** The folders that it may run in. */
  folders: string[];
  /** An earlier check may build the program. */
  late: boolean;
}

function lacks({ command, folders, late }: CommandUse, path: string[], workspace: Workspace): string | undefined {
  for (const [index, [name = '', ...args]] of leadingCalls(command).entries()) {
    if (builtIn.test(name)) continue;
    if (name.includes('/')) {
      if (index === 0 && !late && !folders.some((folder) => isProgram(resolve(folder, name))))
        return `${name}, which is missing or not executable`;
    } else if (!findProgram(name, [...path, ...folders.flatMap(programFolders)]))
      return `${name}, which is not on PATH`;
    const script = workspace.missingScript([name, ...args], folders);
    if (script) return `the script "${script.name}", which is not in ${script.file}`;
  }
  return undefined;
}

/** The line that cmd gets, with slashes, since the parser would take a backslash for an escape. */
function inCmd(use: CommandUse, env: NodeJS.ProcessEnv): CommandUse {
  return { ...use, command: cmdLine(use.command, { cwd: use.folders[0] ?? '.', env }).replaceAll('\\', '/') };
}

function usesIn(config: Config, root: string, workspace: Workspace): CommandUse[] {
  const packages = workspace.packages.map(({ dir }) => resolve(root, dir));
  return configuredCommands(config).map(({ key, command, cwd = '.', check }) => ({
    key,
    command,
    folders: [resolve(root, cwd), ...(check?.scope === 'affected' ? packages : [])],
    late: check !== undefined && check.after.length > 0,
  }));
}

async function offlineProblems({ checks }: Config): Promise<Diagnosis[]> {
  const cause = checks.some(({ offline }) => offline) && (await whyNotOffline());
  if (!cause) return [];
  return checks
    .filter(({ offline }) => offline)
    .map(({ name, offline }) => ({
      cause: 'not-offline',
      problem: `This machine cannot run "${name}" offline (${cause}), so it ${offline === true ? 'is skipped' : 'runs with the network'}.`,
      fix: `On Linux, install iproute2 and allow user namespaces. Or set checks.${name}.offline to ${offline === true ? '"if-possible"' : 'false'}, if its code can do no harm here.`,
      minor: offline !== true,
    }));
}

export async function commandProblems(config: Config, root: string): Promise<Diagnosis[]> {
  const found: Diagnosis[] = [];
  const workspace = await readWorkspace(root);
  const uses = usesIn(config, root, workspace);
  const { env, path, problem } = findToolchain(root, environmentOf(process.env), config.node);
  if (problem && uses.length > 0) {
    found.push({ cause: 'wrong-node', ...problem });
  }
  for (const use of uses) {
    const what = lacks(process.platform === 'win32' ? inCmd(use, env) : use, path, workspace);
    if (what)
      found.push({
        cause: 'missing-command',
        problem: `${use.key} runs ${what}.`,
        fix: "Install it or the project's dependencies, or correct the command.",
      });
  }
  found.push(...(await offlineProblems(config)));
  for (const key of ['files', 'pointers'] as const)
    for (const file of config.context?.[key].filter((name) => !existsSync(resolve(root, name))) ?? [])
      found.push({
        cause: 'missing-path',
        problem: `context.${key} names ${file}, which is not there.`,
        fix: 'Create it, or take it out of the config.',
      });
  return found;
}
