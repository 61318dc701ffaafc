/** The checkers in a step that could fail, or not run at all, while the step succeeds. */
import { commandsIn, statementsOf } from '../../effects/commands.ts';
import type { ProjectFiles } from '../project-files.ts';
import { resolveFrom, type Script, type ScriptReader } from '../scripts.ts';
import { withVerdict } from '../task-runners/verdicts.ts';
import type { Catalogs, ToolUse } from './catalog.ts';
import { covers } from './coverage.ts';
import { judges } from './roles.ts';
import { compound, isForgiven, isSubstituted, type Line, linesOf } from './shell-lines.ts';
import type { Omission, Split, Step } from './steps.ts';

const heedsFailures = /\bset +-[a-z]*e|errexit|^#!.* -[a-z]*e|\$\?|\btrap .*\bERR\b/m;

/**
 * The commands that may fail while their script succeeds: `a || true`, `a & b` and `a; b`. A runner stops at a line that fails,
 * but a shell that reads a whole file goes on.
 */
function unheeded({ text, folder, isWholeFile }: Line & Pick<Script, 'isWholeFile'>): Line[] {
  const goesOn = isWholeFile || text.startsWith('#!') ? /^[ \t]*[;\n](?:\s|#.*\n)*[^\s#]/ : /^[ \t]*;[ \t]*[^\s#]/;
  const unguarded = heedsFailures.test(text) ? [] : statementsOf(text).filter((each) => !compound.test(each));
  return commandsIn(text).flatMap(({ start, end, folder: own = '.' }) => {
    const [command, rest] = [text.slice(start, end), text.slice(end)];
    // The script may go on to judge what it printed.
    if (isSubstituted(text.slice(0, start)) || command.includes('>')) return [];
    const isInBackground = /^\)? *&(?![&>])/.test(rest) && !/\bwait [-"$%]/.test(rest);
    const isLost =
      isForgiven(rest) || isInBackground || (goesOn.test(rest) && unguarded.some((each) => each.endsWith(command)));
    return isLost ? { text: command, folder: resolveFrom(folder, own) } : [];
  });
}

export class HiddenFailures {
  private readonly reader: ScriptReader;
  private readonly catalogs: Catalogs;
  private readonly root: ProjectFiles;

  constructor(reader: ScriptReader, catalogs: Catalogs, root: ProjectFiles) {
    this.root = root;
    this.catalogs = catalogs;
    this.reader = reader;
  }

  /** For a call of a target that could be skipped or whose failure is ignored: one that always gives a verdict. */
  surerThan(line: Line): string | undefined {
    const text = withVerdict(line, this.root);
    return text && text !== line.text ? text : undefined;
  }

  /** Whether one of its scripts has such a call. */
  maySkip({ scripts }: Step): boolean {
    return scripts.flatMap(linesOf).some((line) => this.surerThan(line));
  }

  lostIn(step: Step): Omission[] {
    return [step, ...step.scripts].flatMap(unheeded).flatMap((line) => {
      const { commands } = this.reader.expand(line.text, line.folder);
      const tool = commands.map((command) => this.catalogs.toolOf(command)).find((each) => each && judges(each));
      return tool ? { command: line.text, why: 'may fail without failing its script', tool } : [];
    });
  }

  /** A script that stays in one piece does not count as a run of those checkers, so that they can be taken elsewhere. */
  without(step: Step, lost: Omission[]): Split {
    const counts = (use?: ToolUse): boolean => !lost.some(({ tool }) => use && tool && covers(tool, use));
    const commands = step.commands.filter((command) => counts(this.catalogs.toolOf(command)));
    const tools = step.tools.filter(counts);
    return tools.some(judges)
      ? { steps: [{ ...step, commands, tools }], omitted: [], isWhole: true }
      : { steps: [], omitted: lost, isWhole: false };
  }
}
