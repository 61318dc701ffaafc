// Payloads as each host sends them, and answers as each host reads them.
//
//   const agent = agentIn(project, 'codex');
//   agent.send(agent.prompt('Fix it.'));                      // {}
//   agent.send(agent.before(tool.shell('git reset --hard'))); // { deny: '…' }
//   agent.send(agent.stop({ loopCount: 1, reply: 'Done.' })); // { followUp: '…' }
import fs from 'node:fs';
import path from 'node:path';
import { hostNamed, hosts } from '../../src/hosts/index.ts';
import { readAnswer, samplePayload, sampleTranscript } from '../../src/hosts/simulator.ts';

/** Every host that turngate installs in. For tests that start no process. */
export const allHostIds = hosts.map(({ id }) => id);

/** The hosts on which each job is tested through the built CLI. The others have one turn each, in test/hosts. */
export const hostIds = allHostIds.slice(0, 5);

const simulators = {};
for (const id of allHostIds) simulators[id] = (await import(`../../src/hosts/${id}/simulate.ts`)).default;

/** Tool calls. A host that lacks a tool does as its agents do: Codex reads with `cat` and writes with a patch. */
export const tool = {
  shell: (command, cwd) => ({ kind: 'shell', command, cwd }),
  /** Reaches Claude Code, Gemini CLI and Copilot CLI. Codex reports no end for a command that still runs. */
  backgroundShell: (command) => ({ kind: 'shell', command, background: true }),
  read: (...paths) => ({ kind: 'read', paths }),
  write: (file, content = 'text\n') => ({ kind: 'write', path: file, content }),
  edit: (file, before = 'old', after = 'new') => ({ kind: 'edit', path: file, replacements: [{ before, after }] }),
  /** Each file is `{ path, action, content?, replacements?, movedTo? }`. */
  patch: (...files) => ({ kind: 'patch', files }),
  delete: (file) => ({ kind: 'delete', path: file }),
  search: (folder, options) => ({ kind: 'search', paths: folder ? [folder] : [], ...options }),
  list: (folder) => ({ kind: 'list', paths: [folder] }),
  fetch: (url) => ({ kind: 'fetch', urls: [url] }),
  mcp: (server, name) => ({ kind: 'mcp', server, tool: name }),
  subagent: (type = 'explore') => ({ kind: 'subagent', type }),
  /** A tool that turngate does not know, and one that is known to write nothing. */
  other: () => ({ kind: 'other' }),
  harmless: () => ({ kind: 'other', readOnly: true }),
};

let serial = 0;

/**
 * Builders that give `{ host, kind, event, payload }`, or undefined where the host has no such event.
 * Each takes overrides last: `cwd`, `conversation`, `turn`, `call` (the tool call's id), `within` (`{ id, type }`),
 * `readOnly` (plan mode: Claude Code, and Cursor's prompt).
 */
export function payloadsFor(host, { root, conversation = 'conversation-1', ...defaults }) {
  let turn = `turn-${++serial}`;
  const build = (event, overrides) => {
    const unique = { call: `call-${++serial}`, time: Date.now() + serial };
    const context = { root, cwd: root, conversation, turn, ...unique, ...defaults, ...overrides };
    const sample = samplePayload(hostNamed(host), simulators[host], event, context);
    return sample && { host, kind: event.kind, ...sample };
  };
  const ending = ({ status = 'completed', loopCount = 0, reply = 'Done.', subagentsAtWork, backgroundShells }) => ({
    status,
    loopCount,
    reply,
    subagentsAtWork,
    backgroundShells,
  });
  const subagent = ({ id = 'subagent-1', type = 'explore' }) => ({ id, type });
  return {
    sessionStart: ({ source = 'new', ...rest } = {}) => build({ kind: 'session-start', source }, rest),
    sessionEnd: ({ reason, durationMs, ...rest } = {}) => build({ kind: 'session-end', reason, durationMs }, rest),
    compaction: (rest) => build({ kind: 'compaction' }, rest),
    prompt(text = 'Do the task.', rest) {
      turn = `turn-${++serial}`;
      return build({ kind: 'prompt', text }, rest);
    },
    /** A subagent's result or a notification, as Claude Code and Copilot CLI send it. */
    hostPrompt: (text = 'Done.', rest) => build({ kind: 'prompt', text, fromHost: true }, rest),
    before: (call, rest) => build({ kind: 'before-tool', tool: call }, rest),
    after: (call, { failed, ...rest } = {}) => build({ kind: 'after-tool', tool: call, failed }, rest),
    fileEdited: (file, rest) => build({ kind: 'file-edited', path: file }, rest),
    thought: (text, rest) => build({ kind: 'thought', text }, rest),
    reply: (text, rest) => build({ kind: 'reply', text }, rest),
    /**
     * `status` reaches only Cursor; `reply` all but Cursor (see `reply`) and Copilot CLI (see `agentIn`);
     * `subagentsAtWork` and `backgroundShells` only hosts that list their work in flight, such as Claude Code.
     */
    stop: (options = {}) => build({ kind: 'stop', ...ending(options) }, options),
    subagentStart: (options = {}) => build({ kind: 'subagent-start', subagent: subagent(options) }, options),
    subagentStop: (options = {}) =>
      build({ kind: 'subagent-stop', subagent: subagent(options), ...ending(options) }, options),
  };
}

/** `{ deny, ask, followUp, context, note }`, each only if there, from a hook's `{ stdout, stderr }`. Throws on no answer. */
export function outcomeOf({ host, kind }, { stdout, stderr }) {
  const outcome = readAnswer(simulators[host], kind, stdout);
  if (!outcome) throw new Error(`${host} cannot read this answer: ${stdout}\n${stderr}`);
  const onStderr = !hostNamed(host).abilities.noteAt.includes(kind) && stderr?.trim();
  return onStderr ? { ...outcome, note: onStderr } : outcome;
}

/** The builders for a scratch project, with `send` to run the hook on what they build. */
export function agentIn(project, host, context = {}) {
  const builders = payloadsFor(host, { root: project.root, ...context });
  const send = (sample, options) =>
    sample ? outcomeOf(sample, project.hook(host, sample.event, sample.payload, options)) : {};
  return {
    ...builders,
    send,
    sendAsync: async (sample, options) =>
      outcomeOf(sample, await project.hookAsync(host, sample.event, sample.payload, options)),
    /** Ends a turn with this reply, by whichever way the host tells of replies, and gives the stop's outcome. */
    finish(reply, stop = {}, options = {}) {
      send(builders.reply(reply, stop), options);
      if (!simulators[host].replyRecord) return send(builders.stop({ ...stop, reply }), options);
      const transcript = path.join(project.home, 'events.jsonl');
      fs.appendFileSync(transcript, sampleTranscript(simulators[host], { kind: 'stop', reply }));
      return send(builders.stop({ ...stop, transcript }), options);
    },
  };
}
