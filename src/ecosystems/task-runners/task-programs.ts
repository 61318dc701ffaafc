/** The tasks of mage, nur and xtask are programs. They cannot be followed, but they show which linters a project uses. */
import { type ProjectFiles, readMatching } from '../project-files.ts';

const taskProgram = /^(?:[Mm]agefile\.go|magefiles\/.*\.go|nurfile|(?:crates\/)?xtask\/src\/.*\.rs)$/;
const comment = /^\s*(?:\/\/|#).*/gm;
/** What stands between the words of a command in `sh.Run("go", "vet")` or `.arg("clippy").args(["--all"])`. */
const punctuation = /\s*\.args?\(|,\s*|["'`()[\]&]/g;

/** Their code, in which the words of a command follow each other as on a command line. */
export const wordsOfTaskPrograms = (files: ProjectFiles): string =>
  readMatching(files, taskProgram)
    .replace(comment, '')
    .replace(punctuation, ' ')
    .replace(/[ \t]+/g, ' ');
