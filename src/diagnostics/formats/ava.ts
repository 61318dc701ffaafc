import { indentOf, type LineReader, type OutputFormat, parseLocation } from '../output-reader.ts';
import { readTestFailure } from '../test-failure.ts';

const ANNOUNCED = /^ {2}[✘✖] \[fail\]: (.+)$/;
const CRASH = /^ {2}(Uncaught exception|Unhandled rejection) in (\S.*)$/;
const RULE = '  ─';
const CODE = /^ {3,}\d+:(?: |$)/;
const isListed = (line: string): boolean => /^ {2}[✔✘✖] /.test(line);

const read: LineReader = (log) => {
  /** Each report is headed by a test's title. The list above gives that title, perhaps with a reason after it. */
  const titles = new Set<string>();
  const isTitle = (line: string): boolean => indentOf(line) === 2 && titles.has(line.slice(2));
  let reporting = false;

  return (text) => {
    const words = ANNOUNCED.exec(text)?.[1]?.split(' ');
    if (words) {
      for (let length = 1; length <= words.length; length++) titles.add(words.slice(0, length).join(' '));
      log.count('ava run');
      return true;
    }
    const total = /^ {2}(\d+) (?:(?:tests?|hooks?) failed|uncaught exceptions?|unhandled rejections?)$/.exec(text)?.[1];
    if (total) {
      log.total('ava', total);
      log.total('ava run', 0);
      return true;
    }
    if (text.startsWith('  `--fail-fast` is on')) {
      log.stoppedEarly = true;
      return true;
    }
    if (text === RULE) reporting = !reporting;
    const [, crash, file] = CRASH.exec(text) ?? [];
    if (!crash && !(reporting && isTitle(text)))
      return text === RULE || /^ {2}(?:✘ \S+ exited with a non-zero exit code: 1$|- \[(?:skip|todo)\] |✔ )/.test(text);

    const block = log.takeWhile(
      (line) =>
        (line === '' || line.startsWith('  ')) &&
        line !== RULE &&
        !isTitle(line) &&
        !isListed(line) &&
        !CRASH.test(line),
    );
    // The rest of that file's tests did not run.
    if (crash) log.stoppedEarly = true;
    const place = block.map((line) => /^ {2}(\S+:\d+)$/.exec(line)?.[1]).find(Boolean);
    const lines = block.filter((line) => !CODE.test(line) && line.trim() !== place && !line.startsWith('  › '));
    const failure = {
      ...readTestFailure(lines),
      ...(file && { file }),
      ...(place && parseLocation(place.replace(/^file:\/\/(?!\/)/, ''))),
    };
    // A title starts with its file's name only while there are several files.
    const names = text.trim().split(' › ');
    const own = names.filter((name, index) => index === names.length - 1 || !failure.file?.includes(name));
    log.add({ tool: 'ava', severity: 'error', rule: crash ?? own.join(' › '), ...failure }, 'ava');
    return true;
  };
};

export const ava: OutputFormat = {
  id: 'ava',
  recognises: /^ {2}(?:[✘✖] \[fail\]: |Uncaught exception in |Unhandled rejection in )/m,
  read,
};
