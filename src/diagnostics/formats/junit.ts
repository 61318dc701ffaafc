import { parseXml, XmlElement, XmlText } from '@rgrove/parse-xml';
import { mentionsFailure } from '../failure-words.ts';
import { type LineReader, type OutputFormat, type OutputReader, sourceLocation } from '../output-reader.ts';
import { readTestFailure, withoutQuotedCode } from '../test-failure.ts';

const OPENING = /<(testsuites?)[\s>]/;
/** A JVM's frame names a file without its folder. */
const JVM_FRAME = /^\s*(?:at \S+\(.*\)|\.\.\. \d+ more)$/;

const read: LineReader = (log) => (text) => {
  const opening = OPENING.exec(text);
  if (!opening) return text.startsWith('<?xml ');
  const closing = `</${opening[1]}>`;
  const length = text.includes(closing)
    ? 0
    : log.distanceTo(
        (line) => line.includes(closing),
        (line) => line.includes('<?xml '),
      ) + 1;
  const whole = [text, ...log.take(length)].join('\n');
  const end = whole.lastIndexOf(closing) + closing.length;
  // Whatever else was printed may share a line with the report.
  const around = [
    whole.slice(0, opening.index).replace(/<\?xml.*\?>/, ''),
    whole.includes(closing) ? whole.slice(end) : '',
  ];
  log.unexplained.push(...around.filter(mentionsFailure));
  try {
    const { root } = parseXml(whole.slice(opening.index, whole.includes(closing) ? end : undefined));
    if (root) readSuite(log, root, []);
  } catch {
    log.incomplete = true;
    log.unexplained.push(...whole.split('\n').filter(mentionsFailure));
  }
  return true;
};

function readSuite(log: OutputReader, suite: XmlElement, names: string[]): void {
  for (const child of suite.children) {
    // Text between the elements is standard error, written while the report was.
    if (child instanceof XmlText)
      log.unexplained.push(
        ...child.text
          .split('\n')
          .map((line) => line.trim())
          .filter(mentionsFailure),
      );
    if (!(child instanceof XmlElement)) continue;
    if (child.name === 'testsuite') readSuite(log, child, [...names, child.attributes.name ?? '']);
    if (child.name === 'testcase') readCase(log, child, names);
  }
}

function readCase(log: OutputReader, { attributes, children }: XmlElement, suites: string[]): void {
  const { name, classname, file, line } = attributes;
  const rule = [...new Set([...suites, classname, name])].filter(Boolean).join(' > ');
  for (const problem of children) {
    if (!(problem instanceof XmlElement) || !['failure', 'error'].includes(problem.name)) continue;
    const body = withoutQuotedCode(problem.text.split('\n').filter((text) => !JVM_FRAME.test(text)));
    const { message: told, detail, ...thrownAt } = readTestFailure(body, file);
    const [, path, row] = body.map((text) => /^\s*(\S+\.[a-z]+):(\d+)(?::|$)/.exec(text)).findLast(Boolean) ?? [];
    const where = thrownAt.line ? thrownAt : { ...sourceLocation(file, line), ...sourceLocation(path, row) };
    // The body may quote the test's whole source, so it serves as the message only where there is no other.
    const message = problem.attributes.message || told;
    log.add({ tool: 'junit', severity: 'error', ...where, rule, message, ...(detail && { detail }) });
  }
}

export const junit: OutputFormat = { id: 'junit', recognises: /^(?:.*\?>)?<testsuites?[\s>]/m, read };
