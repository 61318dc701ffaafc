import { type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';

const FINDING = /^(\S.*?):(\d+):(\d+) - (error|warning|hint)(?: (\w+\([\w-]+\)|[a-z]\w*))?: (.*)$/;
const CODE = /^(?:\d+(?: |$)| +~*$|\.\.\.)/;

const read: LineReader = (log) => (text) => {
  const total = /^- (\d+) errors?$/.exec(text)?.[1];
  if (total) {
    log.total('astro', total);
    return true;
  }
  const [, file, line, column, level, rule, headline] = FINDING.exec(text) ?? [];
  if (headline === undefined) return false;
  const reasons = log.takeWhile((next) => /^ {2,}[^ ~]/.test(next));
  log.takeWhile((next) => next === '' || (CODE.test(next) && !/^\d\d:\d\d/.test(next)));
  if (level === 'hint') return true;
  log.add(
    {
      tool: 'astro',
      severity: level === 'error' ? 'error' : 'warning',
      ...sourceLocation(file, line, column),
      ...(rule && { rule }),
      message: [headline, ...reasons].join('\n'),
    },
    level === 'error' ? 'astro' : undefined,
  );
  return true;
};

export const astroCheck: OutputFormat = {
  id: 'astro-check',
  recognises: /Getting diagnostics for Astro files|^Result \(\d+ files?\):/m,
  read,
};
