import {
  type LineReader,
  type OutputFormat,
  parseLocation,
  type SourceLocation,
  sourceLocation,
} from '../output-reader.ts';

const PLACE = /^(\S.*\.\w+):(\d+):(\d+)$/;
const HEADLINE = /^(Error|Warn): (.*)$/;
const MACHINE = /^\d{13} (ERROR|WARNING) "(.+?)" (\d+):(\d+) "(.*)"$/;
const SOURCE = / \((?:ts|js|svelte|css|scss|less)\)$/;
const TOTAL = /^(?:svelte-check found (\d+) errors? and|\d{13} COMPLETED \d+ FILES (\d+) ERRORS)/;

const read: LineReader = (log) => {
  const add = (level: string, where: SourceLocation, words: string): void => {
    const severity = /^error/i.test(level) ? 'error' : 'warning';
    const [link = '', rule] = /\shttps:\/\/svelte\.dev\/e\/(\w+)$/.exec(words) ?? [];
    const message = words.slice(0, words.length - link.length);
    log.add(
      { tool: 'svelte-check', severity, ...where, ...(rule && { rule }), message },
      severity === 'error' ? 'svelte-check' : undefined,
    );
  };

  return (text) => {
    const total = TOTAL.exec(text);
    if (total) {
      log.total('svelte-check', total[1] ?? total[2]);
      return true;
    }
    const [, level, file, line, column, quoted] = MACHINE.exec(text) ?? [];
    if (level && quoted !== undefined) {
      add(level, sourceLocation(file, line, column), quoted.replaceAll('\\n', '\n').replace(/\\(["\\])/g, '$1'));
      return true;
    }

    const [, kind, headline] = (PLACE.test(text) && HEADLINE.exec(log.peek())) || [];
    if (!kind || headline === undefined) return false;
    log.next();
    const rest = log.takeWhile(
      (next) => !/^={20,}$/.test(next) && !TOTAL.test(next) && !(PLACE.test(next) && HEADLINE.test(log.peek(1))),
    );
    // The quoted code follows the message without a mark. Only in a component does the message end with its source.
    const block = [headline, ...rest];
    const last = block.findIndex((next) => SOURCE.test(next));
    add(
      kind,
      parseLocation(text),
      block
        .slice(0, Math.max(last, 0) + 1)
        .join('\n')
        .replace(SOURCE, ''),
    );
    return true;
  };
};

export const svelteCheck: OutputFormat = {
  id: 'svelte-check',
  recognises: /^(?:Getting Svelte diagnostics|svelte-check found \d|\d{13} START ")/m,
  read,
};
