/** Turns the validator's issues into sentences that name the key and the nearest valid word. */
import type { GenericIssue } from 'valibot';
import { suggest } from '../platform/suggest.ts';
import { type KeyPath, type KeyProblem, keyName } from './problem.ts';
import { configSchema } from './schema.ts';

interface SchemaNode {
  type: string;
  wrapped?: SchemaNode;
  entries?: Record<string, SchemaNode>;
  item?: SchemaNode;
  value?: SchemaNode;
  options?: unknown[];
}

function unwrap(node: SchemaNode | undefined): SchemaNode | undefined {
  if (node?.wrapped) return unwrap(node.wrapped);
  // Every union in the schema is a shorthand followed by its long form.
  return node?.type === 'union' ? unwrap(node.options?.at(-1) as SchemaNode) : node;
}

function schemaAt(path: KeyPath): SchemaNode | undefined {
  let node = unwrap(configSchema as SchemaNode);
  for (const step of path) node = unwrap(node?.entries?.[step] ?? node?.item ?? node?.value);
  return node;
}

const nameOf = (path: KeyPath): string => (path.length > 0 ? `"${keyName(path)}"` : 'the config');

const typeWords: Record<string, string> = {
  string: 'text in quotes',
  number: 'a number',
  boolean: 'true or false',
  Array: 'a list in [ ]',
  Object: 'an object in { }',
};

const inWords = (types: string): string =>
  types
    .replace(/[()]/g, '')
    .split(' | ')
    .map((type) => typeWords[type] ?? type)
    .join(' or ');

export function explainIssue(issue: GenericIssue, parent: KeyPath = []): KeyProblem[] {
  const path = [...parent, ...(issue.path ?? []).map((step) => step.key as string | number)];
  const found = (message: string): KeyProblem[] => [{ path, message }];

  // A union reports an issue for each of its forms. Only the form whose type fits the value is worth explaining.
  const meant = issue.issues?.filter((inner) => inner.path || inner.kind === 'validation') ?? [];
  if (meant.length > 0) return meant.flatMap((inner) => explainIssue(inner, path));

  if (issue.kind === 'validation') return found(`${nameOf(path)} ${issue.message}.`);
  if (issue.path?.at(-1)?.origin === 'key') {
    const [owner, last] = [path.slice(0, -1), String(path.at(-1))];
    if (issue.expected !== 'never') return found(`${nameOf(owner)} needs "${last}".`);
    return found(`unknown key ${nameOf(path)}. ${suggest(last, Object.keys(schemaAt(owner)?.entries ?? {}))}`);
  }
  if (issue.type === 'picklist') {
    const choices = schemaAt(path)?.options as string[];
    return found(`${nameOf(path)} cannot be ${issue.received}. ${suggest(String(issue.input), choices)}`);
  }
  return found(`${nameOf(path)} must be ${inWords(issue.expected ?? '')}, not ${inWords(issue.received)}.`);
}

/** The validator takes a list for an object, and would read `"checks": ["a"]` as a check named "0". */
export function listsInPlaceOfObjects(value: unknown, path: KeyPath = []): KeyProblem[] {
  const node = schemaAt(path);
  if (!node || typeof value !== 'object' || value === null) return [];
  if (!Array.isArray(value))
    return Object.entries(value).flatMap(([name, inner]) => listsInPlaceOfObjects(inner, [...path, name]));
  if (node.entries ?? node.value)
    return [{ path, message: `${nameOf(path)} must be ${typeWords.Object}, not a list.` }];
  return value.flatMap((inner, index) => listsInPlaceOfObjects(inner, [...path, index]));
}
