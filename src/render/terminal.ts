import { createColors } from 'picocolors';
import stringWidth from 'string-width';

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;

/** Whether stdout is a terminal that can redraw lines. */
export const isLive = Boolean(process.stdout.isTTY) && TERM !== 'dumb';
export const colors = createColors(!NO_COLOR && (isLive || Boolean(Number(FORCE_COLOR))));

/** Whether a person is there to answer questions. */
export const hasPerson = (): boolean => Boolean(process.stdin.isTTY && process.stdout.isTTY);

export function print(text = ''): void {
  process.stdout.write(`${text}\n`);
}

export function printError(text: string): void {
  process.stderr.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Text from a file, a tool or the log, made safe to show: control characters, line breaks aside, become visible. */
export function escapeControls(text: string): string {
  return text.replace(
    /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  const minutes = Math.floor(ms / 60_000);
  return minutes < 60
    ? `${minutes} min ${Math.floor(ms / 1000) % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Lines whose cells stand in columns. */
export function columns(rows: readonly (readonly string[])[], indent = ''): string {
  const widths: number[] = [];
  for (const row of rows)
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, stringWidth(cell));
  return rows
    .map((row) =>
      (
        indent + row.map((cell, index) => cell + ' '.repeat((widths[index] ?? 0) - stringWidth(cell))).join('  ')
      ).trimEnd(),
    )
    .join('\n');
}
