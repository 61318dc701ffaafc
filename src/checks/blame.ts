/** Decides whether a failure is the machine's, and then says what the person should do. What the agent's change broke is the agent's. */

import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, posix, relative, resolve } from 'node:path';
import { type Fault, faultsIn } from '../diagnostics/environment-faults.ts';
import { declaredVersions, packageManagerOf, readManifest } from '../ecosystems/node/manifest.ts';
import { describeAdvice } from '../ecosystems/toolchain.ts';
import { findProgram } from '../exec/find-program.ts';
import { pathsOf } from '../snapshots/trees.ts';
import type { Task } from './plan.ts';
import type { Result } from './report.ts';
import type { Session } from './session.ts';

const scriptFile =
  /(^|\/)(package\.json|Makefile|[jJ]ustfile|pyproject\.toml|requirements[\w.-]*\.txt|[^/]+\.(sh|bash|mk)|[^./]+)$/;
const pythonManifests = ['pyproject.toml', 'requirements.txt', 'requirements-dev.txt', 'setup.cfg', 'setup.py'];

/** Whether the change added or took away this name: as a file, or as a word in a script or manifest. */
function changeTouches(name: string, folder: string, { trees, base, now, root }: Session): boolean {
  if (!trees || !now) return false;
  try {
    // Without a start tree, what is not committed is the best guess at the agent's work.
    const from = base?.tree ?? trees.ask('rev-parse', '--verify', 'HEAD^{tree}');
    const paths = pathsOf(trees.changes(from, now.tree));
    const file = relative(root, resolve(root, folder, name)).replaceAll('\\', '/');
    if (name.includes('/') && paths.some((path) => path === file || path.endsWith(`/${posix.normalize(name)}`)))
      return true;
    const word = new RegExp(`(?<![\\w-])${name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}(?![\\w-])`, 'gi');
    const count = (lines: string[]): number => lines.join('\n').match(word)?.length ?? 0;
    return [...trees.hunks(from, now.tree)].some(
      ([path, hunks]) =>
        scriptFile.test(path) &&
        count(hunks.flatMap(({ added }) => added)) !== count(hunks.flatMap(({ removed }) => removed)),
    );
  } catch {
    return false;
  }
}

function isInstalled(folder: string, inner: string): boolean {
  if (existsSync(join(folder, 'node_modules', inner)) || existsSync(join(folder, '.pnp.cjs'))) return true;
  return !existsSync(join(folder, '.git')) && dirname(folder) !== folder && isInstalled(dirname(folder), inner);
}

function declaresPythonModule(root: string, name: string): boolean {
  if ([name, `${name}.py`, `src/${name}`].some((own) => existsSync(join(root, own)))) return false;
  const requirement = new RegExp(`(^|["'])\\s*(py|python-)?${name.replaceAll('_', '[-_]')}\\s*([<>=~!;["']|$)`, 'im');
  return pythonManifests.some(
    (file) => existsSync(join(root, file)) && requirement.test(readFileSync(join(root, file), 'utf8')),
  );
}

function adviceOn(fault: Fault, task: Task, session: Session): string | undefined {
  const { root, toolchain } = session;
  if (fault.kind === 'node')
    return (
      (toolchain.problem && describeAdvice(toolchain.problem)) ??
      `It cannot run on Node ${toolchain.node.version}. Install the version that it needs, or set "node" in turngate.jsonc.`
    );
  const { name } = fault;
  if (changeTouches(name, task.folder, session)) return undefined;
  const cwd = join(root, task.folder);
  const install = `Run \`${packageManagerOf(root)} install\`.`;
  const declaring = (test: (versions: Record<string, string>) => boolean): string[] =>
    [cwd, root, ...session.packages().map(({ dir }) => join(root, dir))].filter((folder) =>
      test(declaredVersions(readManifest(folder))),
    );

  switch (fault.kind) {
    case 'script':
      return `There is no script "${name}". Add it to package.json, or correct the check in turngate.jsonc.`;
    case 'package':
      return declaring((versions) => Object.hasOwn(versions, name)).some((folder) => !isInstalled(folder, name))
        ? `The dependency "${name}" is not installed. ${install}`
        : undefined;
    case 'python-module':
      return declaresPythonModule(root, name)
        ? `The Python module "${name}" is not installed. Install the project's dependencies, in .venv if you can.`
        : undefined;
    case 'command': {
      if (name.includes('/'))
        return `${name} is missing or cannot be run. Restore it, or correct the check in turngate.jsonc.`;
      const bare = declaring((versions) => Object.keys(versions).length > 0).some(
        (folder) => !isInstalled(folder, '.bin'),
      );
      const isManager = /^(npm|pnpm|yarn|bun|node)$/.test(name) && !findProgram(name, toolchain.path);
      return bare && !isManager
        ? `"${name}" was not found, and the dependencies are not installed. ${install}`
        : `"${name}" was not found. Install it, or put it on the PATH that the agent's host starts with.`;
    }
  }
}

/** What the person should do, if the failure is the environment's. */
export function environmentAdvice(task: Task, result: Result, session: Session): string | undefined {
  const faults = faultsIn(result);
  for (const fault of faults) {
    const advice = adviceOn(fault, task, session);
    if (advice) return advice;
  }
  if (faults.length > 0 || result.findings.length > 0) return undefined;
  if (result.output.startsWith('cannot start the command')) return `${result.output.trim()}.`;
  // Findings are real on any Node. A failure without any may well be the wrong Node's.
  return session.toolchain.problem && describeAdvice(session.toolchain.problem);
}
