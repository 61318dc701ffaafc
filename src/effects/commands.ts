/**
 * The commands that a POSIX command line spells out, for code that needs to know what a check or a script starts.
 * Nothing is expanded and no file is read. To learn what a command would do, use `analyse`.
 */
import { posix } from 'node:path';
import { type Command, forEachChild, parse, type SyntaxNode, type Word } from 'unbash';

export interface SimpleCommand {
  /** The program and its arguments, without their quotes. Variables and globs stay as written: `$HOME`, `*.js`. */
  words: string[];
  /**
   * Where it runs after any `cd`: `.`, a path relative to where the line starts, or an absolute path.
   * Undefined if the text does not tell, as after `cd "$DIR"`.
   */
  folder: string | undefined;
  /** The `NAME=value` words before the program. */
  assignments: Record<string, string>;
  /** The files that it reads with `<`. */
  inputFiles: string[];
  /** Those that it writes with `>` or `>>`. */
  outputFiles: string[];
  /** Offsets into the text. A command within `sh -c '…'` or backticks has those of the whole string. */
  start: number;
  end: number;
}

/** One shell process, as far as it matters here. */
interface ShellPosition {
  folder: string | undefined;
  /** Set where the parser's offsets count from the start of an inner string. */
  span?: { start: number; end: number };
}

/** Every simple command that starts a program, wherever it stands, in the order of the text. */
export function commandsIn(text: string): SimpleCommand[] {
  const found: SimpleCommand[] = [];
  collect(parse(text), { folder: '.' }, found);
  return found;
}

function collect(node: SyntaxNode, shell: ShellPosition, found: SimpleCommand[]): void {
  const visitChildren = (state: () => ShellPosition): void =>
    void forEachChild(node, (child) => void collect(child, state(), found));
  /** For commands that may not run: if one of them changes the folder, it is unknown afterwards. */
  const perhaps = (child: SyntaxNode): void => {
    const inner = { ...shell };
    collect(child, inner, found);
    if (inner.folder !== shell.folder) shell.folder = undefined;
  };

  if (node.type === 'Command') collectCommand(node, shell, found);
  else if (node.type === 'CommandExpansion' && node.script?.source !== undefined)
    collect(node.script, { ...shell, span: shell.span ?? { start: node.pos, end: node.end } }, found);
  else if (startsSubshells(node)) visitChildren(() => ({ ...shell }));
  else if (node.type === 'AndOr')
    for (const [index, command] of node.commands.entries()) {
      if (node.operators[index - 1] === '||') perhaps(command);
      else collect(command, shell, found);
    }
  else if (['If', 'Case', 'For', 'ArithmeticFor', 'Select', 'While', 'Function'].includes(node.type))
    forEachChild(node, perhaps);
  else visitChildren(() => shell);
}

function startsSubshells(node: SyntaxNode): boolean {
  if (node.type === 'Pipeline') return node.commands.length > 1;
  if (node.type === 'Statement') return node.background === true;
  return ['Subshell', 'Coproc', 'CommandExpansion', 'ProcessSubstitution'].includes(node.type);
}

function collectCommand(node: Command, shell: ShellPosition, found: SimpleCommand[]): void {
  const args = node.name ? [node.name, ...node.args] : [];
  const words = args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text));
  const redirected = (...operators: string[]): string[] =>
    node.redirects.flatMap((item) =>
      operators.includes(item.operator) && 'target' in item && item.target ? [item.target.value] : [],
    );
  if (words.length > 0)
    found.push({
      words,
      folder: shell.folder,
      assignments: Object.fromEntries(
        node.prefix.flatMap((item) =>
          item.type === 'Assignment' && item.value.type === 'Word' ? [[item.name, item.value.value]] : [],
        ),
      ),
      inputFiles: redirected('<'),
      outputFiles: redirected('>', '>>'),
      ...(shell.span ?? { start: node.pos, end: node.end }),
    });
  forEachChild(node, (child) => void collect(child, shell, found));

  const [program, ...rest] = args.filter((arg) => arg.type === 'Word');
  if (!program) return;
  if (program.value === 'cd' || program.value === 'pushd') shell.folder = folderAfter(shell.folder, rest);
  else if (program.value === 'popd') shell.folder = undefined;
  else if (/^(?:ba|da|z)?sh$/.test(posix.basename(program.value))) {
    const flag = rest.findIndex(({ value }) => /^-[a-z]*c[a-z]*$/.test(value));
    const code = flag < 0 ? undefined : rest[flag + 1];
    if (code) collect(parse(code.value), { ...shell, span: shell.span ?? { start: code.pos, end: code.end } }, found);
  }
}

function folderAfter(folder: string | undefined, args: Word[]): string | undefined {
  const target = args.find(({ value }) => !['-L', '-P', '--'].includes(value))?.value;
  if (target === undefined || /^[-+~]|[$`*?]/.test(target)) return undefined;
  if (posix.isAbsolute(target)) return posix.resolve(target);
  return folder === undefined ? undefined : posix.join(folder, target, '.').replace(/(?<=.)\/$/, '');
}

/** Builtins whose effect lasts for the rest of the line. */
const statefulBuiltins = 'cd pushd popd export unset source . set shopt umask ulimit alias trap eval exec';

function changesShell(node: SyntaxNode, allowed: string[]): boolean {
  if (startsSubshells(node)) return false;
  if (node.type === 'Function') return true;
  if (node.type === 'Command')
    return !node.name || (statefulBuiltins.split(' ').includes(node.name.value) && !allowed.includes(node.name.value));
  let changes = false;
  forEachChild(node, (child) => {
    changes ||= changesShell(child, allowed);
  });
  return changes;
}

/**
 * The steps of `a && b && c`, each of which can be run alone. Any other text is a single step, and so is a chain in
 * which a step changes the shell for those after it, as `cd` or `export` does. The caller sees to the `allowed` ones.
 */
export function chainOf(text: string, allowed: string[] = []): string[] {
  const { commands, errors } = parse(text);
  const [statement] = commands;
  if (errors?.length || commands.length !== 1 || !statement || statement.background) return [text];
  const chain = statement.command;
  if (chain.type !== 'AndOr' || chain.operators.includes('||') || changesShell(chain, allowed)) return [text];
  return chain.commands.map(({ pos, end }) => text.slice(pos, end));
}

/** The parts of a script that newlines and semicolons keep apart. A text that does not parse is a single one. */
export function statementsOf(text: string): string[] {
  const { commands, errors } = parse(text);
  const staysWhole = errors?.length || text.includes('<<') || commands.some(({ background }) => background);
  return staysWhole ? [text] : commands.map(({ pos, end }) => text.slice(pos, end).replace(/\s*;$/, ''));
}
