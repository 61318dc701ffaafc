/** Splits a quick check's output into problems that can be recognised again after lines have moved. */
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { parseOutput } from '../../diagnostics/parse.ts';
import { trimLog } from '../../diagnostics/trim.ts';
import { shortHash } from '../../platform/hash.ts';
import { pathInside } from '../../platform/paths.ts';

export interface Problem {
  id: string;
  text: string;
}

const problemChars = 400;
const logChars = 20_000;

function linesOf(path: string): string[] {
  try {
    return readFileSync(path, 'utf8').split('\n');
  } catch {
    return [];
  }
}

function fromDiagnostics(diagnostics: Diagnostic[], root: string, edited: string): Problem[] {
  const source = linesOf(resolve(root, edited));
  return diagnostics.map(({ file, line, column, severity, rule, message }) => {
    const name = file && (pathInside(root, resolve(root, file)) ?? file);
    // The line's own text tells two problems of one kind apart, where its number would not survive an edit above.
    const code = name === edited && line ? source[line - 1]?.trim() : '';
    const place = [name, line, column].filter(Boolean).join(':');
    const text = `${place && `${place}: `}${severity}: ${message}${rule ? ` [${rule}]` : ''}`;
    return { id: shortHash([name, rule, message, code].join('\0')), text };
  });
}

/** Numbers are left out of a line's identity: they are positions, counts and times. */
const fromLines = (lines: string[]): Problem[] =>
  lines.filter((line) => line.trim()).map((text) => ({ id: shortHash(text.replace(/[\d.]+|\s+/g, '')), text }));

/** A check that passes can still have warnings; what else it prints is chatter. `output` is already masked. */
export function problemsIn(output: string, failed: boolean, root: string, edited: string): Problem[] {
  const { diagnostics, unexplained } = parseOutput(output);
  const problems = fromDiagnostics(diagnostics, root, edited);
  if (failed) {
    const log = (): string[] =>
      (trimLog(output, logChars).text.trim() || 'It failed, and printed nothing.').split('\n');
    problems.push(...fromLines(problems.length > 0 ? unexplained : log()));
  }
  return problems.map(({ id, text }) => ({
    id,
    text: text.length > problemChars ? `${text.slice(0, problemChars)}…` : text,
  }));
}
