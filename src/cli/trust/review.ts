/** What a person sees before trusting a folder. Nothing is cut short, and control characters are made visible. */
import { structuredPatch } from 'diff';
import { type MarkedValue, markedValues } from '../../config/marked-values.ts';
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

function shown(value: unknown): string {
  if (Array.isArray(value)) return value.map(shown).join(', ');
  return typeof value === 'string' ? value : JSON.stringify(value);
}

const hasKey = (values: MarkedValue[], key: string): boolean => values.some((other) => other.key === key);

function commands({ config, project }: CurrentProject): Row[] {
  const fromProject = markedValues(project.value, 'runs-command', 'picks-program');
  return markedValues(config, 'runs-command', 'picks-program').map(({ key, path, value, info }) => {
    const name = info.label && path[0] === 'checks' ? `${info.label} ${path[1]}` : (info.label ?? key);
    return [hasKey(fromProject, key) ? name : `${name} (your defaults)`, shown(value)];
  });
}

function messages({ config, project }: CurrentProject): Row[] {
  const fromProject = markedValues(project.value, 'reaches-agent');
  // A personal setting that names files sends this project's files once it is trusted.
  const fromPerson = markedValues(config, 'reaches-agent').filter(
    ({ key, info }) => info.marks.includes('uses-project') && !hasKey(fromProject, key),
  );
  return [...fromProject, ...fromPerson].map(({ key, value }) => [key, shown(value)]);
}

function loosenings({ config, personal, project }: CurrentProject): Row[] {
  const personalRules = markedValues(personal.value, 'replaces-rule');
  // Names that the project cannot switch off are not in the resolved list.
  const inForce = (name: unknown): boolean => config.guard.off.some((other) => other === name);
  const loosened = markedValues(project.value, 'loosens').flatMap(({ key, value, info }): Row[] => {
    const isSection = info.keys && typeof value === 'object';
    if (isSection || value === info.default) return [];
    return [[key, info.label ?? shown(key === 'guard.off' && Array.isArray(value) ? value.filter(inForce) : value)]];
  });
  const replaced = markedValues(project.value, 'replaces-rule').flatMap(({ key, value }): Row[] => {
    const rule = personalRules.find((other) => other.key === key);
    return rule ? [[key, `${JSON.stringify(value)} in place of your ${JSON.stringify(rule.value)}`]] : [];
  });
  return [...loosened, ...replaced];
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
  const part = (title: string, rows: Row[]): string | false => {
    const filled = rows.filter(([, text]) => text !== '').map((cells) => cells.map(visible));
    return filled.length > 0 && `${colors.bold(title)}\n${columns(filled, '  ')}`;
  };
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
