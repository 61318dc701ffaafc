/** Keeps the files that init writes from turning the project's own checks red. */
import { readFileSync, writeFileSync } from 'node:fs';
import { extname, join, relative } from 'node:path';
import type { Formatter } from '../../ecosystems/detection.ts';
import { type Exclusion, exclusionsOf } from '../../ecosystems/node/own-files.ts';
import { projectFiles } from '../../ecosystems/project-files.ts';
import { findToolchain } from '../../ecosystems/toolchain.ts';
import { bindFiles } from '../../exec/file-arguments.ts';
import { runCommand } from '../../exec/run.ts';
import { environmentOf } from '../../hosts/facts.ts';
import { withSlashes } from '../../platform/paths.ts';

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

interface Outcome {
  /** The settings files that now ignore the launcher. */
  edited: string[];
  todo: string[];
}

async function satisfy(linter: Exclusion, root: string, launchers: string[], created: string[]): Promise<Outcome> {
  const { tool, probe, fix } = linter;
  if (await passes(root, probe, [...launchers, ...created])) return { edited: [], todo: [] };
  const isStyled = !fix || (await passes(root, fix, created));
  const todo = isStyled ? [] : [`${tool} fails on the new files. Correct them before you commit.`];
  if (fix && (await passes(root, probe, launchers))) return { edited: [], todo };
  const file = join(root, linter.file);
  const before = readFileSync(file);
  // Where the settings had no finding, a fix changes only the new entry.
  const restyle = fix && (await passes(root, probe, [file])) && fix;
  for (const text of linter.texts) {
    writeFileSync(file, text);
    if ((await passes(root, probe, launchers)) && (!restyle || (await passes(root, restyle, [file]))))
      return { edited: [file], todo };
  }
  if (linter.texts.length > 0) writeFileSync(file, before);
  const advice = fix ? `${tool} fails on .turngate/.` : `${tool} may call the files in .turngate/ unused.`;
  return { edited: [], todo: [`${advice} Add that folder to what ${linter.file} ignores.`] };
}

/**
 * Where a linter of the project finds fault with the launcher or a host's plug-in, adds them to what it ignores. The
 * `created` files get its style, since some settings lint JSON and YAML too.
 */
export async function satisfyLinters(root: string, launchers: string[], created: string[]): Promise<Outcome> {
  const paths = launchers.map((file) => withSlashes(relative(root, file)).replace(/^(\.turngate\/).*/, '$1'));
  const outcomes: Outcome[] = [];
  for (const linter of paths.length > 0 ? exclusionsOf(projectFiles(root, process.env), [...new Set(paths)]) : [])
    outcomes.push(await satisfy(linter, root, launchers, created));
  return { edited: outcomes.flatMap(({ edited }) => edited), todo: outcomes.flatMap(({ todo }) => todo) };
}
