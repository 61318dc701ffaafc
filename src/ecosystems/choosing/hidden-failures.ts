/** The checkers in a step that could fail, or not run at all, while the step succeeds. */
import { commandsIn } from '../../effects/commands.ts';
import { lostFailures } from '../../effects/exit-codes.ts';
import type { ProjectFiles } from '../project-files.ts';
import { resolveFrom, type Script, type ScriptReader } from '../scripts.ts';
import { withVerdict } from '../task-runners/verdicts.ts';
import type { Catalogs, ToolUse } from './catalog.ts';
import { covers } from './coverage.ts';
import { judges } from './roles.ts';
import { type Line, linesOf } from './shell-lines.ts';
import type { Omission, PlacedOmission, Split, Step } from './steps.ts';

/** The commands whose failure is lost. Where one's output goes to a file, the script may go on to judge that. */
function unheeded({ text, folder, isWholeFile }: Line & Pick<Script, 'isWholeFile'>): Line[] {
  const lost = lostFailures(text, !isWholeFile && !text.startsWith('#!'));
  return commandsIn(text)
    .filter(({ start, outputFiles }) => lost.includes(start) && outputFiles.every((file) => file === '/dev/null'))
    .map(({ start, end, folder: own = '.' }) => ({ text: text.slice(start, end), folder: resolveFrom(folder, own) }));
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

  lostIn(step: Step): PlacedOmission[] {
    return [step, ...step.scripts].flatMap(unheeded).flatMap((line) => {
      const { commands } = this.reader.expand(line.text, line.folder);
      const tool = commands.map((command) => this.catalogs.toolOf(command)).find((each) => each && judges(each));
      return tool ? { command: line.text, why: 'may fail without failing its script', tool, folder: line.folder } : [];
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
