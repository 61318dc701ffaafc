import { posix } from 'node:path';
import type { Formatter } from '../../ecosystems/detection.ts';
import type { TunedCheck } from '../../ecosystems/tuning/index.ts';

export interface Choices {
  checks: TunedCheck[];
  /** The agent's commits are held to every check. */
  beforeCommit?: boolean;
  formatters: Formatter[];
  guard: boolean;
}

const quoted = (text: string): string => JSON.stringify(text);
const list = (items: string[]): string => `[${items.map(quoted).join(', ')}]`;
const rows = (entries: string[]): string => entries.map((entry) => `    ${entry}`).join(',\n');

const maxLine = 120;

/** A check's keys in the order in which they are written, without those that have their default. */
export function keysOf(check: TunedCheck): Record<string, unknown> {
  const { run, cwd, scope, inputs, after, heavy, isolated, offline, drift, outputs, narrow, early, when } = check;
  const keys = {
    run,
    cwd: cwd === '.' ? undefined : cwd,
    scope,
    inputs,
    after,
    heavy: heavy || undefined,
    isolated,
    offline,
    drift,
    outputs,
    narrow,
    early,
    when,
  };
  return Object.fromEntries(
    Object.entries(keys).filter(([, value]) => value !== undefined && (!Array.isArray(value) || value.length > 0)),
  );
}

export const valueText = (value: unknown): string => (Array.isArray(value) ? list(value) : JSON.stringify(value));

/** `indent` is that of the line on which the check's name stands, and `step` one level of it. */
export function checkText(check: TunedCheck, keys = keysOf(check), indent = '    ', step = '  '): string {
  const members = Object.entries(keys).map(([key, value]) => `"${key}": ${valueText(value)}`);
  if (members.length === 1) return quoted(check.run);
  const line = `{ ${members.join(', ')} }`;
  const fits = `${indent}"${check.name}": ${line},`.length <= maxLine;
  return fits ? line : `{\n${members.map((member) => indent + step + member).join(',\n')}\n${indent}}`;
}

const explanations = {
  inputs: 'the files that count. With only "!" globs, all others do.',
  after: 'runs once those checks have passed.',
  heavy: 'late in a repair loop, waits for the light checks.',
  isolated: 'runs in a copy of the project, so that it cannot change your files.',
  offline:
    'reaches only servers that it starts. A machine without the means skips it, or with "if-possible" runs it as usual.',
  drift: 'fails if it would change a file.',
  outputs: 'with "drift", the only files that count.',
  narrow: 'after a green run, checks only the changed files, where that is enough.',
  early: 'also runs while the agent works, so that you need not wait; "copy": in a copy of the project.',
  when: '"commit": runs before the agent\'s commit or push, and not when a turn ends.',
};

function checksSection(checks: TunedCheck[]): string {
  const lines = ['  // These run when the agent ends a turn that changed files. New failures go back to it.'];
  if (checks.length === 0) lines.push('  // None was found. Add yours like this: "test": "make test"');
  for (const [key, text] of Object.entries(explanations))
    if (checks.some((check) => key in keysOf(check))) lines.push(`  // "${key}": ${text}`);
  const entries = checks.map((check) => `${quoted(check.name)}: ${checkText(check)}`);
  lines.push(checks.length > 0 ? `  "checks": {\n${rows(entries)}\n  }` : '  "checks": {}');
  return lines.join('\n');
}

function editEntry({ extensions, format, cwd = '.', exclude = [] }: Formatter): string {
  const glob = posix.join(cwd, `**/*.${extensions.length > 1 ? `{${extensions.join(',')}}` : extensions[0]}`);
  const files = [glob, ...exclude.map((folder) => `!${posix.join(cwd, folder)}/**`)];
  const keys = [
    `"files": ${list(files)}`,
    ...(cwd === '.' ? [] : [`"cwd": ${quoted(cwd)}`]),
    `"format": ${quoted(format)}`,
  ];
  return `{\n      ${keys.join(',\n      ')}\n    }`;
}

/** The text of a new turngate.jsonc. */
export function configText({ checks, beforeCommit, formatters, guard }: Choices, schemaPath?: string): string {
  const sections = [
    schemaPath && `  "$schema": ${quoted(schemaPath)}`,
    checksSection(checks),
    beforeCommit &&
      `  // Denies the agent's commit or push while a check has a new failure.\n  "stop": { "beforeCommit": true }`,
    formatters.length > 0 &&
      `  // Formats each file right after the agent changes it.\n  "edit": [\n${rows(formatters.map(editEntry))}\n  ]`,
    `  // Denies destructive commands and access to secrets. \`turngate guards\` lists the rules.\n  "guard": ${guard}`,
  ];
  const checksSpelling = checks.some(({ run, runs = [] }) => /\bcspell\b/.test([run, ...runs].join(' ')));
  return `${checksSpelling ? '// cspell:disable\n' : ''}{\n${sections.filter(Boolean).join(',\n\n')}\n}\n`;
}
