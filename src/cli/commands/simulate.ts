import { realpathSync } from 'node:fs';
import type { Host } from '../../hosts/host.ts';
import type { InstallTarget } from '../../hosts/installers/installer.ts';
import { fireHook, type HookRun } from '../../install/fire-hook.ts';
import { installerOf } from '../../install/host-modules.ts';
import { type Installation, inspectInstallation, installCommand } from '../../install/inspect.ts';
import { wiredEntries } from '../../install/wired-hosts.ts';
import { colors, print, printError } from '../../render/terminal.ts';
import { type Command, UsageError } from '../command.ts';
import { currentProject } from '../current-project.ts';
import { hostFromWord, hostList } from '../install/host-words.ts';
import { safeJson, singleLine } from '../log/wording.ts';
import { eventFrom, kindFromWord, payloadIn } from '../simulate/arguments.ts';
import { explain } from '../simulate/explain.ts';

function toolNameIn(host: Host, { payload, event }: HookRun): string | undefined {
  try {
    const decoded = host.decode(payload, event);
    return 'tool' in decoded ? decoded.tool.name : undefined;
  } catch {
    // --payload may hold anything.
    return undefined;
  }
}

/** Why the real host would not have started this hook at all. */
function skippedBecause({ host, target, entries, rejections }: Installation, run: HookRun): string[] {
  const tool = toolNameIn(host, run);
  const entry = entries.find(({ eventName }) => eventName === run.event);
  const switches = installerOf(host)
    .obstacles(target, entries)
    .filter(({ awaitsConsent }) => !awaitsConsent);
  return [
    ...rejections.map((why) => `It rejects the file: ${why}.`),
    ...switches.map(({ problem }) => problem),
    ...(tool && !entry?.runsFor([tool]) ? [`The hook's matcher leaves out the tool ${tool}.`] : []),
  ];
}

export default {
  summary: 'Run an installed hook as its host would, and explain the answer',
  words: '<host> <event>',
  details: [
    `Hosts: ${hostList}.`,
    "<event> is the host's own name, or one that serves for all: session-start, prompt, before-tool, after-tool, stop, ...",
    'The tool call is made up and never runs. Checks and edit rules do run, and a stop reports every failure, old or new.',
    'Nothing goes into the audit log. Exits 1 if there is no such hook, if it fails, or if the host would skip it.',
  ].join('\n'),
  options: {
    command: { value: 'text', help: 'The tool call is this shell command' },
    read: { value: 'path', help: 'The tool call reads this file' },
    write: { value: 'path', help: 'The tool call writes this file' },
    subagent: { value: 'type', help: 'The event is about a subagent of this type' },
    text: { value: 'text', help: "The person's prompt, or the agent's reply" },
    payload: { value: 'file', help: 'Send this JSON in place of a made-up payload; - is stdin' },
    user: { help: 'Run the hook in your own settings, even if the project has one' },
    json: { help: 'Print the run as JSON' },
  },
  examples: ['turngate simulate cursor stop', 'turngate simulate codex before-tool --command "git reset --hard"'],
  run(invocation) {
    const { words, has, value } = invocation;
    const [hostWord, eventWord, extra] = words;
    if (!hostWord || !eventWord || extra)
      throw new UsageError('simulate takes a host and an event, as in: turngate simulate cursor stop');
    const host = hostFromWord(hostWord);
    const kind = kindFromWord(host, eventWord);
    const event = eventFrom(invocation, kind);
    const file = value('payload');
    const project = currentProject();
    const hasHook = (target: InstallTarget): boolean =>
      wiredEntries(host, target).some(({ eventName }) => eventName === host.eventNames[kind]);
    const [own, users] = (['project', 'user'] as const).map((scope) => ({ scope, root: project.root })) as [
      InstallTarget,
      InstallTarget,
    ];
    const target = has('user') || (!hasHook(own) && hasHook(users)) ? users : own;
    const installation = inspectInstallation(host, target, project);

    const options = { cwd: realpathSync.native(process.cwd()), conversation: `simulated-${process.pid}-${Date.now()}` };
    // A host that tells of the reply in an event of its own does so ahead of the stop.
    if (event.kind === 'stop' && !file) fireHook(host, target, { kind: 'reply', text: event.reply ?? '' }, options);
    const run = fireHook(host, target, event, { ...options, payload: file ? payloadIn(file) : undefined });
    if (!run) {
      const why = installation.rejections[0] ?? 'Only the events that the config needs are wired';
      printError(
        singleLine(
          `turngate: ${host.title} has no hook for ${host.eventNames[kind]}. ${why}. Run \`${installCommand(installation)}\` if it should have one.`,
        ),
      );
      return 1;
    }
    const skipped = skippedBecause(installation, run);
    if (has('json')) {
      const { outcome = null, failure = null, ...rest } = run;
      print(safeJson({ host: host.id, scope: target.scope, ...rest, outcome, failure, skipped }, 2));
    } else {
      explain(host, kind, run);
      for (const why of skipped) print(`\n${colors.red(`${host.title} would not run this hook.`)} ${singleLine(why)}`);
    }
    return run.failure || skipped.length > 0 ? 1 : 0;
  },
} satisfies Command;
