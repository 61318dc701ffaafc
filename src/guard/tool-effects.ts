/** The effects of the tools that are not a shell. */

import type { Effect, Target, Write } from '../effects/effect.ts';
import { baseName } from '../effects/paths.ts';
import { type PathUse, targetsOf } from '../effects/targets.ts';
import { asGlob, type Source } from '../effects/value.ts';
import type { ToolAction } from '../protocol/event.ts';
import type { FileSystemView } from './file-system.ts';

export function toolEffects(tool: Exclude<ToolAction, { kind: 'shell' }>, cwd: string, view: FileSystemView): Effect[] {
  const locate = (path: string, reach?: PathUse): Target[] =>
    targetsOf(/^~([\\/]|$)/.test(path) ? view.home + path.slice(1) : path, cwd, view, reach);
  const write = (path: string, change: Pick<Write, 'how' | 'content' | 'replacements'>): Effect[] =>
    locate(path).map((target) => ({ kind: 'write', ...target, ...change, sources: [] }));
  const remove = (path: string): Effect[] =>
    locate(path, { tree: true, keepsLink: true }).map((target) => ({ kind: 'delete', ...target }));
  const read = (paths: string[], tree: boolean, quiet = false): Effect[] =>
    paths
      .flatMap((path) => locate(path, { tree }))
      .flatMap((target): Effect[] => {
        const sources: Source[] = [{ kind: 'file', path: target.path, named: target.named, tree }];
        return quiet
          ? [{ kind: 'read', ...target, quiet }]
          : [
              { kind: 'read', ...target },
              { kind: 'show', sources },
            ];
      });

  switch (tool.kind) {
    case 'read':
      // Some hosts' tools for reading several files take globs.
      return read(
        tool.paths.map((path) => (path.includes('*') ? asGlob(path) : path)),
        false,
      );
    case 'write':
      return write(tool.path, { how: 'replace', content: tool.content });
    case 'edit':
      return write(tool.path, { how: 'edit', replacements: tool.replacements });
    case 'delete':
      return remove(tool.path);
    case 'patch':
      return tool.files.flatMap(({ path, action, movedTo, content, replacements }) => {
        if (action === 'delete') return remove(path);
        if (movedTo) return [...remove(path), ...write(movedTo, { how: 'replace' })];
        return write(path, action === 'add' ? { how: 'replace', content } : { how: 'edit', replacements });
      });
    case 'search': {
      const folders = tool.paths.length > 0 ? tool.paths : ['.'];
      const name = tool.glob?.[0] === '!' ? '' : baseName(tool.glob ?? '');
      const byName = name.replaceAll('*', '') ? folders.map((folder) => `${folder}/${asGlob(name)}`) : [];
      return [...read(folders, true, tool.namesOnly), ...read(byName, false, tool.namesOnly)];
    }
    case 'list':
      return tool.paths.flatMap((path) => locate(path)).map(({ named }) => ({ kind: 'list', path: named }));
    case 'fetch':
      return tool.urls.flatMap((url): Effect[] =>
        url.startsWith('file://') ? read([url.slice(7)], false) : [{ kind: 'fetch', url }],
      );
    default:
      return [];
  }
}
