export interface Option {
  help: string;
  /** Names the option's value in the help; an option without one is a switch. */
  value?: string;
  multiple?: boolean;
  short?: string;
}

export interface Invocation {
  words: string[];
  has(option: string): boolean;
  value(option: string): string | undefined;
  values(option: string): string[];
}

/** The default export of each file in commands/. */
export interface Command {
  summary: string;
  /** The words that it takes, as shown in the help; without this it takes none. */
  words?: string;
  /** More for the help, below the summary. */
  details?: string;
  options?: Record<string, Option>;
  examples: string[];
  /** Gives the exit code. */
  run(invocation: Invocation): number | Promise<number>;
}

/** A mistake in how a command was called or set up: printed without a stack, with exit code 2. */
export class UsageError extends Error {}
