import { expect, test } from 'vitest';
import { MalformedPayload } from '../../src/hosts/host.ts';
import { hostNamed } from '../../src/hosts/index.ts';
import { readPatch } from '../../src/hosts/patch.ts';
import { payloadsFor, tool } from '../support/payloads.js';
import { scratch } from '../support/scratch.js';

function call(id, tool_name, tool_input, more) {
  const host = hostNamed(id);
  return host.decode({ tool_name, tool_input, ...more }, host.eventNames['before-tool']).tool;
}

test.each([
  ['claude-code', 'mcp__my_db__run__query', {}, { kind: 'mcp', server: 'my_db', tool: 'run__query' }],
  [
    'claude-code',
    'NotebookEdit',
    { notebook_path: 'a.ipynb', new_source: 'x' },
    { kind: 'edit', path: 'a.ipynb', replacements: undefined },
  ],
  [
    'claude-code',
    'MultiEdit',
    { file_path: 'a', edits: [{ old_string: 'x', new_string: '', replace_all: true }] },
    { replacements: [{ before: 'x', after: '', all: true }] },
  ],
  ['claude-code', 'PowerShell', { command: 'dir' }, { kind: 'shell', dialect: 'powershell' }],
  ['claude-code', 'Monitor', { command: 'tail -f log' }, { kind: 'shell', command: 'tail -f log' }],
  ['claude-code', 'constructor', {}, { kind: 'other' }],
  ['gemini-cli', 'read_many_files', { include: ['.env', 'src/**'] }, { kind: 'read', paths: ['.env', 'src/**'] }],
  [
    'gemini-cli',
    'web_fetch',
    { prompt: 'Compare https://a.example/x, and (http://b.example).' },
    { urls: ['https://a.example/x', 'http://b.example'] },
  ],
  ['copilot-cli', 'bash', '{"command":"ls"}', { kind: 'shell', command: 'ls' }],
  ['copilot-cli', 'str_replace_editor', { command: 'view', path: '.env' }, { kind: 'read', paths: ['.env'] }],
  ['copilot-cli', 'github-mcp-server-get_me', {}, { kind: 'mcp', server: 'github-mcp-server', tool: 'get_me' }],
  [
    'cursor',
    'ApplyPatch',
    '*** Begin Patch\n*** Delete File: a\n*** End Patch',
    { files: [{ path: 'a', action: 'delete' }] },
  ],
])('%s: %s', (id, name, input, expected) => {
  expect(call(id, name, input)).toMatchObject(expected);
});

test.each([
  ['claude-code', 'Bash', { command: ['ls'] }],
  ['claude-code', undefined, {}],
  ['codex', 'apply_patch', {}],
  ['gemini-cli', 'write_file', { content: 'x' }],
  ['copilot-cli', 'view', null],
  ['cursor', 'Delete', { file_path: '' }],
])('%s: a %s call that lacks its subject is malformed', (id, name, input) => {
  expect(() => call(id, name, input)).toThrow(MalformedPayload);
});

test('a patch yields every path, and none from its content', () => {
  const patch = [
    '*** Begin Patch',
    '*** Add File: new file.txt',
    '+*** Delete File: quoted',
    '  *** Update File: a.txt  ',
    '*** Move to: b.txt',
    '@@ first',
    ' *** Delete File: context',
    '-x',
    '+y',
    '@@',
    '+z',
    '*** End of File',
    '*** Delete File: gone.txt',
    '*** End Patch',
  ];
  expect(readPatch(patch.join('\r\n'))).toEqual([
    { path: 'new file.txt', action: 'add', content: '*** Delete File: quoted\n' },
    {
      path: 'a.txt',
      action: 'update',
      movedTo: 'b.txt',
      replacements: [
        { before: '*** Delete File: context\nx\n', after: '*** Delete File: context\ny\n' },
        { before: '', after: 'z\n' },
      ],
    },
    { path: 'gone.txt', action: 'delete' },
  ]);
});

test("Gemini CLI's prompt loses the start context that it carries headless", () => {
  const prompt = '<hook_context>Ticket ABC-1</hook_context>\n\nFix it.';
  expect(hostNamed('gemini-cli').decode({ prompt }, 'BeforeAgent').text).toBe('Fix it.');
});

function replyWith(id, event, payload, records) {
  const project = scratch({
    git: false,
    files: { 'log.jsonl': `cut off"}\n${records.map((each) => JSON.stringify(each)).join('\n')}\n{"half` },
  });
  return hostNamed(id)
    .decode({ ...payload, transcript_path: project.path('log.jsonl') }, event)
    .findReply();
}

test("Gemini CLI's reply is the last of those that it joins, where the transcript shows which", () => {
  const joined = { prompt_response: 'Next: old\nAll done.' };
  expect(replyWith('gemini-cli', 'AfterAgent', joined, [{ type: 'gemini', content: 'All done.' }, { $set: {} }])).toBe(
    'All done.',
  );
  expect(replyWith('gemini-cli', 'AfterAgent', joined, [{ type: 'gemini', content: 'Next: old' }])).toBe(
    joined.prompt_response,
  );
});

test("Copilot CLI's reply is found only once the turn's last message is written", () => {
  const said = (content, data, more) => ({
    type: 'assistant.message',
    data: { content, toolRequests: [], ...data },
    ...more,
  });
  const reply = (...records) => replyWith('copilot-cli', 'agentStop', {}, records);
  expect(reply(said('Done.'), said("A subagent's.", {}, { agentId: 'a' }), { type: 'hook.start' })).toBe('Done.');
  expect(reply(said('Earlier.'), { type: 'user.message', data: {} })).toBeUndefined();
  expect(reply(said('Let me look.', { toolRequests: [{}] }))).toBeUndefined();
});

test.each([
  ['cursor', { permission: 'deny', user_message: 'No.', agent_message: 'No.' }, { followup_message: 'Again.' }],
  ...['claude-code', 'codex'].map((id) => [
    id,
    {
      hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: 'No.' },
    },
    { decision: 'block', reason: 'Again.' },
  ]),
  ['gemini-cli', { decision: 'deny', reason: 'No.' }, { decision: 'block', reason: 'Again.' }],
  [
    'copilot-cli',
    { permissionDecision: 'deny', permissionDecisionReason: 'No.' },
    { decision: 'block', reason: 'Again.' },
  ],
])('%s gets exactly the keys of its contract', (id, denial, followUp) => {
  const host = hostNamed(id);
  const build = payloadsFor(id, { root: '/app' });
  const answer = ({ payload, event }) => {
    const outcome = { deny: 'No.', followUp: 'Again.', context: 'Know this.' };
    return JSON.parse(host.encode(outcome, { payload, event: host.decode(payload, event), failClosed: false }).stdout);
  };
  expect(answer(build.before(tool.shell('ls')))).toEqual(denial);
  expect(answer(build.stop())).toEqual(followUp);
});
