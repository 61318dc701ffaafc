/** Which of turngate's features each host supports. `status` and the table in docs/hosts.md both come from here. */
import type { Config } from '../config/config.ts';
import type { Host } from '../hosts/host.ts';
import type { EventKind } from '../protocol/event.ts';
import { jobsInUse } from './needed-events.ts';

interface Feature {
  label: string;
  /** True, false, or the limits within which the host does it. */
  by(host: Host): boolean | string;
  /** Whether a config asks for more than the host does. */
  missedBy?(config: Config, host: Host): boolean;
}

const fires = ({ abilities }: Host, kind: EventKind): boolean => abilities.events.includes(kind);
const informsAt = ({ abilities }: Host, kind: EventKind): boolean => abilities.contextAt.includes(kind);

function hasWarnings({ reply, prompt }: Config): boolean {
  const rules = [...reply.require, ...reply.forbidWrites, ...reply.remind];
  return prompt.secrets === 'warn' || rules.some(({ action }) => action !== 'repair');
}

export const features: Feature[] = [
  { label: 'Checks at the end of a turn', by: (host) => fires(host, 'stop') },
  {
    label: 'Any number of repairs',
    by: ({ abilities }) => abilities.maxRepairs === undefined || `at most ${abilities.maxRepairs}`,
    missedBy: ({ stop }, { abilities }) => stop.maxRepairs > (abilities.maxRepairs ?? stop.maxRepairs),
  },
  { label: 'Guard', by: (host) => fires(host, 'before-tool') },
  { label: 'Asking you about a call', by: ({ abilities }) => abilities.asks === true },
  { label: "Telling your edits from the agent's", by: ({ abilities }) => abilities.reportsCalls === true },
  {
    label: 'Context for a new chat',
    by: (host) => informsAt(host, 'session-start') || informsAt(host, 'prompt'),
    missedBy: ({ context }) => Boolean(context),
  },
  {
    label: 'Context after compaction',
    by: (host) => host.startsAfterCompaction || fires(host, 'compaction'),
    missedBy: ({ context }) => Boolean(context),
  },
  {
    label: 'Prompt rules',
    by: (host) => (host.abilities.mayLackPrompt ? 'not headless' : fires(host, 'prompt') && informsAt(host, 'prompt')),
  },
  { label: 'Edit rules', by: (host) => informsAt(host, 'after-tool'), missedBy: ({ edit }) => edit.length > 0 },
  { label: 'Reply rules', by: (host) => fires(host, 'stop') },
  { label: 'Denying and counting subagents', by: (host) => fires(host, 'before-tool') },
  {
    label: 'Context for subagents',
    by: (host) => informsAt(host, 'subagent-start'),
    missedBy: (config) => jobsInUse(config)['subagents.context'],
  },
  {
    label: 'Checks when a subagent stops',
    by: (host) => fires(host, 'subagent-stop'),
    missedBy: ({ subagents }) => subagents.verify,
  },
  {
    label: 'Thoughts in the audit log',
    by: (host) => fires(host, 'thought'),
    missedBy: (config) => jobsInUse(config)['audit.thoughts'],
  },
  {
    label: 'Notes for the person',
    by: ({ abilities }) => abilities.noteAt.includes('stop') || 'through the agent',
    missedBy: hasWarnings,
  },
];

export const inWords = (terms: boolean | string): string => (typeof terms === 'string' ? terms : terms ? 'yes' : 'no');

/** What the config asks for and the host does not do, or only within limits. */
export function undeliverable(host: Host, config: Config): string[] {
  return features.flatMap(({ label, by, missedBy }) => {
    const terms = by(host);
    return terms !== true && missedBy?.(config, host) ? [terms ? `${label} (${terms})` : label] : [];
  });
}
