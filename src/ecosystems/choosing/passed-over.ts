/** Notes on what CI runs as a check and no chosen check does. */
import { listed } from '../../platform/wording.ts';
import { isManifest } from '../index.ts';
import type { Command, ScriptReader } from '../scripts.ts';
import type { CiLine } from './automation/jobs.ts';
import type { Catalogs, ToolUse } from './catalog.ts';
import type { Chooser } from './chooser.ts';
import { covers } from './coverage.ts';
import { roleNamed } from './roles.ts';
import { judges } from './steps.ts';
import { checkingRoleOf, otherRunner } from './unknown-checkers.ts';

const plumbing =
  /^(?:git|gh|curl|wget|ls|rm|cp|mv|mkdir|chmod|find|diff|jq|tar|sudo|apt(?:-get)?|docker|coverage|codecov|which|env|\W.*|.*=.*)$/;

export function notesOnPassedOver(
  lines: CiLine[],
  { checks, notes }: Chooser,
  catalogs: Catalogs,
  reader: ScriptReader,
): string[] {
  const told = [...notes].join('\n');
  const [commands, tools] = [checks.flatMap((check) => check.commands), checks.flatMap((check) => check.tools)];
  const isMissed = (command: Command, { text, title }: CiLine, isAlone: boolean): boolean => {
    const [program = ''] = command.words;
    const words = command.words.join(' ');
    if (told.includes(`\`${words}\``)) return false;
    if (commands.some((each) => each.folder === command.folder && each.words.join(' ') === words)) return false;
    const tool = catalogs.toolOf(command);
    if (tool) {
      const folder = tool.folder.includes('$') ? undefined : tool.folder;
      // A manifest, such as a solution file, stands for the folders of its projects.
      const targetsFor = (own: ToolUse): string[] => (own.targets.some(isManifest) ? [] : tool.targets);
      const isDone = tools.some((own) =>
        covers(own, { ...tool, folder: folder ?? own.folder, targets: targetsFor(own), strictness: [] }),
      );
      return judges(tool) && !isDone && catalogs.hazardOf(command) !== 'rewrites files';
    }
    if (plumbing.test(program) || /^(?:installs|rewrites|starts|changes)/.test(catalogs.hazardOf(command) ?? ''))
      return false;
    if (otherRunner.test(program)) return /\b(?:ci|check|lint|test)/.test(words);
    return judges({
      role:
        checkingRoleOf(command, isAlone ? title : '') ??
        (isAlone
          ? roleNamed(
              text
                .replace(/ config .*/, '')
                .split(' ', 3)
                .join(' '),
            )
          : undefined),
    });
  };
  const whyNot = (command: Command, { passedOver }: CiLine): string => {
    const hazard = catalogs.hazardOf(command);
    if (passedOver) return passedOver;
    if (hazard) return hazard;
    if (otherRunner.test(command.words[0] ?? '')) return 'needs a task runner whose tasks init does not read';
    if (/[$`]|\{\{/.test(command.words.join(' '))) return 'has variables';
    return catalogs.toolOf(command)
      ? 'may repeat a check, or need more than the code'
      : 'starts a program that is not known to only check';
  };

  const byReason = new Map<string, Set<string>>();
  for (const line of lines) {
    if (/\n|^\w+=\$\(/.test(line.text) || told.includes(`\`${line.text}\``)) continue;
    const started = reader.expand(line.text, line.folder).commands;
    const missed = started.find((command) => isMissed(command, line, started.length === 1));
    if (!missed) continue;
    const why = whyNot(missed, line);
    const step = `\`${line.text}\`${line.folder === '.' ? '' : ` in ${line.folder}`}`;
    if ([...byReason.values()].some((steps) => steps.has(step))) continue;
    byReason.set(why, (byReason.get(why) ?? new Set<string>()).add(step));
  }
  return [...byReason].map(
    ([why, steps]) => `Left out CI's ${listed([...steps], 6)}: ${steps.size > 1 ? 'each' : 'it'} ${why}.`,
  );
}
