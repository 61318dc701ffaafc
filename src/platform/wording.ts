/** Pieces of wording that the jobs' messages share. */

/** The first few items, and how many more there are. */
export function listed(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** Ends the message of a block. */
export const whyHint = (id: string | undefined): string => (id ? ` (turngate why ${id})` : '');

/** Never cuts inside a surrogate pair. */
export function clip(text: string, maxChars: number): string {
  return text.length <= maxChars
    ? text
    : `${text.slice(0, Math.max(0, maxChars - 1)).replace(/[\ud800-\udbff]$/, '')}…`;
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** What is wrong with the machine, and what the person can do about it. Each is a whole sentence. */
export interface Advice {
  problem: string;
  fix: string;
}

export const describeAdvice = ({ problem, fix }: Advice): string => `${problem} ${fix}`;
