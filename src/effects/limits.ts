export const limits = {
  /** Characters in a command, and in any text that it builds. */
  length: 1 << 20,
  /** Levels of compound commands, substitutions, wrappers and inner shells. */
  depth: 100,
  /** Words that one word's braces may become. */
  braceWords: 10_000,
  /** Paths that one glob is followed to. */
  globMatches: 1000,
  /** Units of work for the whole call: a word costs 1, a command 4, a path 30 or more, 64 characters of built text 1. */
  work: 400_000,
} as const;

/** The start of an overlong command. It is cut between words, because half a path would name a different file. */
export function startOf(command: string, length: number): string {
  const start = command.slice(0, length);
  return start.slice(0, Math.max(start.lastIndexOf(' '), start.lastIndexOf('\n'), 0));
}
