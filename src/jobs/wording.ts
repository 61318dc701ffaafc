/** Pieces of wording that the jobs' messages share. */

/** The first few items, and how many more there are. */
export function listed(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** Ends the message of a block. */
export const whyHint = (id: string | undefined): string => (id ? ` (turngate why ${id})` : '');
