/** Asks the ecosystems for the scripts behind a command. That loads them all, so project-scripts.ts answers what it can. */
import { loadScriptReader } from '../ecosystems/scripts.ts';
import { readWorkspace, Workspace } from '../ecosystems/workspace.ts';
import type { ProjectScript } from '../effects/effect.ts';
import { baseName, resolvePath } from '../effects/paths.ts';
import { known, quoted } from '../effects/value.ts';
import { type FileSystemView, native } from './file-system.ts';

const inPackages = /^(-r|-F|-w|-ws|--recursive|--filter|--workspaces?|workspaces?|turbo)(=|$)/;
/** Finding a workspace's packages takes as long as the rest of a hook, which is too much for these everyday tasks. */
const everyday = /^(test|lint|build|type-?check|check|format|dev|start|install|add|exec)(:|$)/;

async function packagesFor(words: string[], root: string): Promise<Workspace> {
  if (!words.some((word) => inPackages.test(word)) || words.some((word) => everyday.test(word)))
    return new Workspace([]);
  const workspace = await readWorkspace(native(root));
  const given = words.map((word) => word.replace(/^--?\w+=/, '').replace(/^\.\//, ''));
  const named = workspace.packages.filter(({ name, dir }) =>
    given.some((word) => word === name || word === dir || name.endsWith(`/${word}`)),
  );
  return named.length > 0 ? new Workspace(named) : workspace;
}

export async function readScripts(
  [program = '', ...args]: string[],
  cwd: string,
  view: FileSystemView,
): Promise<ProjectScript[]> {
  const { root } = view;
  const fromRoot = (path: string): string =>
    path.startsWith(`${root}/`) ? path.slice(root.length + 1) : path === root ? '.' : path;
  const words = [baseName(program), ...args];
  const reader = await loadScriptReader({
    read: (path) => view.text(resolvePath(path, root)),
    workspace: await packagesFor(words, root),
  });
  const scripts =
    reader.follow({ words, path: program[0] === '/' ? `./${fromRoot(program)}` : program, folder: fromRoot(cwd) }) ??
    [];
  return scripts.map(({ text, folder, file, isWholeFile }) => {
    const given = program.includes('/') ? args : args.slice(args.findIndex((arg) => arg[0] !== '-') + 1);
    return {
      text: isWholeFile ? `set -- ${quoted(given.map(known)).text}\n${text}` : text,
      folder: resolvePath(folder, root),
      file,
    };
  });
}
