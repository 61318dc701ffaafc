// What users install from, made of the working tree in a folder of its own, so that the checkout's dist/ is not rebuilt.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { runProgram } from '../support/pinned-tools.js';
import { checkout, Scratch } from '../support/scratch.js';

/** A git repository whose one commit holds the working tree. Dispose of it after use. */
export function copyOfWorkingTree() {
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const names = execFileSync('git', listing, { cwd: checkout, encoding: 'utf8' }).split('\0');
  const present = names.filter((name) => fs.statSync(path.join(checkout, name), { throwIfNoEntry: false })?.isFile());
  const files = Object.fromEntries(present.map((name) => [name, fs.readFileSync(path.join(checkout, name))]));
  return new Scratch({ files, name: 'source' });
}

export const gitUrlOf = (copy) => `git+${pathToFileURL(copy.root)}#${copy.git('rev-parse', 'HEAD').trim()}`;

/** Runs `npm pack`, which builds the copy with the checkout's dependencies. Gives the tarball's path. */
export function pack(copy) {
  // Above the copy, where imports find the link and nothing that npm does in the copy can reach through it.
  fs.symlinkSync(path.join(checkout, 'node_modules'), copy.path('~/node_modules'), 'junction');
  const printed = runProgram('npm', ['pack', '--ignore-scripts=false'], { cwd: copy.root });
  return copy.path(printed.trim().split('\n').at(-1));
}
