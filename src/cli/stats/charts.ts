import { colors, columns } from '../../render/terminal.ts';

const barWidth = 20;

function bar(value: number, most: number): string {
  const eighths = value > 0 ? Math.max(1, Math.round((value / most) * barWidth * 8)) : 0;
  return '█'.repeat(eighths >> 3) + (' ▏▎▍▌▋▊▉'[eighths & 7] ?? '').trim();
}

export function sparkline(values: number[], most: number): string {
  return values.map((value) => (value > 0 ? '▁▂▃▄▅▆▇█'[Math.ceil((value / most) * 8) - 1] : '·')).join('');
}

export interface Bar {
  label: string;
  value: number;
  /** The value in words. */
  shown: string;
  note?: string;
  color?: (text: string) => string;
}

export function barChart(bars: Bar[]): string {
  const most = Math.max(...bars.map(({ value }) => value));
  const width = Math.max(...bars.map(({ shown }) => shown.length));
  const rows = bars.map(({ label, value, shown, note, color = colors.cyan }) => [
    label,
    shown.padStart(width),
    color(bar(value, most)),
    note ? colors.dim(note) : '',
  ]);
  return columns(rows, '  ');
}

/** The first column stands left and the others, which hold figures, right. */
export function figureTable(heads: string[], rows: string[][]): string {
  const all = [heads, ...rows];
  const widths = heads.map((_, index) => Math.max(...all.map((row) => row[index]?.length ?? 0)));
  const aligned = all.map((row) => row.map((cell, index) => (index > 0 ? cell.padStart(widths[index] ?? 0) : cell)));
  return columns(
    aligned.map((row, index) => (index === 0 ? row.map(colors.dim) : row)),
    '  ',
  );
}
