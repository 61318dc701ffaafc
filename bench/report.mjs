// The results as Markdown that also reads well in a terminal.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import os from 'node:os';

function table([header, ...lines]) {
  const widths = header.map((_, column) => Math.max(...[header, ...lines].map((cells) => cells[column].length)));
  const line = (cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`;
  return [header, widths.map((width) => '-'.repeat(width)), ...lines].map(line).join('\n');
}

export function machine() {
  const git = execFileSync('git', ['--version'], { encoding: 'utf8' }).trim().replace(' version', '');
  const hardware = `${os.availableParallelism()} cores of ${os.cpus()[0].model.trim()}, ${Math.round(os.totalmem() / 2 ** 30)} GiB`;
  return `Measured on ${hardware}; ${os.type()} ${os.arch()}, Node ${process.versions.node}, ${git}.`;
}

export const section = (title, { lines, note }) => `### ${title}\n\n${table(lines)}\n\n${note}`;

export function summary(targets) {
  const lines = targets.map(({ goal, measured, verdict }) => [goal, measured, verdict]);
  return `### Targets\n\n${table([['Target', 'Measured', 'Holds'], ...lines])}`;
}

/** Replaces what stands under "## Results" in the manual's page. */
export function writeResults(text) {
  const page = new URL('../docs/performance.md', import.meta.url);
  const results = /(?<=^## Results\n).*?(?=^## )/ms;
  const before = readFileSync(page, 'utf8');
  if (!results.test(before)) throw new Error('docs/performance.md has no "## Results" section with another after it');
  writeFileSync(
    page,
    before.replace(results, () => `\n${text}\n\n`),
  );
}
