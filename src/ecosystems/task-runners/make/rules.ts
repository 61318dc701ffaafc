/** Reads the variables and the rules of a Makefile, and of the files that it includes. */
import { knownEnvironment, ownFolder, type Read, type Variables } from '../task-file.ts';
import { Conditions } from './conditions.ts';
import { escaped, expand, indexOutside, outputOf } from './expansion.ts';
import { wordsOf } from './functions.ts';

export interface Rule {
  prerequisites: string[];
  /** Those of them that stand after `|`, which never make it run. */
  orderOnly: string[];
  /** As it is written. */
  recipe: string[];
  /** Those that are set for this target alone. */
  variables: Variables;
}

const builtIn = { MAKE: 'make', RM: 'rm -f', CC: 'cc', CXX: 'c++', CURDIR: '$$PWD', PWD: '$$PWD', MAKECMDGOALS: '' };
const assignment = /^(?:(?:export|override)\s+)*([^\s:=?+!]+)\s*(:{0,3}=|[?+!]=)\s*(.*)$/s;

const isCommand = (code: string): boolean =>
  /^[@\w./-][^:]*$/.test(code) &&
  !assignment.test(code) &&
  !/^(?:[-s]?include|(?:un)?export|override|private|undefine|vpath|load)\b/.test(code);

export class Makefile {
  readonly rules = new Map<string, Rule>();
  readonly variables: Variables;
  /** The Makefile, and those that it includes. */
  readonly included = new Set<string>();
  /** The names of variables. One that is exported for a single target has that target and a space before it. */
  readonly exported = new Set<string>();
  /** The first line of a recipe that starts with spaces. */
  unindented?: string;
  private readonly conditions = new Conditions();
  private readonly read: Read;
  private readonly given: Variables;
  /** The rules to which a line that starts with a tab belongs. */
  private current: Rule[] = [];

  constructor(file: string, read: Read, given: Variables) {
    this.read = read;
    this.given = given;
    this.variables = new Map([...Object.entries(builtIn), ...knownEnvironment, ...given]);
    this.include(file);
  }

  private include(file: string): void {
    if (this.included.has(file)) return;
    this.included.add(file);
    this.variables.set('MAKEFILE_LIST', [...this.included].join(' '));
    const lines = (this.read(file) ?? '')
      .replace(/[ \t]*\\\r?\n[ \t]*/g, ' ')
      .split(/\r?\n/)
      .values();
    for (const line of lines) {
      const code = line.replace(/(?<!\\)#.*/, '').trim();
      const [, defined] = /^(?:(?:export|override) )*define\s+([^\s=]+)/.exec(code) ?? [];
      if (line.startsWith('\t') && this.current.length > 0) this.addToRecipe(line);
      else if (defined) this.assign(`${defined} = ${bodyOfDefinition(lines)}`, this.variables);
      else if (code && !this.conditions.take(code, this.variables)) {
        if (line.startsWith(' ') && this.current.length > 0 && isCommand(code)) this.unindented ??= code;
        this.take(code);
      }
    }
  }

  private addToRecipe(line: string): void {
    if (this.conditions.isPossible && line.trim()) for (const { recipe } of this.current) recipe.push(line.trim());
  }

  private take(line: string): void {
    if (this.conditions.isPossible) this.current = [];
    const [, exported] = /^export\s+([\w ]+)/.exec(line) ?? [];
    if (this.conditions.isLikely) for (const name of this.words(exported)) this.exported.add(name);
    if (this.assign(line, this.variables) || !this.conditions.isPossible) return;
    const [, files] = /^[-s]?include\s+(.*)/.exec(line) ?? [];
    for (const file of this.words(files)) this.include(file.replace(`${ownFolder}/`, ''));
    const colon = files ? -1 : indexOutside(line, ':');
    if (colon > 0) this.addRule(this.words(line.slice(0, colon)), line.slice(colon).replace(/^:+\s*/, ''));
  }

  /** Make joins the prerequisites of all rules for one target. */
  private addRule(names: string[], rest: string): void {
    const rules = names.map((name) => {
      const rule: Rule = this.rules.get(name) ?? { prerequisites: [], orderOnly: [], recipe: [], variables: new Map() };
      this.rules.set(name, rule);
      return rule;
    });
    const [, exported] = /^export\s+(\w+)/.exec(rest) ?? [];
    if (exported) for (const name of names) this.exported.add(`${name} ${exported}`);
    if (rules.every((rule) => this.assign(rest, rule.variables))) return;
    const [needed, ...inline] = rest.split(';');
    for (const rule of rules) rule.prerequisites.push(...this.words(needed).filter((word) => word !== '|'));
    for (const rule of rules) rule.orderOnly.push(...this.words(needed?.split('|')[1]));
    this.current = rules;
    this.addToRecipe(inline.join(';'));
  }

  /** Whether the line was an assignment. */
  assign(line: string, scope: Variables): boolean {
    const [, written, operator = '', value = ''] = assignment.exec(line) ?? [];
    if (!written) return false;
    const name = expand(written, this.variables);
    if (this.given.has(name) || !this.conditions.isLikely) return true;
    const before = scope.get(name) ?? this.variables.get(name);
    if (operator === '?=') scope.set(name, before ?? value);
    else if (operator === '+=') scope.set(name, `${before ?? ''} ${value}`.trim());
    else if (operator === '!=') scope.set(name, escaped(outputOf(expand(value, this.variables))));
    else scope.set(name, operator === '=' ? value : escaped(expand(value, this.variables)));
    return true;
  }

  /** A computed folder, with all its spaces, is a part of a word. */
  private words(text = ''): string[] {
    return wordsOf(expand(text, this.variables).replace(/\$\(.*?\)+/g, '$COMPUTED'));
  }
}

function bodyOfDefinition(lines: Iterator<string>): string {
  const body: string[] = [];
  for (let line = lines.next(); !line.done && !/^\s*endef\b/.test(line.value); line = lines.next())
    body.push(line.value.trim());
  return body.join('\n');
}
