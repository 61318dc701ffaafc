import type { Diagnostic } from '../diagnostic.ts';
import { type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';

const FINDING =
  /^(\S.*?\.(?:[ch](?:c|h|pp|xx|\+\+)?|mm?|cu|inl|ipp|tcc)):(\d+):(\d+): (fatal error|error|warning|note): (.*)$/;
const CONTEXT =
  /^(?:In file included from | +from \S+:\d+[,:]$|\S+: (?:In |At (?:top level|global scope))|\S+:\d+:\d+: {2,}(?:required|in) )/;
const CLOSING =
  /^(?:cc1\w*: (?:all|some) warnings being treated as errors|\S*\bld(?:\.\w+)?: .*: in function |(?:collect2|clang\S*): error: (?:ld returned|linker command failed))/;
const UNDEFINED = /^(?:\S*\bld(?:\.\w+)?: )?([^\s:]+):\S+ ((?:undefined reference to|multiple definition of) [^;]+)/;

const read: LineReader = (log) => {
  let found: Diagnostic[] = [];
  return (text) => {
    if (/^compilation terminated|^fatal error: too many errors emitted/.test(text)) {
      if (/max-errors|error-limit/.test(text)) log.incomplete = true;
      else log.stoppedEarly = true;
      return true;
    }
    // Only clang ends a file with its counts.
    if (/^(?:\d+ warnings? and )?\d+ (?:error|warning)s? generated\.$/.test(text)) {
      for (const diagnostic of found) diagnostic.tool = 'clang';
      found = [];
      return true;
    }
    const [, object, reference] = UNDEFINED.exec(text) ?? [];
    if (reference) {
      log.add({ tool: 'gcc', severity: 'error', file: object, rule: 'link', message: reference });
      return true;
    }

    const [, file, line, column, level, words] = FINDING.exec(text) ?? [];
    if (words === undefined) return CONTEXT.test(text) || CLOSING.test(text);
    if (log.takeWhile((next) => /^ +(?:\d+ |\+\+\+ )?\|/.test(next)).length === 0) log.takeQuotedCode();
    if (level === 'note') return true;
    if (level === 'fatal error') log.stoppedEarly = true;
    const [flag = '', rule] = / \[-W(?:error[=,](?:-W)?)?([\w+=-]+)\]$/.exec(words) ?? [];
    // The suggestion depends on whatever other names the file has.
    const message = words.slice(0, words.length - flag.length).replace(/; did you mean .*\?$/, '');
    const severity = level === 'warning' ? 'warning' : 'error';
    found.push(
      log.add({ tool: 'gcc', severity, ...sourceLocation(file, line, column), ...(rule && { rule }), message }),
    );
    return true;
  };
};

/** gcc, clang and their linker. */
export const gcc: OutputFormat = {
  id: 'gcc',
  recognises:
    /:\d+:\d+: (?:fatal error|error|warning): .*\n +\d+ \||^\d+ (?:error|warning)s?\b.* generated\.$|: undefined reference to /m,
  read,
};
