/** Whether a command would rewrite or remove what git tracks, such as a committed `dist`. A check must leave the tree clean. */
import { posix } from 'node:path';
import { foldersOf } from '../../platform/paths.ts';
import type { ProjectFiles } from '../project-files.ts';
import { type Command, valuesOfFlag } from '../scripts.ts';

/** A folder for output may also hold files that people wrote, such as a README or a page. */
const isBuilt = (path: string): boolean => /\.(?:[cm]?js|d\.[cm]?ts|css|map|wasm)$/.test(path);
const outputFlag = /^(?:-o|--out(?:put)?(?:-?(?:dir|file|path))?|--(?:dist|declaration)-?dir)$/i;

export const namedOutputs = (command: Pick<Command, 'words' | 'outputFiles'>): string[] => [
  ...valuesOfFlag(command.words, outputFlag),
  ...(command.outputFiles ?? []),
];

/** `outputs` are what its tool writes besides the paths that it names. They start at the command's folder. One that ends in `/**` is emptied first. */
export function trackedOutput(command: Command, outputs: string[], root: ProjectFiles): string | undefined {
  const [program = '', ...args] = command.words[0] === 'shx' ? command.words.slice(1) : command.words;
  const operands = args.filter((word) => !word.startsWith('-'));
  const removed = /^(?:rm|rimraf|del|del-cli|premove|trash)$/.test(program) ? operands : [];
  const copiedTo = /^(?:cp|mv|cpy|cpx|ncp|copyfiles)$/.test(program) ? operands.slice(-1) : [];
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
