import { isGreen } from '../../checks/report.ts';
import { listed } from '../../platform/wording.ts';
import { summaryLine } from '../../render/summary.ts';
import { escapeControls, print } from '../../render/terminal.ts';
import { runForPerson } from '../check/run.ts';
import { validProject } from '../current-project.ts';

/** Runs the new checks once and shows their times. The stored results tell the first turn what was red before it. */
export async function runOnce(): Promise<void> {
  const started = Date.now();
  const { reports } = await runForPerson(validProject(), { names: [], fresh: true, live: true });
  print(`\n${summaryLine(reports, Date.now() - started)}`);
  const red = reports.filter((report) => !isGreen(report) && report.status !== 'skipped').map(({ label }) => label);
  const advice = 'The agent gets only new failures; `turngate check` shows these.';
  print(red.length > 0 ? escapeControls(`Already red: ${listed(red, 10)}. ${advice}\n`) : '');
}
