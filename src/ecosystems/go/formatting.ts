/**
 * Go's formatters exit with 0 whatever they find, so each project has shell code of its own around them: it tests their
 * output, or lets them write and asks git. What it requires is read from the commands, and checked in one way.
 */

import { quoted } from '../../platform/text.ts';
import { readYaml } from '../choosing/automation/yaml-files.ts';
import { pathWithin } from '../choosing/project-folders.ts';
import type { Formatter } from '../detection.ts';
import { type ProjectFiles, rootOf } from '../project-files.ts';
import type { Command } from '../scripts.ts';
import { tableAt, tablesIn, textsIn } from '../tables.ts';

export interface Formatting {
  /** Each formatter with the flags that decide its style, as in `gofumpt -extra`. */
  formatters: { name: string; command: string }[];
  requiresTidyModule: boolean;
  /** What `golangci-lint fmt` would change. */
  requiresFormatOfLinter: boolean;
  /** What `go fix` would change. */
  requiresFixes: boolean;
}

/** Each of them does all that gofmt does. */
export const formatterNames = 'gofumpt|goimports|golines|gofmt';
const isFormatter = new RegExp(`^(?:${formatterNames})$`);
const styleFlag = /^(?:-s|-extra|--(?:no-)?(?:shorten-comments|reformat-tags|chain-split-dots|ignore-generated))$/;
const styleOption = /^(?:-local|-lang|-modpath|-m|-t|--max-len|--tab-len|--base-formatter)(?:=|$)/;
const hooks: Record<string, string> = { 'go-fmt': 'gofmt', 'go-imports': 'goimports', 'go-fumpt': 'gofumpt' };

function styleOf(args: string[]): string[] {
  const kept = args.flatMap((word, at) => {
    if (styleOption.test(word)) return [word.includes('=') ? [word] : args.slice(at, at + 2)];
    return styleFlag.test(word) ? [[word]] : [];
  });
  return kept.filter((words) => !words.join().includes('$')).flatMap((words) => words.map(quoted));
}

/** A command that writes is a requirement only if git is asked afterwards whether it has changed anything. */
function requiredIn(commands: Command[]): Command[] {
  const lines = commands.map(({ words }) => words.join(' '));
  const comparison = lines.findLastIndex((line) => /^git (?:--no-pager )?(?:diff|status)/.test(line));
  const onlyReports = (line = ''): boolean =>
    !/^go (?!fix -diff)| -[a-z]?w[a-z]?(?: |$)| --write-output|^golangci-lint fmt(?!.* (?:--diff|-d)\b)/.test(line);
  return commands.filter((_, at) => at < comparison || onlyReports(lines[at]));
}

function inHooks(root: ProjectFiles): string[][] {
  return tablesIn(readYaml(root, '.pre-commit-config.yaml').repos)
    .flatMap((repo) => tablesIn(repo.hooks))
    .map(({ id, entry, args }) => {
      const name = String(id).replace(/-repo$/, '');
      return [...(textsIn(entry)[0] ?? hooks[name] ?? name).split(' '), ...textsIn(args)];
    });
}

/** The formatters that a text starts with flags, such as `gofmt -s -l`. */
export const formatterRunsIn = (text: string, { folder }: ProjectFiles): Command[] =>
  (text.match(new RegExp(`\\b(?:${formatterNames})(?: -\\w+)+`, 'g')) ?? []).map((line) => {
    const words = line.split(' ');
    return { words, path: words[0] ?? '', folder };
  });

/** `modules` are the folders of those that the project stands for. */
export function formattingOf(project: ProjectFiles, modules: string[], runs: Command[][]): Formatting {
  const isInModule = (folder: string): boolean => modules.includes(pathWithin(project.folder, folder) ?? '');
  const required = runs.flatMap(requiredIn);
  const uses = [
    ...required.filter(({ folder }) => pathWithin(folder, project.folder) !== undefined || isInModule(folder)),
    ...inHooks(rootOf(project)).map((words) => ({ words, launcher: undefined })),
  ].flatMap(({ words, launcher }) => {
    const [first = '', ...args] = words[0] === 'go' && words[1] === 'fmt' ? ['gofmt'] : words;
    // A variable with the formatter's path is named after it.
    const name = /^\$\{?(\w+?)(?:_BIN)?\}?$/.exec(first)?.[1]?.toLowerCase() ?? first;
    const program = launcher?.startsWith('go ') && !launcher.includes('@') ? launcher : name;
    return isFormatter.test(name) ? { name, command: [program, ...styleOf(args)].join(' ') } : [];
  });
  const formatters = formatterNames.split('|').flatMap((name) => uses.find((use) => use.name === name) ?? []);
  const requires = (line: RegExp): boolean =>
    required.some(({ words, folder }) => folder === project.folder && line.test(words.join(' ')));
  return {
    formatters,
    requiresTidyModule: requires(/^go mod tidy/),
    requiresFormatOfLinter: requires(/^golangci-lint fmt(?: --diff| -d)?(?: \.\/\.{3})?$/),
    requiresFixes: requires(/^go fix -diff \.\/\.{3}$/),
  };
}

/**
 * Fails on any file that the formatter lists. The pipe hides its exit code, so a formatter that is missing, or that
 * cannot parse a file, adds a line of its own.
 */
export const formatCheck = (command: string, project: ProjectFiles): string =>
  `! (${command} -l . || echo failed) | ${project.find('vendor') ? 'grep -v ^vendor/' : 'grep .'}`;

/** An edited file is formatted as the checks want it. golangci-lint has formatters of its own, from version 2 on. */
export function editRule({ formatters }: Formatting, project: ProjectFiles): Formatter {
  const inLinter = textsIn(tableAt(readYaml(project, '.golangci.yml', '.golangci.yaml'), 'formatters').enable);
  const rule = (name: string, format: string): Formatter => ({ name, extensions: ['go'], format });
  if (formatters.length === 0 && inLinter.some((name) => name !== 'gofmt'))
    return rule('golangci-lint fmt', 'golangci-lint fmt {file}');
  const format = formatters.map(({ command }) => `${command} -w {file}`).join(' && ');
  return rule(formatters[0]?.name ?? 'gofmt', format || 'gofmt -w {file}');
}
