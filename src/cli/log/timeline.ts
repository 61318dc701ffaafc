import type { AuditRecord } from '../../audit/record.ts';
import { colors, isLive, print } from '../../render/terminal.ts';
import { acted } from './outcome.ts';
import { clockOf, dayOf } from './time.ts';
import { inBrief, inColorOf, singleLine } from './wording.ts';

const isToolEvent = ({ event }: AuditRecord): boolean => ['before-tool', 'after-tool', 'file-edited'].includes(event);

/** Tool calls that passed and changed nothing are most of the log, and would drown the rest. */
export const isNotable = (record: AuditRecord): boolean =>
  acted(record) || (isToolEvent(record) ? record.files !== undefined : record.event !== 'thought');

/** Makes one entry of two plain edits in a row, under the later one's id. */
export function joinEdits(earlier: AuditRecord, later: AuditRecord): AuditRecord | undefined {
  const isPlainEdit = (record: AuditRecord): boolean => isToolEvent(record) && !acted(record) && !record.omitted;
  const together = earlier.conversation === later.conversation && earlier.project === later.project;
  if (!together || !earlier.files || !later.files || !isPlainEdit(earlier) || !isPlainEdit(later)) return undefined;
  return { ...later, files: [...new Set([...earlier.files, ...later.files])] };
}

function fitted(text: string, room: number): string {
  return isLive && room >= 20 && text.length > room ? `${[...text].slice(0, room - 1).join('')}…` : text;
}

/** Gives a function that prints the next entry, under a new heading when the day or the conversation changes. */
export function timeline(withProject: boolean): (record: AuditRecord) => void {
  let lastHeading: string | undefined;
  return (record) => {
    const { host, conversation, project, verdict } = record;
    const time = new Date(record.time);
    const heading = [dayOf(time), host, conversation, withProject && project].filter(Boolean).join('  ');
    if (heading !== lastHeading) print(`${lastHeading === undefined ? '' : '\n'}${colors.bold(singleLine(heading))}`);
    lastHeading = heading;
    const lead = `  ${clockOf(time)}  ${singleLine(record.id)}  `;
    const word = (verdict === 'neutral' ? '' : singleLine(verdict)).padEnd(8);
    const text = fitted(inBrief(record), process.stdout.columns - lead.length - word.length);
    print(colors.dim(lead) + inColorOf(verdict, word) + text);
  };
}
