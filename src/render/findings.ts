import type { Finding } from '../checks/report.ts';
import { clip } from '../platform/wording.ts';

const maxLine = 400;
const maxDetailLines = 12;

function linesOf({ line, column, severity, rule, message, source, detail }: Finding, full: boolean): string[] {
  const place = line ? `${line}${column ? `:${column}` : ''} ` : '';
  const [first = '', ...rest] = message.split('\n');
  const more = full ? [...rest, ...(detail?.split('\n') ?? [])].slice(0, maxDetailLines) : [];
  return [
    `  ${place}${severity === 'warning' ? 'warning ' : ''}${rule ? `${rule}: ` : ''}${first}`,
    ...(full && source ? [`    | ${clip(source, 160)}`] : []),
    ...more.map((text) => `    ${text}`),
  ].map((text) => clip(text, maxLine));
}

function layOut(findings: Finding[], full: boolean): string {
  const byFile = new Map<string | undefined, string[]>();
  for (const finding of findings)
    byFile.set(finding.file, [...(byFile.get(finding.file) ?? []), ...linesOf(finding, full)]);
  return [...byFile].flatMap(([file, lines]) => (file ? [file, ...lines] : lines)).join('\n');
}

/** Findings grouped by file, each with its source line. When they do not all fit, errors and distinct messages go first. */
export function listFindings(findings: Finding[], maxChars: number): { text: string; omitted: number } {
  const seen = new Map<string, number>();
  const ranked = findings
    .map((finding, position) => {
      const kind = `${finding.rule} ${finding.message.replace(/\d+|(['"`]).*?\1/g, '')}`;
      seen.set(kind, (seen.get(kind) ?? 0) + 1);
      return {
        finding,
        position,
        rank: (finding.severity === 'warning' ? findings.length : 0) + (seen.get(kind) ?? 0),
      };
    })
    .sort((a, b) => a.rank - b.rank);

  const files = new Set<string | undefined>();
  let size = 0;
  const fitting = [];
  for (const entry of ranked) {
    const { file } = entry.finding;
    size += linesOf(entry.finding, true).join('\n').length + 1 + (files.has(file) ? 0 : (file?.length ?? 0) + 1);
    if (size > maxChars + 1) break;
    files.add(file);
    fitting.push(entry);
  }
  const [top] = ranked;
  if (top && fitting.length === 0)
    return { text: clip(layOut([top.finding], false), maxChars), omitted: findings.length - 1 };
  const shown = fitting.sort((a, b) => a.position - b.position).map(({ finding }) => finding);
  return { text: layOut(shown, true), omitted: findings.length - shown.length };
}
