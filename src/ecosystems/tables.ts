/** Reads a project's settings, in which any value may be missing or of another type than its tool asks for. */
import type * as Toml from 'smol-toml';

export type Table = Record<string, unknown>;

const asTable = (value: unknown): Table => (typeof value === 'object' && value !== null ? (value as Table) : {});

/** An empty table where there is none. */
export const tableAt = (value: unknown, ...keys: string[]): Table =>
  keys.reduce((table, key) => asTable(table[key]), asTable(value));

/** One text, or those of a list. */
export const textsIn = (value: unknown): string[] => [value].flat(2).filter((each) => typeof each === 'string');

/** A file that does not parse says nothing. Its own tool will report it. */
export function tomlTable(text = ''): Table {
  try {
    return (require('smol-toml') as typeof Toml).parse(text);
  } catch {
    return {};
  }
}

/** The entries of a list, or the values of a table. */
export const tablesIn = (value: unknown): Table[] => Object.values(tableAt(value)).map((each) => tableAt(each));
