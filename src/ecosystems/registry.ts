import { deno } from './deno/index.ts';
import { dotnet } from './dotnet/index.ts';
import type { Ecosystem, FileNames } from './ecosystem.ts';
import { go } from './go/index.ts';
import { jvm } from './jvm/index.ts';
import { node } from './node/index.ts';
import { php } from './php/index.ts';
import { python } from './python/index.ts';
import { ruby } from './ruby/index.ts';
import { rust } from './rust/index.ts';
import { shell } from './shell/index.ts';
import { taskRunners } from './task-runners/index.ts';

/** Where two propose a check of the same name, or both recognise a fault, the earlier one wins. */
export const ecosystems: readonly Ecosystem[] = [
  shell,
  taskRunners,
  node,
  python,
  go,
  rust,
  jvm,
  dotnet,
  ruby,
  php,
  deno,
];

/** One part of every descriptor, as a single list. */
export const collect = <T>(part: (ecosystem: Ecosystem) => readonly T[] | undefined): T[] =>
  ecosystems.flatMap((ecosystem) => part(ecosystem) ?? []);

/** A test for paths that end in one of these names. Its pattern is built on first use, to keep loading cheap. */
export function fileNameTest(names: () => FileNames): (path: string) => boolean {
  let pattern: RegExp | undefined;
  const source = (name: string): string => name.replace(/[\\^$.+?()[\]{}|]/g, '\\$&').replaceAll('*', '[^/]*');
  return (path) => {
    pattern ??= new RegExp(`^(?:${names().map(source).join('|')})$`);
    return pattern.test(path.slice(path.lastIndexOf('/') + 1));
  };
}
