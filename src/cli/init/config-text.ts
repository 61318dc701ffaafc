import { posix } from 'node:path';
import type { DetectedCheck, Formatter } from '../../ecosystems/detection.ts';

export interface Choices {
  checks: DetectedCheck[];
  formatters: Formatter[];
  guard: boolean;
}

const quoted = (text: string): string => JSON.stringify(text);
const list = (items: string[]): string => `[${items.map(quoted).join(', ')}]`;
const rows = (entries: string[]): string => entries.map((entry) => `    ${entry}`).join(',\n');

function checkEntry({ name, run, cwd = '.', inputs, after = [], heavy }: DetectedCheck): string {
  const more = [
    cwd !== '.' && `"cwd": ${quoted(cwd)}`,
    inputs && `"inputs": ${list(inputs)}`,
    after.length > 0 && `"after": ${list(after)}`,
    heavy && '"heavy": true',
  ].filter(Boolean);
  return `${quoted(name)}: ${more.length > 0 ? `{ "run": ${quoted(run)}, ${more.join(', ')} }` : quoted(run)}`;
}

function checksSection(checks: DetectedCheck[]): string {
  const lines = ['  // These run when the agent ends a turn that changed files. New failures go back to it.'];
  if (checks.length === 0) lines.push('  // None was found. Add yours like this: "test": "make test"');
  if (checks.some(({ after }) => after?.length)) lines.push('  // "after": runs once those checks have passed.');
  if (checks.some(({ heavy }) => heavy)) lines.push('  // "heavy": late in a repair loop, waits for the light checks.');
  lines.push(checks.length > 0 ? `  "checks": {\n${rows(checks.map(checkEntry))}\n  }` : '  "checks": {}');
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
export function configText({ checks, formatters, guard }: Choices, schemaPath?: string): string {
  const sections = [
    schemaPath && `  "$schema": ${quoted(schemaPath)}`,
    checksSection(checks),
    formatters.length > 0 &&
      `  // Formats each file right after the agent changes it.\n  "edit": [\n${rows(formatters.map(editEntry))}\n  ]`,
    `  // Denies destructive commands and access to secrets. \`turngate guards\` lists the rules.\n  "guard": ${guard}`,
  ];
  return `{\n${sections.filter(Boolean).join(',\n\n')}\n}\n`;
}
