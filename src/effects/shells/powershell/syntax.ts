/** PowerShell's syntax, as far as it decides which commands run and with what. */

export interface Block {
  type: 'block';
  parameters: { name: string; isSwitch: boolean; fallback?: Node }[];
  body: Node[];
  /** The code between the braces. */
  text: string;
}

/** `-Name`, or `-Name:value`. */
export interface Parameter {
  type: 'parameter';
  name: string;
  value?: Node;
}

export interface Command {
  type: 'command';
  name: Node;
  args: (Node | Parameter)[];
  /** Started with `.`, so that the variables which it sets last. */
  dotted: boolean;
}

/** `2>> file`. One that merges two streams, as `2>&1` does, has no target. */
export interface Redirection {
  operator: string;
  target?: Node;
}

export interface Stage {
  node: Node;
  redirections: Redirection[];
}

export type Node =
  /** A `bare` word has no quotes around it. */
  | { type: 'text'; text: string; bare?: boolean }
  | { type: 'template'; parts: Node[]; bare?: boolean }
  | { type: 'variable'; name: string; splat?: boolean }
  | { type: 'list'; items: Node[] }
  /** `( )`, `$( )`, `@( )`, and any statement whose parts all run. */
  | { type: 'group'; body: Node[]; isList?: boolean; isChain?: boolean }
  | { type: 'table'; entries: [key: Node, value: Node][] }
  | { type: 'type'; name: string }
  | { type: 'cast'; name: string; operand: Node }
  /** With `args` it is a method call. */
  | { type: 'member'; target: Node; name: Node; args?: Node[] }
  | { type: 'index'; target: Node; index: Node }
  | { type: 'operation'; operator: string; operands: Node[] }
  | { type: 'assignment'; target: Node; operator: string; value: Node }
  | { type: 'pipeline'; stages: Stage[] }
  /** The tests run, and then at most one of the bodies. */
  | { type: 'choice'; tests: Node[]; bodies: Node[][] }
  | { type: 'foreach'; variable: string; items: Node; body: Node[] }
  | { type: 'function'; name: string; block: Block }
  | Block
  | Command;
