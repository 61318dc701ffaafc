/** Runs the quick checks on edited files, and tells the agent only what it has not been told. */

import { bindFiles, takesFiles } from '../../exec/file-arguments.ts';
import { shortHash } from '../../platform/hash.ts';
import type { Origin } from '../../protocol/event.ts';
import type { JobContext } from '../../protocol/job.ts';
import { maskSecrets, secretValues } from '../../secrets/index.ts';
import { stores } from '../../state/layout.ts';
import { openStore } from '../../state/store.ts';
import type { Task } from './edited-files.ts';
import { type Finding, findingsIn } from './findings.ts';
import { type Runner, troubleWith } from './runner.ts';

interface Report {
  /** The agent, the command and the file: a subagent has not seen what its parent was told. */
  key: string;
  heading: string;
  findings: Finding[];
}

/** The ids of the findings that still stand and that the agent has seen, by report. */
type Told = Record<string, string[]>;

const reportChars = 3000;

/** Also brings `told` up to date. A finding that did not fit is not told, and comes with a later edit. */
function render(reports: Report[], told: Told): string | undefined {
  const lines: string[] = [];
  let room = reportChars;
  let unshown = 0;
  for (const { key, heading, findings } of reports) {
    const earlier = [...(told[key] ?? [])];
    const standing: string[] = [];
    const shown: string[] = [];
    for (const { id, text } of findings) {
      const index = earlier.indexOf(id);
      const cost = text.length + 1 + (shown.length === 0 ? heading.length + 60 : 0);
      if (index !== -1) standing.push(...earlier.splice(index, 1));
      else if (unshown > 0 || cost > room) unshown++;
      else {
        room -= cost;
        shown.push(text);
        standing.push(id);
      }
    }
    const old = standing.length - shown.length;
    if (shown.length > 0) lines.push(heading, ...shown);
    if (shown.length > 0 && old > 0) lines.push(`(Not repeated: ${old} reported earlier and still there.)`);
    if (standing.length > 0) told[key] = standing;
    else delete told[key];
  }
  if (unshown > 0) lines.push(`(${unshown} more did not fit. Run the command to see them.)`);
  return lines.join('\n') || undefined;
}

export async function check(
  tasks: Task[],
  { within }: Origin,
  context: JobContext,
  runner: Runner,
): Promise<{ text?: string; troubles: string[] }> {
  const { root } = context;
  const known = secretValues(process.env);
  const reports: Report[] = [];
  const troubles: string[] = [];
  for (const { command, seconds, files } of tasks) {
    const perFile = takesFiles(command);
    const wanted = files.filter((file) => !runner.skipped.has(file));
    // File by file even for {files}, so that a finding is known again whatever else the next edit touches.
    for (const file of perFile ? wanted : wanted.slice(0, 1)) {
      for (const bound of bindFiles(command, [file])) {
        const { ending, output } = await runner.run(bound, seconds);
        const trouble = troubleWith(command, ending);
        if (trouble) troubles.push(trouble);
        if (ending !== 'passed' && ending !== 'failed') continue;
        const subject = perFile ? file : '';
        reports.push({
          key: shortHash([within?.id, command, subject].join('\0')),
          heading: maskSecrets(
            `turngate ran \`${command.slice(0, 120)}\` after your edit of ${file}. The edit stands. Found:`,
            known,
          ),
          findings: findingsIn(maskSecrets(output, known), ending === 'failed', root, subject),
        });
      }
    }
  }
  const memory = openStore(stores.editProblems, context);
  if (reports.every(({ findings }) => findings.length === 0) && !memory.read()) return { troubles };
  return memory.locked(() => {
    const told = memory.read() ?? {};
    const text = render(reports, told);
    memory.write(told);
    return { text, troubles };
  });
}
