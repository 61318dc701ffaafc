import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { safeParse } from 'valibot';
import { suggest } from '../platform/suggest.ts';
import { orderProblems } from './check-order.ts';
import { explainIssue, listsInPlaceOfObjects } from './explain-issue.ts';
import { guardNames } from './guard-names.ts';
import { type ConfigProblem, type KeyPath, type KeyProblem, lineAt, maxProblems } from './problem.ts';
import { type ConfigFile, configSchema } from './schema.ts';

export interface ParsedConfig {
  /** Empty when there are problems. */
  value: ConfigFile;
  problems: ConfigProblem[];
  /** Mistakes that leave the rest of the file in force. */
  warnings: ConfigProblem[];
}

interface TextProblem {
  offset: number;
  message: string;
}

function syntaxMessage(text: string, { error, offset, length }: ParseError): string {
  const code = printParseErrorCode(error);
  const token = text.slice(offset, offset + Math.min(length, 30));
  if (token.startsWith('```')) return `${token} is Markdown: remove the lines with backticks`;
  const invisible = code === 'InvalidSymbol' && /[\p{Cc}\p{Cf}\p{Z}]/u.exec(token)?.[0].codePointAt(0)?.toString(16);
  if (invisible)
    return `the invisible character U+${invisible.toUpperCase().padStart(4, '0')} stands outside quotes, and must be removed`;
  if (code === 'InvalidSymbol')
    return `${token} is not JSON: keys and text go in straight double quotes, comments after //`;
  if (code === 'InvalidEscapeCharacter') return 'a backslash inside quotes must be doubled';
  if (code === 'UnexpectedEndOfString') return 'a quote is never closed';
  return code.replace(/(?<=.)[A-Z]/g, ' $&').toLowerCase();
}

/** A repeated key would silently drop the first value, and the validator skips the names on Object's prototype. */
function badKeyNames(node: Node): TextProblem[] {
  const seen = new Set<string>();
  return (node.children ?? []).flatMap((child) => {
    if (child.type !== 'property') return badKeyNames(child);
    const name: string = child.children?.[0]?.value;
    if (seen.has(name)) return [{ offset: child.offset, message: `"${name}" is set twice.` }];
    seen.add(name);
    const reserved = ['__proto__', 'constructor', 'prototype', ''].includes(name);
    return reserved ? [{ offset: child.offset, message: `"${name}" cannot be used as a name.` }] : badKeyNames(child);
  });
}

function offsetOf(tree: Node, path: KeyPath): number {
  const node = findNodeAtLocation(tree, path);
  if (!node) return offsetOf(tree, path.slice(0, -1));
  return node.parent?.type === 'property' ? node.parent.offset : node.offset;
}

/** Takes unknown names out of `guard.off` or `guard.ask`. They are no error, since a later release may have a guard of that name. */
function dropUnknownGuards(raw: unknown, list: 'off' | 'ask'): KeyProblem[] {
  const guard = (raw as { guard?: Record<string, unknown> } | null)?.guard;
  const names = guard?.[list];
  if (!guard || !Array.isArray(names) || !names.every((name) => typeof name === 'string')) return [];
  const isKnown = (name: string): boolean => (guardNames as readonly string[]).includes(name);
  guard[list] = names.filter(isKnown);
  return names.flatMap((name, index) => {
    if (isKnown(name)) return [];
    const message = `"guard.${list}[${index}]" is ignored: this version of turngate has no guard "${name}". ${suggest(name, guardNames)}`;
    return [{ path: ['guard', list, index], message }];
  });
}

/** Parses and validates one config file. `base` is the personal config that it will be merged over. */
export function parseConfig(file: string, source: string, base: ConfigFile = {}): ParsedConfig {
  // Text pasted from a web page is often indented with no-break spaces.
  const text = source.replace(/^[ \t\u00a0]+/gm, (indent) => ' '.repeat(indent.length));
  const withLines = (problems: TextProblem[]): ConfigProblem[] =>
    problems.slice(0, maxProblems).map(({ offset, message }) => ({ file, line: lineAt(text, offset), message }));
  const failed = (problems: TextProblem[]): ParsedConfig => ({
    value: {},
    problems: withLines(problems),
    warnings: [],
  });

  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0])
    return failed([{ offset: errors[0].offset, message: `syntax error: ${syntaxMessage(text, errors[0])}.` }]);
  if (!tree) return { value: {}, problems: [], warnings: [] };
  const badNames = badKeyNames(tree);
  if (badNames.length > 0) return failed(badNames);

  const located = (problems: KeyProblem[]): TextProblem[] =>
    problems.map(({ path, message }) => ({ offset: offsetOf(tree, path), message }));
  const raw: unknown = getNodeValue(tree);
  const lists = listsInPlaceOfObjects(raw);
  if (lists.length > 0) return failed(located(lists));
  const unknownGuards = [...dropUnknownGuards(raw, 'off'), ...dropUnknownGuards(raw, 'ask')];
  const result = safeParse(configSchema, raw);
  if (!result.success) return failed(located(result.issues.flatMap((issue) => explainIssue(issue))));
  const order = orderProblems(result.output.checks, base.checks);
  if (order.length > 0) return failed(located(order));
  return { value: result.output, problems: [], warnings: withLines(located(unknownGuards)) };
}
