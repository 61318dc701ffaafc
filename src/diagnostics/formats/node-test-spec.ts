import { indentOf, type LineReader, type OutputFormat, parseLocation, type SourceLocation } from '../output-reader.ts';
import { readTestFailure } from '../test-failure.ts';

const FAILED = /^ *✖ (.+) \(\d[\d.]*ms\)( # .*)?$/;

const read: LineReader = (log) => {
  const parents = new Set<string>();
  let listing = false;
  let declared: SourceLocation | undefined;

  return (text) => {
    if (/^ *▶ /.test(text)) parents.add(text.replace('▶ ', ''));
    const total = /^ℹ (?:fail|cancelled) (\d+)$/.exec(text)?.[1];
    if (total) {
      log.total('spec', total);
      log.total('spec list', 0);
      return true;
    }
    if (text === '✖ failing tests:') {
      listing = true;
      return true;
    }
    if (listing && text.startsWith('test at ')) {
      declared = parseLocation(text.slice('test at '.length));
      return true;
    }

    const [, name, directive] = FAILED.exec(text) ?? (declared && /^✖ (.+)$/.exec(text)) ?? [];
    if (!name) return false;
    const depth = indentOf(text);
    const block = log.takeWhile((line) => line === '' || (indentOf(line) > depth && !/^ *[✖✔▶] /.test(line)));
    const where = declared;
    declared = undefined;
    if (directive) return true;
    if (!where) {
      listing = false;
      log.count('spec');
      if (!parents.has(' '.repeat(depth) + name)) log.total('spec list', 1);
      return true;
    }
    const rule = where.file && name.endsWith(where.file) ? undefined : name;
    const failure = readTestFailure(block, where.file);
    log.add({ tool: 'node:test', severity: 'error', ...where, ...(rule && { rule }), ...failure }, 'spec list');
    return true;
  };
};

/** Failures are read from the closing list, the only part that has their errors in every version of Node. */
export const nodeTestSpec: OutputFormat = {
  id: 'node-test',
  recognises: /^ℹ (?:tests|fail) \d+$|^ *✖ .+ \(\d[\d.]*ms\)/m,
  read,
};
