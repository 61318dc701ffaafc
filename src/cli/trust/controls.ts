/** What trust, untrust, nap and wake share: making sure that a person is there, and writing an audit record. */
import { createInterface } from 'node:readline';
import type { AuditRecord, ControlEvent } from '../../audit/record.ts';
import { scrubRecord } from '../../audit/scrub.ts';
import { appendAudit, newDecisionId } from '../../audit/write.ts';
import { stateFolder } from '../../platform/folders.ts';
import { hasPerson, print } from '../../render/terminal.ts';
import { UsageError } from '../command.ts';
import type { CurrentProject } from '../current-project.ts';

/** No flag skips this: an agent could pass it too. */
export function requirePerson(command: string): void {
  if (hasPerson()) return;
  throw new UsageError(
    `${command} needs a person at a terminal, and its input or output is not one. Run \`turngate ${command}\` yourself, without a pipe. An agent must ask the person to.`,
  );
}

/** Anything but a yes, Ctrl-C and Ctrl-D included, is a no. */
export function confirm(question: string): Promise<boolean> {
  const prompt = createInterface({ input: process.stdin, output: process.stdout });
  return new Promise((resolve) => {
    const cancel = (): void => {
      print();
      resolve(false);
    };
    prompt.on('close', cancel);
    prompt.question(`${question} [y/N] `, (answer) => {
      prompt.off('close', cancel).close();
      resolve(/^y(es)?$/i.test(answer.trim()));
    });
  });
}

export const cannotStore = (what: string): UsageError =>
  new UsageError(
    `${what} could not be stored in ${stateFolder()}. Check that the folder is writable and the disk not full.`,
  );

export async function recordControl(
  event: ControlEvent,
  { root, config }: Pick<CurrentProject, 'root' | 'config'>,
  nap?: AuditRecord['nap'],
): Promise<void> {
  if (!config.audit.enabled) return;
  const [time, id] = [new Date().toISOString(), newDecisionId()];
  appendAudit(
    await scrubRecord({ v: 1, time, id, host: 'person', project: root, event, verdict: 'neutral', nap, ms: 0 }),
  );
}
