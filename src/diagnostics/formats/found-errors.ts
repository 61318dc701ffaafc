import type { LineReader, OutputFormat } from '../output-reader.ts';

/** tsc, Biome, ruff and mypy all end with "Found N errors", so they share one total. */
export const FOUND_ERRORS = 'found errors';

const read: LineReader = (log) => (line) => {
  const [, found, rest = ''] = /^Found (\d+) errors?((?:\.| in | \().*)$/.exec(line) ?? [];
  if (!found) return false;
  log.total(FOUND_ERRORS, /(\d+) remaining\)/.exec(rest.slice(0, 80))?.[1] ?? found);
  if (rest.includes('errors prevented further checking')) log.stoppedEarly = true;
  return true;
};

export const foundErrors: OutputFormat = { id: 'found-errors', recognises: /^Found \d+ errors?(?:\.| in | \()/m, read };
