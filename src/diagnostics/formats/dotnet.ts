import { type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';

const FINDING =
  /^\s*(?:\d+>)?(\S.*?)(?:\((\d+),(\d+)(?:,\d+,\d+)?\))? ?: (error|warning) ((?!TS\d)[A-Z]+\d*|[a-z]\w+\d+): (.*?)(?: \[[^\]]+\.(?:\w+proj|slnx?)(?:::[^\]]+)?\])?$/;
const SUMMARY = /^(?:Build FAILED\.| +\d+ (?:Warning|Error)\(s\))$/;

const read: LineReader = (log) => {
  // MSBuild repeats each diagnostic in its summary, and once for each target framework.
  const seen = new Set<string>();
  return (text) => {
    if (text.startsWith('Time Elapsed ')) seen.clear();
    if (SUMMARY.test(text)) return true;
    const [, origin = '', line, column, level, rule = '', message] = FINDING.exec(text) ?? [];
    if (message === undefined) return false;
    const key = [origin, line, column, rule, message].join('\0');
    if (seen.has(key)) return true;
    const isFormat = /^(?:WHITESPACE|ENDOFLINE|FINALNEWLINE|CHARSET|IMPORTS)$/.test(rule);
    if (!isFormat) seen.add(key);
    // The compiler ends in the first phase that fails, and the projects that need this one are not built.
    if (level === 'error' && !isFormat) log.stoppedEarly = true;
    log.add({
      tool: isFormat ? 'dotnet format' : 'dotnet build',
      severity: level === 'error' ? 'error' : 'warning',
      // The origin may be a program, such as CSC.
      ...sourceLocation(origin.includes('.') ? origin : undefined, line, column),
      rule,
      message,
    });
    return true;
  };
};

/** `dotnet build` and `dotnet format`. */
export const dotnet: OutputFormat = {
  id: 'dotnet',
  recognises: /: (?:error|warning) \w+: .*\.(?:\w+proj|slnx?)(?:::[^\]\n]+)?\]$|^Build FAILED\.$/m,
  read,
};
