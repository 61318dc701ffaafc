/** The commands that Make runs for a target. */
import { posix } from 'node:path';
import {
  type TaskFileReader,
  type TaskLine,
  type Variables,
  withBracesExpanded,
  withRelativePaths,
} from '../task-file.ts';
import { escaped, expand, indexOutside } from './expansion.ts';
import { stemOf } from './functions.ts';
import { Makefile, type Rule } from './rules.ts';

const maxDepth = 30;
/** What stands before a command to say how Make runs it. */
const prefix = /^[\s@+-]+/;
const installs = /\b(?:(?:go|cargo) b?install|curl|wget)\b/;
/** Where Go puts the tools that it installs, at the start of a word. */
const goToolFolder = /(?<=^|\s)(?:\$\{GOBIN\}|\$\{GOPATH\}\/bin|\$\{HOME\}\/go\/bin)\/(?=[\w-]+(?: |$))/g;

/** A target without a recipe of its own may have that of a pattern, such as `test-%`. */
function ruleFor(name: string, rules: Map<string, Rule>): (Rule & { stem?: string }) | undefined {
  const own = rules.get(name);
  if (own?.recipe.length) return own;
  for (const [pattern, rule] of rules) {
    const stem = pattern !== '%' && pattern.includes('%') && rule.recipe.length > 0 && stemOf(pattern, name);
    if (!stem) continue;
    const prerequisites = rule.prerequisites.map((each) => each.replace('%', () => stem));
    return { ...rule, stem, prerequisites: [...prerequisites, ...(own?.prerequisites ?? [])] };
  }
  // `%: common-% ;` lends the targets of an included file their short names.
  const lent = rules.get('%')?.prerequisites.map((each) => each.replace('%', () => name)) ?? [];
  const isLent = lent.length > 0 && lent.every((each) => rules.has(each));
  return isLent
    ? { ...(own ?? (rules.get('%') as Rule)), prerequisites: [...lent, ...(own?.prerequisites ?? [])] }
    : own;
}

/** What only a run can tell has become shell code, which Make must not expand again. */
const expandedOnce = (text: string, variables: Variables, scope: Variables): string =>
  text.includes('$$') ? text.replaceAll('$$', () => '$') : escaped(expand(text, variables, scope));

/** `evaluate` takes the text of an `$(eval …)`, and tells whether it could be read. */
function recipeOf(
  name: string,
  rule: Rule & { stem?: string },
  variables: Variables,
  locals: Variables,
  evaluate: (text: string) => boolean,
): string[] {
  const { prerequisites, stem = '' } = rule;
  const automatic = { '@': name, '@D': posix.dirname(name), '@F': posix.basename(name), '*': stem };
  const inputs = { '<': prerequisites[0] ?? '', '^': prerequisites.join(' '), '?': prerequisites.join(' ') };
  const scope = new Map(locals);
  for (const [key, value] of Object.entries({ ...automatic, ...inputs })) scope.set(key, escaped(value));
  return rule.recipe
    .flatMap((line) => {
      const [, text] = /^\$\(eval\s+(.*)\)$/.exec(line.replace(prefix, '')) ?? [];
      const isRead = text && indexOutside(text, ')') < 0 && evaluate(expandedOnce(text, variables, scope));
      return isRead ? [] : expand(line, variables, scope).split('\n');
    })
    .filter((line) => line.replace(prefix, ''));
}

export const readMakefile: TaskFileReader = (file, read, given) => {
  const makefile = new Makefile(file, read, given);
  const { rules, variables, included, unindented } = makefile;
  const isAmong = (special: string, name: string): boolean => rules.get(special)?.prerequisites.includes(name) === true;
  const usesBash = /bash|zsh/.test(variables.get('SHELL') ?? '');
  const ignoresAll =
    rules.get('.IGNORE')?.prerequisites.length === 0 ||
    /(?:^| )(?:-[a-z]*i[a-z]*|--ignore-errors)(?: |$)/.test(variables.get('MAKEFLAGS') ?? '');
  const alwaysRuns = (name: string, { prerequisites, orderOnly }: Rule): boolean =>
    [name, ...prerequisites.filter((each) => !orderOnly.includes(each))].some(
      (each) => each === 'FORCE' || isAmong('.PHONY', each),
    );
  const environmentOf = (target: string, locals: Variables, exported: Set<string>): Variables => {
    const own = [...exported].map((each) => each.replace(`${target} `, '')).filter((each) => !each.includes(' '));
    return new Map(own.map((each) => [each, expand(`$(${each})`, variables, locals)]));
  };
  const names = [...rules.keys()].filter((name) => !/^\.[A-Za-z_]+$|%/.test(name));

  /** `%: ; task $@` hands each goal without a rule to another runner. */
  const forwarding = (depth: number): Rule | undefined =>
    depth === 0 && rules.get('%')?.recipe.some((line) => / \$@$/.test(line)) ? rules.get('%') : undefined;

  function linesOf(goals: string[]): TaskLine[] {
    const seen = new Set<string>();
    // The tools that a rule would install into the project. Without that rule, only one on PATH can be counted on.
    const tools: string[] = [];
    // What a recipe assigns holds for the rest of the run.
    const [current, exported] = [new Map(variables), new Set(makefile.exported)];
    const evaluate = (text: string): boolean => {
      const [, name] = /^export\s+(\w+)/.exec(text) ?? [];
      if (name) exported.add(name);
      return makefile.assign(text, current) || name !== undefined;
    };
    const visit = (name: string, inherited: Variables, depth: number): TaskLine[] => {
      const rule = seen.has(name) || depth > maxDepth ? undefined : (ruleFor(name, rules) ?? forwarding(depth));
      seen.add(name);
      if (!rule) return [];
      const locals = new Map([...inherited, ...rule.variables]);
      const before = rule.prerequisites.flatMap((each) => visit(each, locals, depth + 1));
      const written = recipeOf(name, rule, current, locals, evaluate);
      const recipe = written.map((line) => line.replace(prefix, '').trim());
      if (name.includes('bin/') && recipe.some((line) => installs.test(line))) {
        tools.push(name);
        // No part of an installation makes sense without the others.
        return [...before, { name, text: `{ ${recipe.join('\n')}\n}` }];
      }
      const texts = (rules.has('.ONESHELL') ? [recipe.join('\n')] : recipe).map((text) =>
        tools.reduce((line, tool) => line.replaceAll(`${tool} `, `${posix.basename(tool)} `), `${text} `).trim(),
      );
      // A recipe that leaves a mark is skipped from its second run on.
      const leavesMark = recipe.includes(`touch ${name}`);
      const environment = environmentOf(name, new Map([...current, ...locals]), exported);
      const own = texts.map((text, at) => ({
        name,
        text: withRelativePaths((usesBash ? withBracesExpanded(text) : text).replace(goToolFolder, '')),
        environment,
        mayFail: ignoresAll || isAmong('.IGNORE', name) || /^[\s@+]*-/.test(written[at] ?? ''),
        skipped: alwaysRuns(name, rule) ? undefined : leavesMark || { ifThere: name },
      }));
      return [...before, ...own];
    };
    const usual = variables.has('.DEFAULT_GOAL') ? [expand('$(.DEFAULT_GOAL)', variables)] : names.slice(0, 1);
    // Before any goal, Make brings the files that it includes up to date. One that is only copied is made once.
    const remade = [...included].filter((each) =>
      rules.get(each)?.recipe.some((line) => !/^(?:cp|touch|echo|printf|:|true)(?: |$)/.test(line.replace(prefix, ''))),
    );
    return [...remade, ...(goals.length > 0 ? goals : usual)].flatMap((goal) => visit(goal, new Map(), 0));
  }
  const remakesFiles = (goals: string[]): boolean =>
    [...included].some((each) => ruleFor(each, rules)) ||
    linesOf(goals).some(({ name, text }) => /[./]/.test(name) || /\bmake\b/.test(text));
  const isRefused = unindented !== undefined && !variables.has('.RECIPEPREFIX');
  const fault = isRefused ? `has spaces in place of a tab before \`${unindented}\`` : undefined;
  return { names, fault, linesOf, remakesFiles };
};
