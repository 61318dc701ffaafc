/** What a person sees before trusting a folder. Nothing in it is cut short or left able to hide behind an escape. */
import { structuredPatch } from 'diff';
import { guardSection } from '../../config/config.ts';
import { colors, columns, escapeControls } from '../../render/terminal.ts';
import type { CurrentProject } from '../current-project.ts';

type Row = [label: string, text: string];

/** Blank lines or a long run of spaces could push a command's start off the screen. */
const visible = (text: string): string =>
  escapeControls(text)
    .replaceAll('\n', '\\n')
    .replaceAll('\t', '\\t')
    .replace(/\p{Cf}/gu, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`)
    .replace(/\s{9,}/g, (run) => ` [${run.length} spaces] `);

const row = (label: string, text: string | undefined | false): Row[] => (text ? [[label, text]] : []);

function commands({ config, project: { value } }: CurrentProject): Row[] {
  const label = (name: string, isProjects: unknown): string => (isProjects ? name : `${name} (your defaults)`);
  return [
    ...config.checks.flatMap(({ name, run }) =>
      row(label(`check ${name}`, Object.hasOwn(value.checks ?? {}, name)), run),
    ),
    ...config.edit.flatMap(({ format, check }) => [
      ...row(label('format an edited file', value.edit), format),
      ...row(label('check an edited file', value.edit), check),
    ]),
    ...row(label('context for a new chat', value.context?.run), config.context?.run),
    ...row(label('the Node for these', value.node), config.node),
  ];
}

function messages({ config, project: { value } }: CurrentProject): Row[] {
  const { commands = [], paths = [], tools = [] } = guardSection(value);
  const { require = [], forbidWrites = [], remind = [] } = value.reply ?? {};
  const reasons = [...commands, ...paths, ...tools].map((rule) => typeof rule === 'object' && rule.reason);
  const rules = [...(value.prompt?.require ?? []), ...require, ...forbidWrites, ...remind];
  return [
    ...row('context.text', value.context?.text),
    ...row('context.files', config.context?.files.join(', ')),
    ...row('context.pointers', config.context?.pointers.join(', ')),
    ...row('prompt.first', value.prompt?.first),
    ...row('subagents.context', value.subagents?.context),
    ...reasons.flatMap((reason) => row("a denial's reason", reason)),
    ...rules.flatMap((rule) => row("a rule's message", typeof rule === 'object' && rule.message)),
  ];
}

function loosenings({ personal, project: { value } }: CurrentProject): Row[] {
  const { off = [], domains } = guardSection(value);
  const secrets = value.prompt?.secrets;
  const replaced = (mine: unknown, theirs: unknown): string | false =>
    mine !== undefined && theirs !== undefined && `${JSON.stringify(theirs)} in place of your ${JSON.stringify(mine)}`;
  return [
    ...row('guard', value.guard === false && 'switched off'),
    ...row('guard.off', off.filter((name) => name !== 'self-protection').join(', ')),
    ...row('guard.domains.allow', replaced(guardSection(personal.value).domains?.allow, domains?.allow)),
    ...row('prompt.secrets', secrets !== 'block' && secrets),
    ...row('subagents.deny', replaced(personal.value.subagents?.deny, value.subagents?.deny)),
    ...row('subagents.max', replaced(personal.value.subagents?.max, value.subagents?.max)),
    ...row('audit.enabled', value.audit?.enabled === false && 'no log is kept'),
    ...row('audit.thoughts', value.audit?.thoughts && "the agent's reasoning is logged"),
  ];
}

function changes(before: string, after: string): string {
  const options = { context: 1, stripTrailingCr: true, timeout: 2000 };
  const lines = structuredPatch('', '', before, after, '', '', options)?.hunks.flatMap((hunk) => hunk.lines);
  if (!lines?.length) return lines ? '  only its line endings' : '  too much to show';
  const paint = (text: string): string =>
    (text[0] === '+' ? colors.green : text[0] === '-' ? colors.red : colors.dim)(text);
  return lines
    .filter((text) => text[0] !== '\\')
    .map((text) => `  ${paint(escapeControls(text))}`)
    .join('\n');
}

/** `trustedBefore` is the config's text when the folder was last trusted. */
export function review(project: CurrentProject, trustedBefore: string | undefined): string {
  const part = (title: string, rows: Row[]): string | false =>
    rows.length > 0 &&
    `${colors.bold(title)}\n${columns(
      rows.map((cells) => cells.map(visible)),
      '  ',
    )}`;
  const { file, text } = project.project;
  // The commands come last, next to the question, however long the rest is.
  return [
    file ? `Config: ${visible(file)}` : `${visible(project.root)} has no config, so only your personal defaults apply.`,
    trustedBefore !== undefined && `${colors.bold('Changed since you trusted it')}\n${changes(trustedBefore, text)}`,
    part('Sent to the agent', messages(project)),
    part('Protections that it changes', loosenings(project)),
    part('Commands that will run as you, without asking', commands(project)) || 'No command is configured.',
    "Trust also lets turngate run git in this folder. It pins the config's text, not\nthe scripts and packages that the commands start.",
  ]
    .filter(Boolean)
    .join('\n\n');
}
