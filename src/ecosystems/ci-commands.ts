/** What CI runs, for the ecosystems that write their own commands and take only the scope and the flags from it. */
import type { CiLine } from './choosing/automation/jobs.ts';
import { automationLines } from './choosing/automation/lines.ts';
import { loadCatalogs } from './choosing/catalog.ts';
import { pathWithin } from './choosing/project-folders.ts';
import { type ProjectFiles, rootOf } from './project-files.ts';
import { loadScriptReader, type ScriptReader, workingTreeSource } from './scripts.ts';
import { readWorkspace } from './workspace.ts';

export interface CiCommand {
  words: string[];
  /** Where it runs, from the project's folder. */
  folder: string;
  /** Its job may have started a server by then. */
  hasServer: boolean;
  hasDatabase: boolean;
  /** Its job has nothing but the code and its tools. */
  isBare: boolean;
  isOnWindows?: boolean;
}

const expression = /\$\{\{.*?\}\}/g;
/** `xargs` and `find` fill in `{}`. */
export const isConstant = (word: string): boolean => !/[$`]|\{\}/.test(word);

const forOtherWork = /integ|e2e|bench|docs?\b|sample|example/i;

interface Reading extends Record<'ci' | 'unusable', CiLine[]> {
  reader: ScriptReader;
}

const readings = new WeakMap<ProjectFiles, Promise<Reading>>();

/** The lines of the repository's CI. Each of its projects asks for them. */
export function readCi(files: ProjectFiles): Promise<Reading> {
  const root = rootOf(files);
  const read = async (): Promise<Reading> => {
    const reader = await loadScriptReader({
      ...workingTreeSource(root.root, await readWorkspace(root.root, [])),
      isSteady: true,
    });
    const { ci, unusable } = automationLines(root, await loadCatalogs(reader, root), reader);
    return { reader, ci, unusable: unusable.filter(({ isInContainer }) => !isInContainer) };
  };
  if (!readings.has(root)) readings.set(root, read());
  return readings.get(root) as Promise<Reading>;
}

/** The commands that match and run on every change, in or below the project's folder. Scripts are followed. */
export async function commandsInCi(files: ProjectFiles, wanted: RegExp): Promise<CiCommand[]> {
  const { ci, unusable, reader } = await readCi(files);
  const commandsOf = ({
    text,
    folder: start,
    hasServer = false,
    hasDatabase = false,
    isBare = false,
    isOnWindows,
  }: CiLine): CiCommand[] =>
    reader.expand(text.replace(expression, '$$VALUE'), start).commands.flatMap(({ words, folder: place }) => {
      const folder = pathWithin(files.folder, place);
      return folder && wanted.test(words.join(' '))
        ? { words, folder, hasServer, hasDatabase, isBare, isOnWindows }
        : [];
    });
  // A line that cannot run as it stands still shows its flags.
  const aside = unusable.filter(({ isAside }) => isAside);
  const found = [...ci, ...unusable.filter(({ isAside }) => !isAside)].flatMap(commandsOf);
  if (found.length > 0) return found;
  // The only build may stand in a workflow with a name such as "deploy".
  return aside.flatMap(commandsOf).filter(({ words, hasServer }) => !hasServer && !forOtherWork.test(words.join(' ')));
}

/** The runs that have no server beside them, or else all. */
export function plainest(runs: CiCommand[]): CiCommand[] {
  const plain = runs.filter(({ hasServer }) => !hasServer);
  return plain.length > 0 ? plain : runs;
}

/** A flag and its value, or another word by itself. */
export type Argument = [word: string, value?: string];

/** The words after the program. `takesValue` matches the flags whose value is the next word, or follows a `=`. */
export function argumentsOf({ words }: CiCommand, takesValue: RegExp): Argument[] {
  const parts = words.slice(1).flatMap((word) => {
    const [flag = '', value] = word.split(/=(.*)/s);
    return value !== undefined && takesValue.test(flag) ? [flag, value] : word;
  });
  return parts.flatMap((word, at): Argument[] => {
    if (takesValue.test(parts[at - 1] ?? '')) return [];
    return [takesValue.test(word) ? [word, parts[at + 1] ?? ''] : [word]];
  });
}

/** The constant arguments that every run has. Those that differ belong to one leg of a matrix. */
export function sharedBy([first = [], ...others]: Argument[][]): Argument[] {
  const isInAll = (own: Argument): boolean => others.every((run) => run.some((each) => `${each}` === `${own}`));
  return first.filter((own) => isConstant(`${own}`) && isInAll(own));
}

/** As shell code. Double quotes are those that every platform's shell knows. */
export const spelled = (args: (Argument | string)[]): string[] =>
  args.flat().map((word = '') => (/^[\w@%+=:,./-]+$/.test(word) ? word : `"${word.replaceAll('"', '\\"')}"`));
