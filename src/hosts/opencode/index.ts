import { kindsIn } from '../event-names.ts';
import type { Host, ToolReaders } from '../host.ts';
import { moduleEventNames, moduleProtocol } from '../installers/module-hooks/protocol.ts';
import { moduleSettings } from '../installers/module-hooks/settings.ts';
import * as readers from '../tool-readers.ts';
import { opencode } from './profile.ts';

/** Of both versions. The calls that version 2's `execute` makes from its code each come as a call of their own. */
const tools: ToolReaders = {
  bash: readers.platformShell,
  shell: readers.platformShell,
  read: readers.read,
  write: readers.write,
  edit: readers.edit,
  multiedit: readers.edit,
  apply_patch: readers.patch,
  patch: readers.patch,
  grep: (input) => readers.searchIn(input, 'content'),
  glob: readers.findFiles,
  list: readers.list,
  webfetch: readers.fetchUrl,
  task: readers.subagent,
  subagent: readers.subagent,
  ...readers.readOnlyTools('todowrite', 'todoread', 'question', 'websearch', 'codesearch', 'skill', 'lsp', 'invalid'),
  ...readers.readOnlyTools('plan_enter', 'plan_exit'),
};

const eventNames = moduleEventNames(
  'compaction',
  'prompt',
  'before-tool',
  'after-tool',
  'subagent-start',
  'subagent-stop',
  'stop',
);

export const host = {
  ...opencode,
  ...moduleProtocol({
    eventNames,
    tools,
    // `<server>_<tool>`, where either may have underscores of its own.
    mcp: readers.separatedMcp('_'),
    abilities: {
      events: kindsIn(eventNames),
      denyAt: ['prompt', 'before-tool'],
      contextAt: ['prompt', 'after-tool', 'subagent-start'],
      noteAt: ['prompt', 'before-tool', 'after-tool', 'subagent-stop', 'stop'],
      maxFollowUp: 11_900,
      maxContext: 60_000,
      reportsCalls: true,
    },
    // A plugin of version 2 has no way to the person's screen.
    abilitiesAt: (payload) => (payload.version === 2 ? { noteAt: [] } : {}),
  }),
  watchedTools: ['write', 'edit', 'multiedit', 'apply_patch', 'patch', 'task', 'subagent'],
  otherWritingTools: ['bash', 'shell'],
  settings: moduleSettings(opencode.files),
} satisfies Host;
