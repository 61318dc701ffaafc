import { type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';

const FINDING = /^(vet: )?(\S+\.go):(\d+)(?::(\d+))?: (.+)$/;

const read: LineReader = (log) => (text) => {
  if (/^# \[?[\w.-]+\/\S+$/.test(text)) return true;
  const [, typeError, file, line, column, headline] = FINDING.exec(text) ?? [];
  if (!headline) return false;
  // The compiler lists ten errors a package, and vet only the first that keeps it from compiling.
  if (typeError || headline === 'too many errors') log.incomplete = true;
  if (headline === 'too many errors') return true;
  if (headline.startsWith('syntax error')) log.stoppedEarly = true;
  const message = [headline, ...log.takeWhile((next) => next.startsWith('\t'))].join('\n');
  log.add({ tool: 'go', severity: 'error', ...sourceLocation(file, line, column), message });
  return true;
};

/** The compiler and go vet. */
export const go: OutputFormat = { id: 'go', recognises: /^(?:vet: )?\S+\.go:\d+(?::\d+)?: /m, read };
