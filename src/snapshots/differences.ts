/** The files in which two trees differ, with no search for renames. The turn and the journal both ask at each stop. */
import { type Git, records } from './git.ts';

/** A line of `git diff-tree`. */
export interface Difference {
  /** From the repository's top, byte for byte (latin1). */
  path: string;
  oldMode: string;
  oldBlob: string;
  newBlob: string;
  added: boolean;
  /** All zeros for a deleted file. */
  mode: string;
}

let last: { question: string; answer: Difference[] } | undefined;

export function differences(git: Git, from: string, to: string): Difference[] {
  if (from === to) return [];
  const question = `${from} ${to}`;
  if (last?.question === question) return last.answer;
  const fields = records(git(['diff-tree', '-r', '-z', from, to]));
  const answer = fields.flatMap((field, at) => {
    if (at % 2 === 1) return [];
    const [oldMode = '', mode = '', oldBlob = '', newBlob = '', status] = field.slice(1).split(' ');
    return { path: fields[at + 1] ?? '', oldMode, mode, oldBlob, newBlob, added: status === 'A' };
  });
  last = { question, answer };
  return answer;
}
