import { type LineReader, type OutputFormat, type OutputReader, sourceLocation } from '../output-reader.ts';
import { detailOf } from '../test-failure.ts';

const LOGGED = /^\[(INFO|WARN(?:ING)?|ERROR)\] ?(.*)$/;
const COMPILED = /^(\S.*\.java):\[(\d+)(?:,(\d+))?\] (.*)$/;
const FAILED_TEST = /^(.+?) +(?:-- )?Time elapsed: \S+ \w+ +<<< (?:FAILURE|ERROR)!$/;
const FRAME = /^\s+(?:at (?:\S+\/)?([\w.$]+)\.[^.(]+\((?:([\w$]+\.\w+):(\d+)|.*)\).*|\.\.\. \d+ .*)$/;
const ADVICE =
  /^(?:$|COMPILATION ERROR|There are test failures\.$|-> \[Help \d\]|\[Help \d\] |To see the full stack|Re-run Maven |For more information about the errors|After correcting the problems| +mvn <\w+> -rf |See \S+ for the individual|See dump files|Please refer to |Tests run: .*Time elapsed)/;

const read: LineReader = (log) => {
  /** Diagnostics of the goals so far. The closing lines repeat the compiler's. */
  let errors = 0;
  let closing = false;
  return (text) => {
    const [, level, words = ''] = LOGGED.exec(text) ?? [];
    if (!level) return false;
    if (level === 'INFO') {
      if (/^\S.* \.* ?SKIPPED$/.test(words)) log.stoppedEarly = true;
      // The compiler lists no more than this.
      if (words === '100 errors') log.incomplete = true;
      if (words.startsWith('Scanning for projects')) closing = false;
      return true;
    }

    const [, file, line, column, headline] = COMPILED.exec(words) ?? [];
    if (headline) {
      const reasons = log.takeWhile((next) => /^(?:\[ERROR\] )? {2,}\S/.test(next) && !next.includes(' -rf '));
      if (closing && errors > 0) return true;
      const severity = level === 'ERROR' ? 'error' : 'warning';
      const message = [headline, ...reasons.map((next) => next.replace('[ERROR]', ''))].join('\n');
      log.add({ tool: 'mvn', severity, ...sourceLocation(file?.replace(/^\/(?=[A-Z]:)/, ''), line, column), message });
      if (severity === 'error' && !closing) errors++;
      return true;
    }
    const [, failures, broken] =
      /^Tests run: \d+, Failures: (\d+), Errors: (\d+), Skipped: \d+(?:, Flakes: \d+)?$/.exec(words) ?? [];
    if (failures) {
      log.total('maven test', Number(failures) + Number(broken));
      return true;
    }
    if (/^(?:Failures|Errors|Flakes):$/.test(words)) {
      log.takeWhile((next) => !/^\[\w+\] Tests run: /.test(next));
      return true;
    }
    const rule = !words.startsWith('Tests run: ') && FAILED_TEST.exec(words)?.[1];
    if (rule) {
      readFailedTest(log, rule);
      return true;
    }

    if (words.startsWith('Failed to execute goal ')) {
      closing = true;
      if (words.includes('There are test failures')) return true;
      // The later phases did not run.
      log.stoppedEarly = true;
      return words.includes(': Compilation failure');
    }
    return ADVICE.test(words);
  };
};

function readFailedTest(log: OutputReader, rule: string): void {
  const block = log.takeWhile((line) => !LOGGED.test(line));
  const frames = block.map((line) => FRAME.exec(line));
  const firstFrame = frames.findIndex(Boolean);
  const [, className = '', name, line] =
    frames.find((frame) => frame?.[2] && rule.includes(frame[1]?.split('$')[0] ?? ' ')) ?? [];
  // The package's folders tell two files of one name apart.
  const file = name && [...className.split('.').slice(0, -1), name].join('/');
  const causes = block.filter((text) => text.startsWith('Caused by: '));
  const message = (firstFrame < 0 ? block : block.slice(0, firstFrame))
    .join('\n')
    .replace(/(?<=[\w\]])@[\da-f]{5,8}\b/g, '@…');
  log.add(
    { tool: 'mvn', severity: 'error', ...sourceLocation(file, line), rule, message, ...detailOf(causes) },
    'maven test',
  );
}

export const maven: OutputFormat = {
  id: 'maven',
  recognises:
    /^\[(?:INFO\] (?:Scanning for projects|BUILD FAILURE)|ERROR\] (?:Failed to execute goal|Tests run:|COMPILATION ERROR))/m,
  read,
};
