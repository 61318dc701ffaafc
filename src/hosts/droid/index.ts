import type { Abilities, Event } from '../../protocol/event.ts';
import { claudeEventNames, claudeProtocol } from '../claude-code/protocol.ts';
import { kindsIn } from '../event-names.ts';
import { count, isRecord, text, texts } from '../fields.ts';
import type { Host, Payload, ToolReaders } from '../host.ts';
import * as readers from '../tool-readers.ts';
import { lastRecords } from '../transcript.ts';
import { droid } from './profile.ts';
import { settings } from './settings.ts';

const { 'subagent-start': _start, 'subagent-stop': _stop, ...eventNames } = claudeEventNames;

const tools: ToolReaders = {
  Execute: readers.renamed(readers.platformShell, { background: 'fireAndForget' }),
  Read: readers.read,
  Create: readers.write,
  Edit: readers.renamed(readers.edit, { replace_all: 'change_all' }),
  ApplyPatch: readers.patch,
  Grep: (input) =>
    readers.searchIn(
      { ...input, glob: input.glob_pattern, output_mode: input.output_mode === 'content' ? 'content' : undefined },
      'files_with_matches',
    ),
  Glob: (input) => readers.findFiles({ path: input.folder, pattern: texts(input.patterns)[0] }),
  LS: readers.renamed(readers.list, { path: 'directory_path' }),
  FetchUrl: readers.fetchUrl,
  Task: readers.subagent,
  ...readers.readOnlyTools('TodoWrite', 'AskUser', 'WebSearch', 'ToolSearch', 'TaskOutput', 'TaskStop', 'ExitSpecMode'),
};

/** It reports no end for a command that fails, and in `droid exec` it runs a call that a hook wants asked about. */
const abilities: Abilities = {
  events: kindsIn(eventNames),
  denyAt: ['prompt', 'before-tool'],
  contextAt: ['session-start', 'prompt', 'after-tool'],
  noteAt: ['session-start', 'prompt', 'before-tool', 'after-tool', 'stop'],
  maxFollowUp: 9800,
  maxContext: 9800,
  mayLackPrompt: true,
  subagentsLookLikeChats: true,
};

const protocol = claudeProtocol(tools, abilities, readers.separatedMcp('___'));

function lastReply(transcript: string | undefined): string | undefined {
  const message = lastRecords(transcript)
    .map((record) => record.message)
    .filter(isRecord)
    .find(({ role }) => role === 'assistant');
  return (
    message &&
    [message.content]
      .flat()
      .flatMap((part) => (isRecord(part) && text(part.text)) || [])
      .join('\n')
  );
}

function decode(payload: Payload, eventName?: string): Event {
  const event = { ...protocol.decode(payload, eventName), readOnly: payload.permission_mode === 'spec' || undefined };
  if (event.kind === 'session-end')
    return { ...event, durationMs: Math.round(count(payload.session_duration_ms) ?? 0) || undefined };
  return event.kind === 'stop' ? { ...event, findReply: () => lastReply(text(payload.transcript_path)) } : event;
}

export const host = {
  ...droid,
  ...protocol,
  abilities,
  eventNames,
  startsAfterCompaction: true,
  tools,
  watchedTools: ['Create', 'Edit', 'ApplyPatch', 'Task'],
  otherWritingTools: ['Execute', '.*___.*'],
  settings,
  decode,
} satisfies Host;
