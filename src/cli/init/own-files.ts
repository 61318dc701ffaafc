/** Keeps the files that init writes from turning the project's own checks red. */
import { readFileSync, writeFileSync } from 'node:fs';
import { extname, join, relative } from 'node:path';
import type { Formatter } from '../../ecosystems/detection.ts';
import { eslintExclusion } from '../../ecosystems/node/own-files.ts';
import { projectFiles } from '../../ecosystems/project-files.ts';
import { findToolchain } from '../../ecosystems/toolchain.ts';
import { bindFiles } from '../../exec/file-arguments.ts';
import { runCommand } from '../../exec/run.ts';
import { environmentOf } from '../../hosts/facts.ts';

const TIME_LIMIT_MS = 60_000;

async function passes(root: string, template: string, files: string[]): Promise<boolean> {
  const names = files.map((file) => relative(root, file));
  for (const { command, env } of bindFiles(template, names)) {
    const environment = { ...findToolchain(root, environmentOf(process.env)).env, ...env };
    const { exitCode } = await runCommand({ command, cwd: root, env: environment, timeoutMs: TIME_LIMIT_MS });
    if (exitCode !== 0) return false;
  }
  return true;
}

/** Puts the files that init wrote into the project's own style. Gives what is left for the person to do. */
export async function formatOwnFiles(root: string, formatters: Formatter[], files: string[]): Promise<string[]> {
  const todo: string[] = [];
  for (const { name, extensions, format } of formatters.filter(({ cwd = '.' }) => cwd === '.')) {
    const own = files.filter((file) => extensions.includes(extname(file).slice(1)));
    if (!(await passes(root, format.replace('{file}', '{files}'), own)))
      todo.push(`${name} could not be run on the new files. Format them before you commit.`);
  }
  return todo;
}

/** Where the project's linter finds fault with the launcher, adds the launcher's folder to what it ignores. */
export async function excludeLauncher(root: string, launchers: string[]): Promise<{ edited?: string; todo: string[] }> {
  const exclusion = launchers.length > 0 ? eslintExclusion(projectFiles(root, process.env), '.turngate') : undefined;
  if (!exclusion || (await passes(root, exclusion.probe, launchers))) return { todo: [] };
  const file = join(root, exclusion.file);
  const before = readFileSync(file);
  if (exclusion.text) writeFileSync(file, exclusion.text);
  if (exclusion.text && (await passes(root, exclusion.probe, launchers))) return { edited: file, todo: [] };
  if (exclusion.text) writeFileSync(file, before);
  return { todo: [`${exclusion.tool} fails on .turngate/. Add that folder to what ${exclusion.file} ignores.`] };
}
