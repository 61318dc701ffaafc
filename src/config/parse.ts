import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { safeParse } from 'valibot';
import { orderFindings } from './check-order.ts';
import { explainIssue, type Finding, type KeyPath, listsInPlaceOfObjects } from './explain-issue.ts';
import type { ConfigProblem } from './problem.ts';
import { type ConfigFile, configSchema } from './schema.ts';

export interface ParsedConfig {
  /** Empty when there are problems. */
  value: ConfigFile;
  problems: ConfigProblem[];
}

const maxProblems = 10;

function syntaxMessage(text: string, { error, offset, length }: ParseError): string {
  const code = printParseErrorCode(error);
  const token = text.slice(offset, offset + Math.min(length, 30));
  if (code === 'InvalidSymbol')
    return `${token} is not JSON: keys and text go in straight double quotes, comments after //`;
  if (code === 'InvalidEscapeCharacter') return 'a backslash inside quotes must be doubled';
  if (code === 'UnexpectedEndOfString') return 'a quote is never closed';
  return code.replace(/(?<=.)[A-Z]/g, ' $&').toLowerCase();
}

/** A repeated key would silently drop the first value, and the validator skips the names on Object's prototype. */
function keyFaults(node: Node): { offset: number; message: string }[] {
  const seen = new Set<string>();
  return (node.children ?? []).flatMap((child) => {
    if (child.type !== 'property') return keyFaults(child);
    const name: string = child.children?.[0]?.value;
    if (seen.has(name)) return [{ offset: child.offset, message: `"${name}" is set twice.` }];
    seen.add(name);
    const reserved = ['__proto__', 'constructor', 'prototype', ''].includes(name);
    return reserved ? [{ offset: child.offset, message: `"${name}" cannot be used as a name.` }] : keyFaults(child);
  });
}

function offsetOf(tree: Node, path: KeyPath): number {
  const node = findNodeAtLocation(tree, path);
  if (!node) return offsetOf(tree, path.slice(0, -1));
  return node.parent?.type === 'property' ? node.parent.offset : node.offset;
}

/** Parses and validates one config file. `base` is the personal config that it will be merged over. */
export function parseConfig(file: string, source: string, base: ConfigFile = {}): ParsedConfig {
  // Text pasted from a web page is often indented with no-break spaces.
  const text = source.replace(/^[ \t\u00a0]+/gm, (indent) => ' '.repeat(indent.length));
  const failed = (faults: { offset: number; message: string }[]): ParsedConfig => ({
    value: {},
    problems: faults
      .slice(0, maxProblems)
      .map(({ offset, message }) => ({ file, line: text.slice(0, offset).split(/\r\n|\r|\n/).length, message })),
  });

  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0])
    return failed([{ offset: errors[0].offset, message: `syntax error: ${syntaxMessage(text, errors[0])}.` }]);
  if (!tree) return { value: {}, problems: [] };
  const faults = keyFaults(tree);
  if (faults.length > 0) return failed(faults);

  const located = (findings: Finding[]): ParsedConfig =>
    failed(findings.map(({ path, message }) => ({ offset: offsetOf(tree, path), message })));
  const raw: unknown = getNodeValue(tree);
  const lists = listsInPlaceOfObjects(raw);
  if (lists.length > 0) return located(lists);
  const result = safeParse(configSchema, raw);
  if (!result.success) return located(result.issues.flatMap((issue) => explainIssue(issue)));
  const order = orderFindings(result.output.checks, base.checks);
  return order.length > 0 ? located(order) : { value: result.output, problems: [] };
}
