/** CI may run its checks in a service of the project's Compose file. A linter needs nothing of that but the code. */
import { posix } from 'node:path';
import { ecosystems } from '../../registry.ts';
import type { Command } from '../../scripts.ts';
import { projectFolders } from '../project-folders.ts';
import type { HookSite } from './hook-commands.ts';
import type { CiLine } from './jobs.ts';
import { shellCodeIn } from './pre-commit.ts';

/** Captures what follows the service's name. */
const inService =
  /^(?:docker|podman)[ -]compose(?: \S+)*? (?:run|exec)(?: (?:-[euvw]|--(?:env|user|volume|workdir|name)) \S+| --rm| --no-deps| --build| --quiet-pull| --no-TTY| -[Tit]+| --[\w-]+=\S+)* \w[\w.-]* ([\w.].*)$/;

/** The files that show a folder to be a project of this ecosystem, or of any. */
const markersOf = (ecosystem?: string): string[] =>
  ecosystems
    .filter(({ id }) => id === (ecosystem ?? id))
    .flatMap(({ detection, automationFiles = [] }) => [...(detection?.rootFiles ?? []), ...automationFiles]);

/** The command that a line runs in a service, in the one folder that it fits. Any but a linter's is there for a note. */
export function linesInService(line: CiLine, { files, catalogs, reader }: HookSite): CiLine[] {
  const [, given] = inService.exec(line.text) ?? [];
  if (!given || line.text.includes('--entrypoint')) return [];
  const text = shellCodeIn(given) ?? given;
  const onlyReads = (command: Command, folder: string): boolean => {
    const { role = '', ecosystem } = catalogs.toolOf(command) ?? {};
    return /^(?:lint|format|types)$/.test(role) && files.below(folder).find(...markersOf(ecosystem)) !== undefined;
  };
  const fitting = projectFolders(files, markersOf()).filter((folder) => {
    const { commands } = reader.expand(text, folder);
    return commands.length > 0 && commands.every((command) => onlyReads(command, folder));
  });
  const paths = text.split(' ').filter((word, at) => at > 0 && /^(?:\.\/)?\w/.test(word));
  const named = fitting.filter((folder) => paths.some((path) => files.find(posix.join(folder, path))));
  const [folder, ...others] = named.length > 0 ? named : fitting;
  // A path from the top is one of the container's.
  return folder && others.length === 0 && !line.passedOver && !/[ =]\//.test(text)
    ? [{ ...line, text, folder }]
    : [{ ...line, text, passedOver: 'runs in a container', isInContainer: true }];
}
