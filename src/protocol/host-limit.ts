import type { Abilities } from './event.ts';

/** Writes a text of at most `maxChars` characters. For a host that counts bytes, it is written shorter until it fits `hostLimit` too. */
export function withinHostLimit<Written extends { text: string }>(
  write: (maxChars: number) => Written,
  maxChars: number,
  hostLimit: number,
  abilities: Abilities,
): Written {
  const written = write(maxChars);
  const bytes = abilities.countsBytes ? Buffer.byteLength(written.text) : 0;
  // No character takes more than three bytes for each of its UTF-16 units.
  if (bytes <= hostLimit || maxChars <= hostLimit / 3) return written;
  const shorter = Math.floor((Math.min(maxChars, written.text.length) * hostLimit) / bytes) - 1;
  return withinHostLimit(write, shorter, hostLimit, abilities);
}
