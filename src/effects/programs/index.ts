/** The programs whose effects are known. To add one, add it to the module of its kin, or add a module here. */
import type { Program, Programs } from '../call.ts';
import { among } from '../options.ts';
import { unknown } from '../value.ts';
import { agents } from './agents.ts';
import { archives } from './archives.ts';
import { builtins } from './builtins.ts';
import { copiers } from './copiers.ts';
import { decoders } from './decoders.ts';
import { disks } from './disks.ts';
import { downloaders } from './downloaders.ts';
import { editors } from './editors.ts';
import { files } from './files.ts';
import { filters } from './filters.ts';
import { find } from './find.ts';
import { git } from './git.ts';
import { interpreters } from './interpreters.ts';
import { packageManagers } from './package-managers.ts';
import { printers } from './printers.ts';
import { searchers } from './searchers.ts';
import { senders } from './senders.ts';
import { shells } from './shells.ts';
import { sockets } from './sockets.ts';
import { wrappers } from './wrappers.ts';
import { xargs } from './xargs.ts';

/** The most used come first. */
const modules: readonly Programs[] = [
  git,
  packageManagers,
  builtins,
  printers,
  filters,
  searchers,
  files,
  interpreters,
  shells,
  wrappers,
  editors,
  copiers,
  find,
  xargs,
  downloaders,
  archives,
  decoders,
  senders,
  sockets,
  disks,
  agents,
];

/** Foreign text stays foreign through any program. That one prints a file that it was fed would be a guess. */
const unknownProgram: Program = (call) =>
  unknown(call.stdin.sources.filter(({ kind }) => kind !== 'file' && kind !== 'keychain'));

const found = new Map<string, Program>();

function search(name: string): Program | undefined {
  for (const programs of modules)
    for (const names in programs) if (names.includes(name) && among(names, name)) return programs[names];
  return undefined;
}

export function programNamed(name: string): Program {
  const program =
    found.get(name) ??
    search(name) ??
    // python3.12, mkfs.ext4, newfs_apfs, nc.openbsd, and RM on a file system that ignores case.
    search(name.toLowerCase().replace(/^(mkfs|newfs|nc)[._].*|^(python|pypy|ruby|perl|php|lua)[\d.]+$/, '$1$2')) ??
    unknownProgram;
  found.set(name, program);
  return program;
}
