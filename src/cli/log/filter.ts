/** Which records a command is about: the options that `log` and `stats` share. */

import { existsSync } from 'node:fs';
import { sep } from 'node:path';
import { readAudit } from '../../audit/read.ts';
import type { AuditRecord } from '../../audit/record.ts';
import { scrubText } from '../../audit/scrub.ts';
import { callers } from '../../hosts/index.ts';
import { inOtherWorktrees } from '../../platform/repository.ts';
import { suggest } from '../../platform/suggest.ts';
import { escapeControls, printError } from '../../render/terminal.ts';
import { type Invocation, type Option, UsageError } from '../command.ts';
import { currentProject } from '../current-project.ts';
import { parseTime } from './time.ts';
import { count } from './wording.ts';

export const filterOptions: Record<string, Option> = {
  host: { value: 'host', multiple: true, help: 'Only this host; may be repeated' },
  conversation: { value: 'id', help: 'Only the conversation whose id starts with this' },
  since: { value: 'time', help: 'From this time on: 30m, 2h, 7d, today, 14:30 or 2026-03-01' },
  until: { value: 'time', help: 'Before this time' },
  'all-projects': { help: 'Every project, not only this one' },
};

export interface RecordFilter {
  /** As the log holds it; absent for all projects. */
  project?: string;
  matches(record: AuditRecord): boolean;
  /** The matching records, newest first. Says on stderr if lines had to be skipped. */
  read(): Generator<AuditRecord>;
  /** What to tell a person for whom nothing was found. */
  whyEmpty: string;
}

export function choices(invocation: Invocation, option: string, known: string[]): string[] {
  const given = invocation.values(option).flatMap((value) => value.split(','));
  const wrong = given.find((value) => !known.includes(value));
  if (wrong !== undefined) throw new UsageError(`"${wrong}" is not a ${option}. ${suggest(wrong, known)}`);
  return given;
}

/** The conversations that have worked both here and in another worktree. A worktree inside this one may be gone by now. */
function conversationsInWorktrees(root: string, project: string): Set<string> {
  const others = inOtherWorktrees(root);
  const isOther = (path: string): boolean =>
    others.includes(path) || (path.startsWith(root + sep) && !existsSync(path));
  const there = new Set<string>();
  const marks = [
    ...others.map((other) => JSON.stringify(other)),
    `"project":${JSON.stringify(root + sep).slice(0, -1)}`,
  ];
  for (const record of readAudit({ containing: marks }))
    if (record.conversation && isOther(record.project)) there.add(record.conversation);
  const both = new Set<string>();
  for (const record of there.size > 0 ? readAudit({ containing: [JSON.stringify(project)] }) : [])
    if (record.project === project && record.conversation && there.has(record.conversation))
      both.add(record.conversation);
  return both;
}

export async function filterFrom(invocation: Invocation): Promise<RecordFilter> {
  const { root, config } = currentProject();
  const project = invocation.has('all-projects') ? undefined : await scrubText(root, 'project');
  const hostIds = choices(invocation, 'host', [...callers.map(({ id }) => id), 'person']);
  const conversation = invocation.value('conversation');
  const [since, until] = ['since', 'until'].map((option) => {
    const text = invocation.value(option);
    return text === undefined ? undefined : parseTime(option, text);
  });

  const elsewhere = project === undefined ? new Set<string>() : conversationsInWorktrees(root, project);

  const matches = (record: AuditRecord): boolean =>
    // A nap holds for every project, wherever it was started.
    (project === undefined ||
      record.project === project ||
      record.event === 'nap' ||
      record.event === 'wake' ||
      elsewhere.has(record.conversation ?? '')) &&
    (hostIds.length === 0 || hostIds.includes(record.host)) &&
    (conversation === undefined || record.conversation?.startsWith(conversation) === true) &&
    (since === undefined || Date.parse(record.time) >= since) &&
    (until === undefined || Date.parse(record.time) < until);

  function* read(): Generator<AuditRecord> {
    let unreadable = 0;
    const containing =
      project === undefined ? undefined : [project, 'person', ...elsewhere].map((text) => JSON.stringify(text));
    try {
      for (const record of readAudit({ containing, onUnreadable: () => unreadable++ }))
        if (matches(record)) yield record;
    } finally {
      if (unreadable > 0)
        printError(`turngate: skipped ${count(unreadable, 'line')} of the log: damaged, or in a newer format.`);
    }
  }

  const filtered = ['host', 'conversation', 'since', 'until', 'verdict'].some((option) => invocation.has(option));
  const place = project === undefined ? '' : ` for ${escapeControls(root)}`;
  const advice = config.audit.enabled
    ? 'If an agent has worked here, `turngate doctor` shows why no hook fired.'
    : 'The audit log is off: "audit.enabled" is false.';
  const whyEmpty = filtered ? `No record${place} matches.` : `Nothing is recorded${place}.\n${advice}`;
  return { project, matches, read, whyEmpty };
}
