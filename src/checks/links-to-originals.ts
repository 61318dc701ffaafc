/**
 * A check that is only kept from a database file has to find all else as in the working tree, or its tests would fail or
 * skip for being in a copy. So it gets links to what the copy lacks, and to the folders beside the repository.
 */
import { existsSync, lstatSync, mkdirSync, rmSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { entriesIn, namesIn } from '../ecosystems/folder-listing.ts';
import { linkInCopy } from '../platform/files.ts';
import type { ProjectCopy } from './project-copy.ts';

/** The folder for temporary files may hold a repository too. */
const maxNeighbours = 2000;

const isLink = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;

export class LinksToOriginals {
  private readonly copy: Pick<ProjectCopy, 'source' | 'top'>;
  private inside: string[] = [];

  constructor(copy: Pick<ProjectCopy, 'source' | 'top'>) {
    this.copy = copy;
  }

  /** `paths` start at the repository's top. */
  make(paths: string[]): void {
    const { source, top } = this.copy;
    this.inside = paths.map((path) => join(top, path));
    for (const place of this.inside.filter((each) => !isLink(each))) rmSync(place, { force: true, recursive: true });
    const beside = namesIn(dirname(source)).slice(0, maxNeighbours);
    for (const path of [...paths, ...beside.map((name) => `../${name}`)]) {
      const [original, link] = [join(source, path), join(top, path)];
      if (isLink(link) || existsSync(link) || !existsSync(original)) continue;
      mkdirSync(dirname(link), { recursive: true });
      linkInCopy(original, link, original);
    }
  }

  /** Those that an earlier process has left inside the copy go with the next update. */
  remove(): void {
    const folder = dirname(this.copy.top);
    const beside = entriesIn(folder).map(({ name }) => join(folder, name));
    for (const link of [...this.inside, ...beside].filter(isLink)) unlinkSync(link);
    this.inside = [];
  }
}
