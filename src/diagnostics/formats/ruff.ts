import { type LineReader, type OutputFormat, parseLocation, sourceLocation } from '../output-reader.ts';
import { detailOf } from '../test-failure.ts';
import { FOUND_ERRORS } from './found-errors.ts';

const HEADLINE = /^(?:([A-Z]+\d+):?|([a-z]+(?:-[a-z]+)*):) (?:\[\*\] )?(.+)$/;
const ARROW = /^ *--> (.+\.(?:pyi?|ipynb|toml|md)(?::cell \d+)?(?::\d+:\d+)?)$/;
const CONCISE = /^(\S.*?\.(?:pyi?|ipynb))(?::cell \d+)?:(\d+):(\d+): (.+)$/;
const FRAME = /^(?:[ \d]*[|+-](?: |$)|\d+$| *(?:::: |-->)|-{20}|help: |note: |info: | *= help: |\.\.\.$| *::: cell)/;
const NOT_FORMATTED = {
  tool: 'ruff',
  severity: 'error',
  rule: 'format',
  message: 'The file is not formatted.',
} as const;

const read: LineReader = (log) => (text) => {
  const total = /^(\d+) files? would be reformatted/.exec(text);
  if (total) {
    log.total('ruff format', total[1]);
    return true;
  }
  if (text.startsWith('Would reformat: ')) {
    log.add({ ...NOT_FORMATTED, file: text.slice('Would reformat: '.length) }, 'ruff format');
    return true;
  }

  const [, file, line, column, words] = CONCISE.exec(text) ?? [];
  const arrow = words ? undefined : ARROW.exec(log.peek())?.[1];
  if (!words && !arrow) return false;
  const [, code, name, message] = HEADLINE.exec(words ?? text) ?? [];
  if (!message || name === 'error' || name === 'warning') return false;

  const where = arrow ? parseLocation(arrow.replace(/:cell \d+/, '')) : sourceLocation(file, line, column);
  const frame = log.takeWhile((next) => FRAME.test(next));
  if (name === 'unformatted') log.add({ ...NOT_FORMATTED, file: where.file }, 'ruff format');
  else {
    const help = detailOf(frame.filter((next) => /^ *(?:= )?help: /.test(next)));
    log.add({ tool: 'ruff', severity: 'error', ...where, rule: code ?? name, message, ...help });
    log.countIfTotalled(FOUND_ERRORS);
  }
  return true;
};

export const ruff: OutputFormat = {
  id: 'ruff',
  recognises:
    /^ *--> .+\.(?:pyi?|ipynb|toml|md)\b|\.(?:pyi?|ipynb)(?::cell \d+)?:\d+:\d+: (?!error:|note:)|^Would reformat: |^\d+ files? would be reformatted(?!.*left unchanged|.*\.$)/m,
  read,
};
