/**
 * A check that is only kept from a database file has to find all else as in the working tree, or its tests would fail or
 * skip for being in a copy. So it gets links to what the copy lacks, and to the folders beside the repository.
 */
import { existsSync, lstatSync, mkdirSync, rmSync, unlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { namesIn } from '../ecosystems/folder-listing.ts';
import { linkInCopy } from '../platform/files.ts';
import type { ProjectCopy } from './project-copy.ts';

/** The folder for temporary files may hold a repository too. */
const maxNeighbours = 2000;

const isLink = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;

export class LinksToOriginals {
  private readonly copy: Pick<ProjectCopy, 'source' | 'top'>;
  private readonly marks: string[];
  private inside: string[] = [];

  /** `marks` are the names of the copy's own files beside it. */
  constructor(copy: Pick<ProjectCopy, 'source' | 'top'>, marks: string[]) {
    this.marks = marks;
    this.copy = copy;
  }

  /** `paths` start at the repository's top. What a run has put at one of them stays. */
  make(paths: string[]): void {
    const { source, top } = this.copy;
    this.inside = paths.map((path) => join(top, path));
    const beside = this.neighboursOf(source).slice(0, maxNeighbours);
    for (const path of [...paths, ...beside.map((name) => `../${name}`)]) {
      const [original, link] = [join(source, path), join(top, path)];
      if (lstatSync(link, { throwIfNoEntry: false }) || !existsSync(original)) continue;
      mkdirSync(dirname(link), { recursive: true });
      linkInCopy(original, link, original);
    }
  }

  /** Those that an earlier process has left inside the copy go with the next update. */
  remove(): void {
    const { top } = this.copy;
    const beside = this.neighboursOf(top).map((name) => join(top, '..', name));
    for (const link of [...this.inside, ...beside].filter(isLink)) unlinkSync(link);
    this.inside = [];
  }

  /** What a run has written beside the copy would hide the folder of that name beside the repository. */
  clearBeside(): void {
    const { top } = this.copy;
    this.remove();
    for (const name of this.neighboursOf(top)) rmSync(join(top, '..', name), { force: true, recursive: true });
  }

  private neighboursOf(folder: string): string[] {
    return namesIn(dirname(folder)).filter((name) => name !== basename(folder) && !this.marks.includes(name));
  }
}
