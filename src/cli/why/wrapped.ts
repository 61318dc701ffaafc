import { isLive } from '../../render/terminal.ts';

/** Text that starts in column `indent` and keeps to it. Only a terminal gets new breaks, and none inside `code`. */
export function wrapped(text: string, indent: number): string {
  const width = isLive ? Math.max(30, Math.min(process.stdout.columns || 80, 110) - indent) : Infinity;
  const lines = text.split('\n').flatMap((paragraph) => {
    const filled: string[] = [];
    for (const word of paragraph.match(/(?:`[^`]*`|\S)+/g) ?? ['']) {
      const last = filled.at(-1);
      if (last !== undefined && last.length + word.length < width) filled[filled.length - 1] = `${last} ${word}`;
      else filled.push(word);
    }
    return filled;
  });
  return lines.join(`\n${' '.repeat(indent)}`);
}
