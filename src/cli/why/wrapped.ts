import wrapAnsi from 'wrap-ansi';
import { isLive } from '../../render/terminal.ts';

const noBreakSpace = '\u00a0';

/** Text that starts in column `indent` and keeps to it. Only a terminal gets new breaks, and none inside `code`, which people copy. */
export function wrapped(text: string, indent: number): string {
  const width = isLive ? Math.max(30, Math.min(process.stdout.columns || 80, 110) - indent) : Infinity;
  const withWholeCode = text.replace(/`[^`\n]*`/g, (code) => code.replaceAll(' ', noBreakSpace));
  return wrapAnsi(withWholeCode, width)
    .replaceAll(noBreakSpace, ' ')
    .replaceAll('\n', `\n${' '.repeat(indent)}`);
}
