import { join } from 'node:path';
import { homeFolder } from '../../platform/folders.ts';
import { kindsIn } from '../event-names.ts';
import { text } from '../fields.ts';
import type { Host, ToolReader, ToolReaders } from '../host.ts';
import { moduleEventNames, moduleProtocol } from '../installers/module-hooks/protocol.ts';
import { moduleSettings } from '../installers/module-hooks/settings.ts';
import * as readers from '../tool-readers.ts';
import { pi } from './profile.ts';

/** Pi drops a leading `@`, and takes `~` and `file://` as a shell and a browser would. The hook sees the path before that. */
function asPiReadsIt(path: string): string {
  const bare = path.replace(/^@/, '');
  if (/^~($|[\\/])/.test(bare)) return join(homeFolder(), bare.slice(1));
  const url = /^file:\/\/(?:localhost)?(\/.*)$/s.exec(bare)?.[1];
  return (
    url?.replace(/(%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll('%', ''), 'hex').toString()) ?? bare
  );
}

const withPath =
  (reader: ToolReader): ToolReader =>
  (input) => {
    const path = text(input.path);
    return reader({ ...input, path: path && asPiReadsIt(path) });
  };

const tools: ToolReaders = {
  bash: readers.bash,
  powershell: readers.powershell,
  read: withPath(readers.read),
  write: withPath(readers.write),
  edit: withPath(readers.edit),
  grep: withPath((input) => readers.searchIn(input, 'content')),
  find: withPath(readers.findFiles),
  ls: withPath(readers.list),
};

const eventNames = moduleEventNames('compaction', 'prompt', 'before-tool', 'after-tool', 'stop', 'session-end');

export const host = {
  ...pi,
  ...moduleProtocol({
    eventNames,
    tools,
    mcp: readers.underscoredMcp,
    abilities: {
      events: kindsIn(eventNames),
      denyAt: ['prompt', 'before-tool'],
      contextAt: ['prompt', 'after-tool'],
      noteAt: ['prompt', 'before-tool', 'after-tool', 'stop'],
      maxFollowUp: 11_900,
      maxContext: 60_000,
      reportsCalls: true,
      asks: true,
    },
  }),
  watchedTools: ['write', 'edit'],
  otherWritingTools: ['bash', 'powershell'],
  settings: moduleSettings(pi.files),
} satisfies Host;
