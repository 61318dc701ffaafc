/** Whether a command would rewrite or remove the person's files: what git tracks, such as a committed `dist`, or local data. */
import { posix } from 'node:path';
import { foldersOf } from '../../platform/paths.ts';
import { isLocalFile } from '../file-kinds.ts';
import type { ProjectFiles } from '../project-files.ts';
import { type Command, valuesOfFlag } from '../scripts.ts';

/** A folder for output may also hold files that people wrote, such as a README or a page. */
export const isBuilt = (path: string): boolean => /\.(?:[cm]?js|d\.[cm]?ts|css|map|wasm)$/.test(path);
/** Among a command's outputs: a place that cannot be told. */
export const anywhere = '**';
const outputFlag = /^(?:-o|--out(?:put)?(?:-?(?:dir|file|path))?|--(?:dist|declaration)-?dir)$/i;

export const namedOutputs = (command: Pick<Command, 'words' | 'outputFiles'>): string[] => [
  ...valuesOfFlag(command.words, outputFlag),
  ...(command.outputFiles ?? []),
];

/** The paths that a plain helper such as `rm` or `cp` removes, and those that it writes. */
function pathsOfHelper({ words }: Command): { removed: string[]; copiedTo: string[] } {
  const [program = '', ...args] = words[0] === 'shx' ? words.slice(1) : words;
  const operands = args.filter((word) => !word.startsWith('-'));
  const keepsWhatIsThere = args.some((word) => /^(?:-[a-z]*n[a-z]*|--no-clobber)$/.test(word));
  const copies = /^(?:cp|mv|ln|cpy|cpx|ncp|copyfiles)$/.test(program) && !keepsWhatIsThere;
  return {
    removed: /^(?:rm|rimraf|del|del-cli|premove|trash)$/.test(program) ? operands : [],
    copiedTo: program === 'tee' ? operands : copies ? operands.slice(-1) : [],
  };
}

/** Such files count before they exist, since the check stays when they come. */
export function localFileLost(command: Command): string | undefined {
  const { removed, copiedTo } = pathsOfHelper(command);
  const moved = command.words[0] === 'mv' ? command.words.slice(1, -1) : [];
  return [...removed, ...moved, ...copiedTo, ...(command.outputFiles ?? [])].find((path) =>
    isLocalFile(path, removed.includes(path)),
  );
}

/** A checker's `-o` may be any option, so only a file that is there counts as its report. */
export const trackedReport = (command: Command, outputs: string[], root: ProjectFiles): string | undefined =>
  [...namedOutputs(command), ...outputs].find((path) => root.paths().includes(posix.join(command.folder, path)));

/** `outputs` are what its tool writes besides the paths that it names. They start at the command's folder. One that ends in `/**` is emptied first. */
export function trackedOutput(command: Command, outputs: string[], root: ProjectFiles): string | undefined {
  const { removed, copiedTo } = pathsOfHelper(command);
  const written = [...namedOutputs(command), ...removed, ...copiedTo, ...outputs];
  if (written.length === 0) return undefined;
  const paths = root.paths();
  const [built, all] = [paths.filter(isBuilt), paths].map((inside) => new Set([...paths, ...foldersOf(inside)]));
  // The shell's `dist/*` spares a `.gitkeep`.
  const losesAll = (path: string): boolean => path.endsWith('/**') || (removed.includes(path) && !path.endsWith('*'));
  const bare = (path: string): string => posix.normalize(path).replace(/\/\**$/, '');
  const found = written.find(
    (path) => bare(path) !== '.' && (losesAll(path) ? all : built)?.has(posix.join(command.folder, bare(path))),
  );
  return found && bare(found);
}
