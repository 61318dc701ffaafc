/** A linter that CI gives a list of files, such as those that a branch has changed, as a check with `{files}`. */

import { commandsIn } from '../../../effects/commands.ts';
import type { ProjectFiles } from '../../project-files.ts';
import type { ScriptReader } from '../../scripts.ts';
import { type Line, standsAlone } from '../shell-lines.ts';
import { lineOver } from './hook-arguments.ts';
import { type Filter, filterOf, hasType, scopeOf } from './hook-files.ts';
import { hookTools } from './hook-tools.ts';

const lastVariable = /^(.*) "?\$\{?(\w+)(?:\[@\])?\}?"?$/;
const piped = /^(git .*?) *\| *xargs(?: -[0r]+| --no-run-if-empty)* ([a-z].*)$/;
/** A loop that picks among its files. To pass over those that are gone is no choice. */
const picksSome = /\bcase |=~|\[\[? [^\]]*[!=]= |\bif .*\bgrep\b/;

/** The command that lists the files in a variable: that of a loop, of `read`, or an assignment's. */
function listerOf(name: string, code: string, depth = 0): string | undefined {
  const output = '"?(?:\\$\\((.*)\\)|`(.*)`)"?';
  const ways = [
    `\\bfor ${name} in (?:${output}|\\$\\{?(\\w+)\\}?) *(?:; *do\\b|$)`,
    `^\\s*${name}=${output} *$`,
    `^\\s*(.*?) *\\| *while (?:IFS= )?read (?:-r )?${name}\\b`,
  ];
  const found = ways.flatMap((way) => [...code.matchAll(new RegExp(way.replaceAll('(.*)', '(.*?)'), 'gm'))]);
  const [, inBrackets, inBackticks, other] = (found.length === 1 && found[0]) || [];
  return other && depth === 0 ? listerOf(other, code, 1) : (inBrackets ?? inBackticks);
}

/** In git's patterns, `*` also stands for a slash. */
const pathspecFilter = (specs: string[]): Filter => {
  const patterns = specs.map((spec) => spec.replace(/\/$/, '').replaceAll('.', '\\.').replace(/\*+/g, '.*'));
  return filterOf({ files: specs.length > 0 && !specs.includes('.') ? `^(${patterns.join('|')})(/|$)` : '' });
};

/** Nothing for a command that does more than to list files or to pick from them. */
function filterOfStage([program, ...args]: string[]): Filter | undefined {
  const operands = args.filter((word) => !word.startsWith('-'));
  if (program === 'git') {
    const isDiff =
      operands[0] === 'diff' &&
      args.includes('--name-only') &&
      !args.some((word) => /^--(?:cached|staged)$/.test(word));
    const specs = args.includes('--')
      ? args.slice(args.indexOf('--') + 1)
      : operands.slice(1).filter((word) => !isDiff || word.includes('*'));
    const isPlain = specs.every((spec) => /^[\w.*/-]+$/.test(spec));
    return (isDiff || operands[0] === 'ls-files') && isPlain ? pathspecFilter(specs) : undefined;
  }
  if (program === 'true' || program === 'sort') return () => true;
  const flags = args.filter((word) => word.startsWith('-')).join('');
  if (program !== 'grep' || !/^[-Eevz]*$/.test(flags)) return undefined;
  // Without `-E`, it is the signs with a backslash that have a meaning.
  const extended = (pattern: string): string =>
    flags.includes('E') ? pattern : pattern.replace(/\\?[(){}|+?]/g, (sign) => sign[1] ?? `\\${sign}`);
  return filterOf({ [flags.includes('v') ? 'exclude' : 'files']: operands.map(extended).join('|') });
}

/** `code` is that of the whole step. Only the tools that hooks start are known to take many files at once. */
export function overListedFiles(line: Line, code: string, files: ProjectFiles, reader: ScriptReader): Line {
  const [, inPipe, behindXargs] = (line.text.includes(' diff ') && piped.exec(line.text)) || [];
  const [, text = behindXargs, name] = (!inPipe && lastVariable.exec(line.text)) || [];
  const lister = inPipe ?? (name && !picksSome.test(code) && listerOf(name, code));
  if (!text || !lister || line.folder !== '.' || !standsAlone({ ...line, text })) return line;
  const [command, ...others] = reader.commandsOf(text, '.');
  const tool = hookTools.find((each) => each.reads && each.command.split(' ')[0] === command?.words[0]);
  const filters = commandsIn(lister).map(({ words }) => filterOfStage(words));
  if (!tool || others.length > 0 || !lister.startsWith('git ') || filters.includes(undefined)) return line;
  const paths = files.paths();
  const isListed: Filter = (path) => filters.every((filter) => filter?.(path));
  const isRead: Filter = (path) => tool.reads?.some((type) => hasType(path, type)) === true;
  // A list of all files is sifted in some way that was not seen.
  const scope = scopeOf(paths, paths.every(isListed) ? isRead : isListed);
  return scope.included.length > 0 ? lineOver(text, { takes: 'files' }, scope, '.') : line;
}
