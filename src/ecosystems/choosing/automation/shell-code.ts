/** The lines in the shell code of a step, and in the shell files that it starts. */
import { assignment } from '../../carried-variables.ts';
import { programOf } from '../../harm.ts';
import { isHelper, type ScriptReader } from '../../scripts.ts';
import type { Catalogs } from '../catalog.ts';
import { roleNamed } from '../roles.ts';
import { decisiveLines, type Line, linesOf, standsAlone } from '../shell-lines.ts';
import { ShellWalk } from '../shell-walk.ts';
import type { CiLine } from './jobs.ts';
import { placesGivenBy, withMore } from './test-variables.ts';

const maxDepth = 4;

/** The lines of a step that sets variables or has functions cannot be read one by one. */
export function statementsIn(step: Line): Line[] {
  const lines = linesOf(step).flatMap(decisiveLines);
  const needsWalk = /^\s*(?:\w+=\S*$|\w+=["'($]|[\w-]+ *\(\) *\{)/m.test(step.text) && !lines.every(standsAlone);
  return needsWalk ? new ShellWalk(step).lines : lines;
}

interface Found {
  walk: ShellWalk;
  isDirect: boolean;
}

/** For the shell files that a line starts, by itself or through scripts and targets. */
function walksBehind({ text, folder }: Line, reader: ScriptReader, depth: number): Found[] {
  const read = (path: string): string | undefined => reader.read(path);
  return (depth < maxDepth ? reader.commandsOf(text, folder) : [])
    .flatMap((command) => reader.follow(command) ?? [])
    .filter(({ inWorkspace }) => !inWorkspace)
    .flatMap(({ file: path, args = [], ...script }): Found | Found[] =>
      script.isWholeFile
        ? { walk: new ShellWalk(script, { path, args, read }), isDirect: true }
        : walksBehind(script, reader, depth + 1).map(({ walk }) => ({ walk, isDirect: false })),
    );
}

/** Tests keep their temporary places among their variables, so that any check which runs them gets these. */
export function withPlaces(line: CiLine, catalogs: Catalogs, reader: ScriptReader): CiLine {
  const { commands, scripts } = reader.expand(line.text, line.folder);
  if (!commands.some((each) => catalogs.toolOf(each)?.role === 'test')) return line;
  const places = placesGivenBy([line.text, ...scripts.map(({ text }) => text)], line.variables);
  const text = line.text.replace(new RegExp(`^(?:${assignment.source} )+`), (start) =>
    start.replace(new RegExp(`${assignment.source} `, 'g'), (whole, name) =>
      name in places && /[$`]/.test(whole) ? '' : whole,
    ),
  );
  return withMore({ ...line, text }, places);
}

/** A shell file may do more than check, so its checks are on offer too. One with many tasks stands only for the chosen one. */
export function withLinesInside(line: CiLine, catalogs: Catalogs, reader: ScriptReader, depth = 0): CiLine[] {
  const walks = line.isAside ? [] : walksBehind(line, reader, depth);
  const all = walks.flatMap(({ walk }) => walk.lines).filter(({ text }) => !isHelper(text.split(' ')[0] ?? ''));
  const isReplaced = all.length > 0 && walks.every(({ walk, isDirect }) => isDirect && walk.dispatches);
  const mayCheck = ({ text, folder }: Line): boolean => {
    const { commands, scripts } = reader.expand(text, folder);
    return (
      scripts.length > 0 ||
      commands.some((each) => catalogs.toolOf(each) ?? roleNamed(each.words[1] ?? '') ?? programOf(each, reader))
    );
  };
  const inner = all.filter((each) => isReplaced || (standsAlone(each) && mayCheck(each)));
  return [
    ...(isReplaced ? [] : [line]),
    ...inner.flatMap((each) => withLinesInside({ ...line, ...each, title: undefined }, catalogs, reader, depth + 1)),
  ];
}
