import { type LineReader, type OutputFormat, parseLocation } from '../output-reader.ts';
import { detailOf } from '../test-failure.ts';

const HEADLINE = /^(error|warning)(?:\[(\w+)\])?: (.+)$/;
const ARROW = /^ *--> (.+)$/;
const FRAME = /^(?: |\d+ +[|+~-]|\.\.\.|(?:help|note): )/;
const FOOTER =
  /^(?:Some errors have detailed explanations|For more information about (?:this|an) error|warning: (?:`[^`]*` .*generated \d+ warning|build failed, waiting)|error: aborting due to)/;

const read: LineReader = (log) => {
  let errors = 0;
  return (text) => {
    if (FOOTER.test(text)) return true;
    if (/^error: could not (?:compile|document) `/.test(text)) {
      // Later phases of this crate, and the crates that depend on it, were not checked.
      log.stoppedEarly = true;
      const stated = / due to (\d+) previous error/.exec(text)?.[1];
      if (Number(stated) > errors) log.incomplete = true;
      // rustdoc gives no count.
      return stated !== undefined || (errors > 0 && text.includes('not document'));
    }

    const [, level, code, headline] = HEADLINE.exec(text) ?? [];
    const where = headline && ARROW.exec(log.peek())?.[1];
    if (!where) return false;
    const frame = log.takeWhile((line) => FRAME.test(line));
    const lint = frame.map((line) => /rust-clippy\/\S{1,80}#(\w+)$/.exec(line)?.[1]).find(Boolean);
    const rule = code ?? (lint && `clippy::${lint}`);
    // "mismatched types" says little without the label under the code.
    const label = frame.map((line) => /^ +\|[ |_-]*\^+ (\S.*)$/.exec(line)?.[1]).find(Boolean);
    if (level === 'error') errors++;
    log.add({
      tool: 'cargo',
      severity: level === 'error' ? 'error' : 'warning',
      ...parseLocation(where),
      ...(rule && { rule }),
      message: label && !label.startsWith('help: ') ? `${headline}: ${label}` : headline,
      ...detailOf(frame.filter((line) => line.startsWith('help: '))),
    });
    return true;
  };
};

/** rustc, rustdoc and Clippy. */
export const cargo: OutputFormat = {
  id: 'cargo',
  recognises: /^ *--> .+\.(?:rs|toml):\d+:\d+$|^error: could not compile `/m,
  read,
};
