/** Changes as a patch that `git apply` takes. Git makes it in an empty repository, where no project's settings apply. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gitIn } from '../snapshots/git.ts';
import { stores } from '../state/layout.ts';
import { folderOf } from '../state/store.ts';
import type { FileVersion } from './file-version.ts';

type Side = [path: string, version: FileVersion][];

/** A commit in the language of `git fast-import`. */
function commitOf(branch: string, files: Side): Buffer[] {
  const quoted = (path: string): string =>
    path.replace(/[^\w./-]/g, (char) => `\\${char.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return [
    Buffer.from(`commit refs/heads/${branch}\ncommitter <> 0 +0000\ndata 0\n`),
    ...files.flatMap(([path, version]) => {
      if (!('bytes' in version)) return [];
      const mode = version.kind === 'link' ? 120000 : version.mode & 0o100 ? 100755 : 100644;
      return [
        Buffer.from(`M ${mode} inline "${quoted(path)}"\ndata ${version.bytes.length}\n`),
        version.bytes,
        Buffer.from('\n'),
      ];
    }),
  ];
}

/** Without `binary`, a binary file is only named, which reads better but cannot be applied. */
export function patchBetween(root: string, before: Side, after: Side, binary: boolean): Buffer {
  const scratch = folderOf(stores.scratchCopies, { root });
  mkdirSync(scratch, { recursive: true, mode: 0o700 });
  const folder = mkdtempSync(join(scratch, `${process.pid}-`));
  try {
    for (const name of ['objects', 'refs']) mkdirSync(join(folder, name));
    writeFileSync(join(folder, 'HEAD'), 'ref: refs/heads/after\n');
    const git = gitIn({ top: folder, gitDir: folder }, Infinity);
    git(['fast-import', '--quiet'], {
      input: Buffer.concat([...commitOf('before', before), ...commitOf('after', after)]),
    });
    return git([
      '-c',
      'core.quotePath=false',
      'diff-tree',
      '-r',
      '-p',
      '-M',
      ...(binary ? ['--binary'] : []),
      'before',
      'after',
    ]);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
