import { type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';

const ISSUE = /^(\S+\.go|go\.mod):(\d+)(?::(\d+))?: (.*) \(([a-z][a-z\d_]+)\)$/;
/** A package that does not compile is one issue, whose text is the compiler's output. */
const BUILD_ERRORS = /^\S+\.go:\d+(?::\d+)?: : # /;
/** Unless told otherwise, it shows this many issues with one text, and of one linter, and says nothing of the rest. */
const LIMITS = { text: 3, linter: 50 };

const read: LineReader = (log) => {
  const seen = { text: new Map<string, number>(), linter: new Map<string, number>() };
  const most = { text: 0, linter: 0 };
  return (text) => {
    if (/^\d+ issues[:.]$/.test(text)) {
      log.takeWhile((line) => /^\* \w+: \d+$/.test(line));
      return true;
    }
    if (BUILD_ERRORS.test(text)) {
      log.stoppedEarly = true;
      return true;
    }
    const [, file, line, column, message = '', rule] = ISSUE.exec(text) ?? [];
    if (!rule) return false;
    if (!ISSUE.test(log.peek())) log.takeQuotedCode();
    // No linter runs on a package that does not compile.
    if (rule === 'typecheck') log.stoppedEarly = true;
    log.add({ tool: 'golangci-lint', severity: 'error', ...sourceLocation(file, line, column), rule, message });
    for (const [kind, key] of [
      ['text', message],
      ['linter', rule],
    ] as const) {
      const count = (seen[kind].get(key) ?? 0) + 1;
      seen[kind].set(key, count);
      most[kind] = Math.max(most[kind], count);
    }
    log.atSilentLimit = most.text === LIMITS.text || most.linter === LIMITS.linter;
    return true;
  };
};

export const golangciLint: OutputFormat = {
  id: 'golangci-lint',
  recognises: /^\d+ issues:\n\* \w|^\S+\.go:\d+:\d+: .* \([a-z\d_]+\)\n.*\n\s*\^$/m,
  read,
};
