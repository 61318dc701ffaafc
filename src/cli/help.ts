import { colors, columns } from '../render/terminal.ts';
import type { Command } from './command.ts';

export function overview(commands: [name: string, command: Command][]): string {
  return [
    "turngate runs your checks when a coding agent's turn ends, and guards its tool calls.",
    `${colors.bold('Usage:')} turngate <command> [options]`,
    columns(
      commands.map(([name, { summary }]) => [name, summary]),
      '  ',
    ),
    `${colors.bold('Example:')}\n  turngate init`,
    'Each command has --help. --version prints the version.',
  ].join('\n\n');
}

export function commandHelp(name: string, { summary, words, details, options = {}, examples }: Command): string {
  const rows = Object.entries(options).map(([option, { short, value, help }]) => [
    `${short ? `-${short}, ` : ''}--${option}${value ? ` <${value}>` : ''}`,
    help,
  ]);
  return [
    summary,
    `${colors.bold('Usage:')} ${['turngate', name, words, rows.length > 0 && '[options]'].filter(Boolean).join(' ')}`,
    details,
    rows.length > 0 && columns(rows, '  '),
    `${colors.bold(examples.length > 1 ? 'Examples:' : 'Example:')}\n${examples.map((example) => `  ${example}`).join('\n')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
