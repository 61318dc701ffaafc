/** A project's working tree, with all that it takes to tell which tools a command runs there. It only reads files. */
import { type Catalogs, loadCatalogs } from '../choosing/catalog.ts';
import { type Footprints, loadFootprints, type ToolFootprint } from '../footprints.ts';
import { type ProjectFiles, projectFiles } from '../project-files.ts';
import { type Command, type Expansion, loadScriptReader, type ScriptReader, workingTreeSource } from '../scripts.ts';
import { readWorkspace, type Workspace } from '../workspace.ts';
import type { TunedCheck } from './index.ts';
import { settingsOf, unreadFiles } from './unread-files.ts';

export interface Sources {
  files: ProjectFiles;
  workspace: Workspace;
  reader: ScriptReader;
  footprints: Footprints;
}

export interface Site extends Sources {
  catalogs: Catalogs;
}

interface Placed {
  run: string;
  cwd?: string;
  scope?: 'root' | 'affected';
}

export async function readSite(
  root: string,
  env: NodeJS.ProcessEnv,
  checks: readonly { cwd?: string }[],
): Promise<Site> {
  const folders = checks.flatMap(({ cwd }) => cwd ?? []);
  const [files, workspace] = [projectFiles(root, env), await readWorkspace(root, folders)];
  const reader = await loadScriptReader(workingTreeSource(root, workspace));
  return { files, workspace, reader, footprints: await loadFootprints(), catalogs: await loadCatalogs(reader, files) };
}

/** One for each folder in which the check runs. */
export function expansionsOf({ run, cwd = '.', scope }: Placed, { workspace, reader }: Sources): Expansion[] {
  const packages = scope === 'affected' ? workspace.ableToRun(run) : [];
  const folders = packages.map(({ dir }) => dir).filter((dir) => cwd === '.' || dir.startsWith(`${cwd}/`));
  return (folders.length > 0 ? folders : [cwd]).map((folder) => reader.expand(run, folder));
}

/** Nothing for an unknown program, or for a tool that does more than check, such as one that fixes files. */
export const checkerIn = (command: Command, { catalogs, footprints }: Site): ToolFootprint | undefined =>
  catalogs.hazardOf(command) ? undefined : footprints.of(command);

/** What the check's known tools can do without. Nothing if none is known. */
export function unreadToday(check: TunedCheck, site: Sources): string[] | undefined {
  const commands = expansionsOf(check, site).flatMap((expansion) => expansion.commands);
  const isKnown = commands.some((command) => site.footprints.of(command));
  return isKnown ? unreadFiles(check, commands, settingsOf(check, site), site) : undefined;
}
