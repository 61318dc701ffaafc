import type { Finding } from '../checks/report.ts';
import { clip, listed } from '../platform/wording.ts';

const maxLine = 400;
const maxDetailLines = 12;
const minFolded = 5;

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

/** One cause, such as a module that throws as it loads, fails every test that uses it in the same words. */
function foldSameCause(findings: Finding[]): Map<Finding, number> {
  const byMessage = new Map<string, Finding[]>();
  for (const finding of findings)
    if (finding.rule && !byMessage.get(finding.message)?.push(finding)) byMessage.set(finding.message, [finding]);
  // A linter repeats one rule at many places, and each of those needs its own fix. A test's rule is its name.
  const oneCause = new Set(
    [...byMessage.values()].filter(
      (group) => group.length >= minFolded && group.some(({ rule }) => rule !== group[0]?.rule),
    ),
  );
  const folded = new Map<Finding, number>();
  for (const finding of findings) {
    const group = (finding.rule && byMessage.get(finding.message)) || [];
    const isOneCause = oneCause.has(group);
    if (!isOneCause) folded.set(finding, 1);
    else if (finding === group[0]) {
      const others = `The same error in ${group.length - 1} more: ${listed(
        group.slice(1).map(({ rule = '' }) => clip(rule, 60)),
        3,
      )}`;
      const detail = [...(finding.detail?.split('\n').slice(0, maxDetailLines - 2) ?? []), others].join('\n');
      folded.set({ ...finding, detail }, group.length);
    }
  }
  return folded;
}

/** Findings grouped by file, each with its source line. When they do not all fit, errors and distinct messages go first. */
export function listFindings(all: Finding[], maxChars: number): { text: string; omitted: number } {
  const counts = foldSameCause(all);
  const findings = [...counts.keys()];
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
    return { text: clip(layOut([top.finding], false), maxChars), omitted: all.length - 1 };
  const shown = fitting.sort((a, b) => a.position - b.position).map(({ finding }) => finding);
  return {
    text: layOut(shown, true),
    omitted: shown.reduce((left, finding) => left - (counts.get(finding) ?? 1), all.length),
  };
}
