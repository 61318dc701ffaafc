import { type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';

const JAVA = /^(\S.*\.java):(\d+): (error|warning): (?:\[([\w-]+)\] )?(.*)$/;
const KOTLIN = /^(\S.*\.kts?):(\d+):(\d+): (error|warning): (.*)$/;

const read: LineReader = (log) => (text) => {
  if (/^only showing the first \d+ errors/.test(text)) {
    log.incomplete = true;
    return true;
  }
  if (/^\d+ (?:errors?|warnings?)$/.test(text)) return true;
  const [, source, row, column, kind, words] = KOTLIN.exec(text) ?? [];
  if (words) {
    log.takeQuotedCode();
    const severity = kind === 'error' ? 'error' : 'warning';
    log.add({ tool: 'kotlinc', severity, ...sourceLocation(source, row, column), message: words });
    return true;
  }

  const [, file, line, level, rule, headline] = JAVA.exec(text) ?? [];
  if (headline === undefined) return false;
  log.takeQuotedCode();
  const reasons = log.takeWhile((next) =>
    /^ {2,}(?:symbol|location|required|found|reason|where|method|constructor|\(argument)\b/.test(next),
  );
  // After a syntax error, no types are checked.
  if (/ expected$|^illegal start of|^reached end of file|^unclosed /.test(headline)) log.stoppedEarly = true;
  log.add({
    tool: 'javac',
    severity: level === 'error' ? 'error' : 'warning',
    ...sourceLocation(file, line),
    ...(rule && { rule }),
    message: [headline, ...reasons].join('\n'),
  });
  return true;
};

/** The compilers of Java and Kotlin. */
export const javac: OutputFormat = {
  id: 'javac',
  recognises: /\.(?:java:\d+|kts?:\d+:\d+): (?:error|warning): /,
  read,
};
