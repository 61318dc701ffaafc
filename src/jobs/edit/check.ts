/** Runs the quick checks on edited files, and tells the agent only what it has not been told. */

import { bindFiles, takesFiles } from '../../exec/file-arguments.ts';
import { shortHash } from '../../platform/hash.ts';
import type { Origin } from '../../protocol/event.ts';
import type { JobContext } from '../../protocol/job.ts';
import { maskSecrets, secretValues } from '../../secrets/index.ts';
import { stores } from '../../state/layout.ts';
import { openStore } from '../../state/store.ts';
import type { EditCommand } from './edited-files.ts';
import { type Problem, problemsIn } from './problems.ts';
import { faultOf, type Runner } from './runner.ts';

interface CheckOutput {
  /** The agent, the command and the file: a subagent has not seen what its parent was told. */
  key: string;
  heading: string;
  problems: Problem[];
}

/** By `key`: the ids of the problems that the agent has seen and not yet fixed. One that is fixed and comes back is reported again. */
type Reported = Record<string, string[]>;

const reportChars = 3000;

/** Also brings `told` up to date. A problem that did not fit is not told, and comes with a later edit. */
function render(outputs: CheckOutput[], told: Reported): string | undefined {
  const lines: string[] = [];
  let room = reportChars;
  let unshown = 0;
  for (const { key, heading, problems } of outputs) {
    const earlier = [...(told[key] ?? [])];
    const standing: string[] = [];
    const shown: string[] = [];
    for (const { id, text } of problems) {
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
  commands: EditCommand[],
  { within }: Origin,
  context: JobContext,
  runner: Runner,
): Promise<{ text?: string; faults: string[] }> {
  const { root } = context;
  const known = secretValues(context.environment.variables);
  const outputs: CheckOutput[] = [];
  const faults: string[] = [];
  for (const { command, seconds, files, cwd } of commands) {
    const perFile = takesFiles(command);
    const wanted = files.filter((file) => !runner.skipped.has(file));
    // File by file even for {files}, so that a problem is known again whatever else the next edit touches.
    for (const file of perFile ? wanted : wanted.slice(0, 1)) {
      for (const bound of bindFiles(command, [file])) {
        const { status, output } = await runner.run(bound, seconds, cwd);
        const fault = faultOf(command, status);
        if (fault) faults.push(fault);
        if (status !== 'passed' && status !== 'failed') continue;
        const subject = perFile ? file : '';
        outputs.push({
          key: shortHash([within?.id, command, subject].join('\0')),
          heading: maskSecrets(
            `turngate ran \`${command.slice(0, 120)}\` after your edit of ${file}. The edit stands. Found:`,
            known,
          ),
          problems: problemsIn(maskSecrets(output, known), status === 'failed', root, subject),
        });
      }
    }
  }
  const memory = openStore(stores.editProblems, context);
  if (outputs.every(({ problems }) => problems.length === 0) && !memory.read()) return { faults };
  return memory.locked(() => {
    const told = memory.read() ?? {};
    const text = render(outputs, told);
    memory.write(told);
    return { text, faults };
  });
}
