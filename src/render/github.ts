/** Annotations and the job summary for GitHub Actions. */
import { appendFileSync } from 'node:fs';
import { posix } from 'node:path';
import { isGreen, type Report } from '../checks/report.ts';
import { describeWhy } from './reasons.ts';
import { failureText, statusWords, timeOf } from './summary.ts';
import { printError } from './terminal.ts';

/** GitHub shows 50 annotations for a job, and takes a summary of 1 MB. */
const maxAnnotations = 50;
const summaryChars = 150_000;

const escapeData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => escapeData(text).replace(/[:,]/g, encodeURIComponent);
const escapeMarkup = (text: string): string =>
  text.replace(/[&<>|`*_[\]\\~$#\r\n]/g, (char) => `&#${char.charCodeAt(0)};`);

function annotation(level: string, properties: Record<string, string | number | undefined>, message: string): string {
  const pairs = Object.entries(properties).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${escapeProperty(String(value))}`,
  );
  return `::${level} ${pairs.join(',')}::${escapeData(message)}`;
}

/** `prefix` is the project's folder in the repository, from whose top GitHub reads paths. */
export function annotate(reports: Report[], prefix: string): string[] {
  return reports
    .filter((report) => !isGreen(report))
    .flatMap((report) => {
      const { label, status, findings } = report;
      if (findings.length === 0)
        return [
          annotation(
            status === 'old' ? 'warning' : 'error',
            { title: `${label} ${statusWords[status]}` },
            failureText(report, 2000) || describeWhy(report),
          ),
        ];
      return findings
        .slice(0, maxAnnotations)
        .map(({ severity, file, line, column, rule, message }) =>
          annotation(
            severity,
            { file: file && posix.join(prefix, file), line, col: column, title: rule ? `${label}: ${rule}` : label },
            message,
          ),
        );
    });
}

export function writeJobSummary(reports: Report[]): void {
  const file = process.env.GITHUB_STEP_SUMMARY;
  if (!file) return;
  const rows = reports.map(
    (report) => `| ${[report.label, statusWords[report.status], timeOf(report)].map(escapeMarkup).join(' | ')} |`,
  );
  const failed = reports.filter((report) => !isGreen(report) && report.status !== 'skipped');
  const details = failed.map((report) => {
    const text = failureText(report, Math.min(8000, summaryChars / failed.length)).replace(
      /[&<>]/g,
      (char) => `&#${char.charCodeAt(0)};`,
    );
    return `### ${escapeMarkup(report.label)}\n\n<pre>${text}</pre>\n`;
  });
  try {
    appendFileSync(
      file,
      ['## turngate\n', '| Check | Result | Time |', '|---|---|---|', ...rows, '', ...details, ''].join('\n'),
    );
  } catch (error) {
    printError(`warning: the job summary could not be written: ${(error as Error).message}`);
  }
}
