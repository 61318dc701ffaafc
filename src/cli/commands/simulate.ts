import { realpathSync } from 'node:fs';
import { text } from '../../hosts/fields.ts';
import { matchesAll } from '../../hosts/settings-entries.ts';
import type { Site } from '../../hosts/setup.ts';
import { setups } from '../../hosts/setups.ts';
import { type Firing, fireLine } from '../../install/fire-line.ts';
import { inspectWiring, installCommand, type Wiring } from '../../install/inspect.ts';
import { wiredEntries } from '../../install/wired-hosts.ts';
import { colors, print, printError } from '../../render/terminal.ts';
import { type Command, UsageError } from '../command.ts';
import { currentProject } from '../current-project.ts';
import { hostFromWord, hostList } from '../install/host-words.ts';
import { line, safeJson } from '../log/wording.ts';
import { explain } from '../simulate/explain.ts';
import { kindFromWord, payloadIn, sceneFrom } from '../simulate/scene.ts';

/** Why the real host would not have started this line at all. */
function skippedBecause({ host, site, entries, rejections }: Wiring, { payload, matcher }: Firing): string[] {
  const tool = text(payload.tool_name ?? payload.toolName);
  const switches = setups[host.id].obstacles(site, entries).filter(({ awaitsConsent }) => !awaitsConsent);
  return [
    ...rejections.map((why) => `It rejects the file: ${why}.`),
    ...switches.map(({ problem }) => problem),
    ...(tool && !matchesAll(host.settings, matcher, [tool]) ? [`The line's matcher leaves out the tool ${tool}.`] : []),
  ];
}

export default {
  summary: 'Run an installed line as its host would, and explain the answer',
  words: '<host> <event>',
  details: [
    `Hosts: ${hostList}.`,
    "<event> is the host's own name, or one that serves for all: session-start, prompt, before-tool, after-tool, stop, ...",
    'The tool call is made up and never runs. Checks and edit rules do run, and a stop reports every failure, old or new.',
    'Nothing goes into the audit log. Exits 1 if there is no such line, if it fails, or if the host would skip it.',
  ].join('\n'),
  options: {
    command: { value: 'text', help: 'The tool call is this shell command' },
    read: { value: 'path', help: 'The tool call reads this file' },
    write: { value: 'path', help: 'The tool call writes this file' },
    subagent: { value: 'type', help: 'The event is about a subagent of this type' },
    text: { value: 'text', help: "The person's prompt, or the agent's reply" },
    payload: { value: 'file', help: 'Send this JSON in place of a made-up payload; - is stdin' },
    user: { help: 'Run the line in your own settings, even if the project has one' },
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
    const scene = sceneFrom(invocation, kind);
    const file = value('payload');
    const project = currentProject();
    const hasLine = (site: Site): boolean =>
      wiredEntries(host, site).some(({ eventName }) => eventName === host.eventNames[kind]);
    const [own, users] = (['project', 'user'] as const).map((scope) => ({ scope, root: project.root })) as [Site, Site];
    const site = has('user') || (!hasLine(own) && hasLine(users)) ? users : own;
    const wiring = inspectWiring(host, site, project);

    const options = { cwd: realpathSync.native(process.cwd()), conversation: `simulated-${process.pid}-${Date.now()}` };
    // A host that tells of the reply in an event of its own does so ahead of the stop.
    if (scene.kind === 'stop' && !file) fireLine(host, site, { kind: 'reply', text: scene.reply ?? '' }, options);
    const firing = fireLine(host, site, scene, { ...options, payload: file ? payloadIn(file) : undefined });
    if (!firing) {
      const why = wiring.rejections[0] ?? 'Only the events that the config needs are wired';
      printError(
        line(
          `turngate: ${host.title} has no line for ${host.eventNames[kind]}. ${why}. Run \`${installCommand(wiring)}\` if it should have one.`,
        ),
      );
      return 1;
    }
    const skipped = skippedBecause(wiring, firing);
    if (has('json')) {
      const { matcher: _, outcome = null, failure = null, ...run } = firing;
      print(safeJson({ host: host.id, scope: site.scope, ...run, outcome, failure, skipped }, 2));
    } else {
      explain(host, kind, firing);
      for (const why of skipped) print(`\n${colors.red(`${host.title} would not run this line.`)} ${line(why)}`);
    }
    return firing.failure || skipped.length > 0 ? 1 : 0;
  },
} satisfies Command;
