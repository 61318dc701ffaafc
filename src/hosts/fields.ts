/** Reading a payload's fields, none of which can be taken on trust. */
import { MalformedPayload, type Payload } from './host.ts';

export const isRecord = (value: unknown): value is Payload =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Hosts send the empty string for a value that they do not have. */
export const text = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);

/** For text that may rightly be empty, such as a file's content. */
export const content = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

export const count = (value: unknown): number | undefined =>
  typeof value === 'number' && value >= 0 ? value : undefined;

/** One string or several. */
export const texts = (value: unknown): string[] => [value].flat().flatMap((item) => text(item) ?? []);

export function required(value: unknown, what: string): string {
  if (typeof value !== 'string') throw new MalformedPayload(`${what} is missing or not text`);
  return value;
}

/** A table's entry for a name from outside, which may be `constructor`. */
export function lookUp<Value>(table: Readonly<Record<string, Value>>, name: string | undefined): Value | undefined {
  return name !== undefined && Object.hasOwn(table, name) ? table[name] : undefined;
}

export function stampOf(...parts: unknown[]): string {
  return parts.map((part) => (typeof part === 'object' || part === undefined ? '' : part)).join('|');
}

/** Tool arguments come as an object, as JSON text, or for a patch as the bare text, which is put under `input`. */
export function toolArguments(value: unknown): Payload {
  if (typeof value !== 'string') return isRecord(value) ? value : {};
  try {
    const parsed = JSON.parse(value);
    return isRecord(parsed) ? parsed : { input: parsed };
  } catch {
    return { input: value };
  }
}
