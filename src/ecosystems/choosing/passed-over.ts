/** Notes on what was left out: the steps of a script, and what CI runs as a check and no chosen check does. */
import { posix } from 'node:path';
import { listed } from '../../platform/wording.ts';
import { programOf } from '../harm.ts';
import { isManifest } from '../index.ts';
import type { Command } from '../scripts.ts';
import type { Knowledge } from './accounting.ts';
import type { CiLine } from './automation/jobs.ts';
import type { ToolUse } from './catalog.ts';
import type { Chooser, Chosen } from './chooser.ts';
import { covers } from './coverage.ts';
import { saysChange, saysItChecks, saysOtherWork } from './own-checks.ts';
import { inFolder, isSideFolder, pathWithin } from './project-folders.ts';
import { judges, roleNamed } from './roles.ts';
import type { Omission } from './steps.ts';
import { checkingRoleOf, judgesOtherThings, otherRunner } from './unknown-checkers.ts';

const plumbing = /^(?:gh|git|coverage|env|check|\W.*|.*=.*)$/;
const callsTask = /^(?:make|just|task|mise run|cargo xtask|(?:npm|pnpm|yarn|bun) run) /;
const chore = /install|setup|deps|bootstrap|prepare|build|gen|pack|clean|download|version|tools|cover|report/i;
const startsOwnCode =
  /^(?:(?:ba)?sh |\.\.?\/(?!gradlew|mvnw)|\w+\/|(?:pnpm|yarn|bun|composer) (?!dlx|x )|(?:cargo|go|uv|poetry) run )/;
const setsUp =
  /install|set-?up|bootstrap|download|upload|clean|cache|config|version|report|release|publish|deploy|cover|change(?:set|log)|storybook|docs:|bench|sonar/i;
const maxShown = 6;

const maxChars = 120;

const shown = (command: string): string =>
  `\`${command.replace(new RegExp(`(?:\\n|(?<=^.{${maxChars}}).).*`, 's'), '…')}\``;

/** One note for each offer and reason. A command that several offers come down to is named once. */
export function notesOnOmissions({ leftOut, checks }: Chooser): string[] {
  const tools = checks.flatMap((check) => check.tools);
  const unread = checks.flatMap(({ offline, commands }) => (offline === true ? commands : []));
  const isTakenElsewhere = ({ tool, command }: Omission): boolean =>
    tool
      ? tool.role !== 'test' && judges(tool) && tools.some((own) => covers(own, tool))
      : unread.some(({ words }) => words.join(' ') === command);
  const told = new Set<string>();
  const isNew = ({ folder, command, why }: Omission): boolean => {
    const key = `${folder} ${command} ${why}`;
    return !told.has(key) && Boolean(told.add(key));
  };
  return leftOut.flatMap(({ offer, omitted }) => {
    // A format script is expected to rewrite files.
    const surprising = omitted
      .filter((each) => !isTakenElsewhere(each) && !(offer.role === 'format' && each.why === 'rewrites files'))
      .map((each) => ({ ...each, folder: each.folder ?? offer.folder }))
      .filter(isNew);
    return [...new Set(surprising.map(({ why }) => why))].map((why) => {
      const alike = surprising.filter((each) => each.why === why);
      const commands = alike.map(
        (each) => shown(each.command) + (each.folder === offer.folder ? '' : inFolder(each.folder)),
      );
      const isOffered = ({ command }: Omission): boolean => offer.text.replace(/["']/g, '').endsWith(command);
      const source = alike.some((each) => each.command === offer.text || isOffered(each))
        ? ''
        : `, of ${shown(offer.text)}`;
      const part = alike.some(({ isPart }) => isPart) ? 'a part of ' : '';
      return `Left out ${part}${listed(commands, 3)}${source}${inFolder(offer.folder)}: ${commands.length > 1 ? 'each' : 'it'} ${why}.`;
    });
  });
}

/** For a step of CI with nothing against it. */
function whyNotTaken(tool: ToolUse | undefined, used: ToolUse[], { isBare, folder, text }: CiLine): string {
  if (isSideFolder(folder)) return 'is for a folder beside the product';
  if (tool?.role === 'test' && !isBare) return 'may need what its job sets up';
  if (!tool && /(?<![\w/.-])(?:tests?|build)\b/.test(text)) return 'could not be followed to a known tool';
  return used.some(({ name }) => name === tool?.name)
    ? 'is one more run of a tool that a check has already'
    : 'does not seem to check the code itself';
}

/** `notes` are those that have been given already. */
export function notesOnPassedOver(
  lines: CiLine[],
  notes: string[],
  checks: Chosen[],
  { catalogs, accounting, reader }: Knowledge,
): string[] {
  const told = notes.join('\n');
  const [commands, tools] = [checks.flatMap((check) => check.commands), checks.flatMap((check) => check.tools)];
  const isDone = (tool: ToolUse, hasVariables: boolean): boolean =>
    tools.some((own) => {
      const targets = tool.targets.flatMap((path) => pathWithin(own.folder, posix.join(tool.folder, path)) ?? []);
      const isFromAbove = targets.length === tool.targets.length && pathWithin(tool.folder, own.folder) !== undefined;
      return covers(own, {
        ...tool,
        folder: isFromAbove || tool.folder.includes('$') ? own.folder : tool.folder,
        // A manifest, such as a solution file, stands for the folders of its projects.
        targets: hasVariables || own.targets.some(isManifest) ? [] : isFromAbove ? targets : tool.targets,
        strictness: [],
        limits: own.limits,
      });
    });
  const isTaken = ({ folder, words }: Command): boolean =>
    commands.some((each) => each.folder === folder && each.words.join(' ') === words.join(' '));
  // A build tool's tasks may have been put into one call.
  const isMerged = ({ folder, words }: Command): boolean =>
    commands.some(
      (each) =>
        each.folder === folder &&
        catalogs.signsOf(each)?.takesTasks &&
        words.every((word) => each.words.includes(word)),
    );
  const isMissed = (command: Command, { text, title, isBare, isAside }: CiLine, isAlone: boolean): boolean => {
    const [program = ''] = command.words;
    const words = command.words.join(' ');
    if (told.includes(shown(words))) return false;
    if (isTaken(command) || isMerged(command)) return false;
    const [tool, hazard = ''] = [catalogs.toolOf(command), catalogs.hazardOf(command)];
    if (tool) return judges(tool) && !isDone(tool, words.includes('$')) && hazard !== 'rewrites files';
    const ownProgram = programOf(command, reader);
    const ownFile = ownProgram ?? /^go run (\.\/.*)/.exec(words)?.[1] ?? '';
    if (isAlone && !isAside && /(?<![a-z])(?:check|lint|verify|validate)/.test(posix.basename(ownFile))) return true;
    if (plumbing.test(program) || catalogs.isPlain(command) || judgesOtherThings.test(words)) return false;
    if (/^(?:installs|rewrites|starts|changes|uses)/.test(hazard) && !hazard.includes('database')) return false;
    if (otherRunner.test(program)) return /\b(?:ci|check|lint|test)/.test(words);
    const call = text
      .replace(/ config .*/, '')
      .replace(/^\w+ exec /, '')
      .split(' ', 3)
      .join(' ');
    const isDoubted = accounting.doubtAbout(command) !== undefined;
    // Whatever its name, a task that is no chore may well be a check.
    if (isDoubted && isBare && callsTask.test(text) && !chore.test(text)) return true;
    const lacksBuild = !checks.some(({ role }) => role === 'build');
    if (lacksBuild && !isAside && callsTask.test(text) && / build(?:[: ]|$)/.test(call)) return true;
    const name = text.replace(/\S*\//g, '');
    const mayCheck = ownProgram
      ? !chore.test(name) && !saysChange(name) && !saysOtherWork(name)
      : isDoubted && saysItChecks(text);
    if (isAlone && !isAside && mayCheck) return true;
    const isCheck = isAlone || isDoubted || hazard !== '';
    return judges({ role: checkingRoleOf(command, isAlone ? title : '') ?? (isCheck ? roleNamed(call) : undefined) });
  };

  // A shell file or a target may have no command that would be missed by itself.
  const missedScript = ({ text, folder, title, isAside }: CiLine, started: Command[]): Command | undefined => {
    const [call] = reader.commandsOf(text, folder);
    const isCheck = call && !isAside && reader.follow(call) && saysItChecks(text, title);
    // Other files may have the same helpers.
    const isCovered =
      (started.length > 0 ? started.every(isTaken) : checks.some((check) => check.text === text)) ||
      started.some((each) => catalogs.toolOf(each) ?? (isTaken(each) && !catalogs.isPlain(each)));
    return isCheck && !isCovered ? call : undefined;
  };

  // No list of names and verbs is complete. So any other harmless step that starts the project's own code is named too.
  const isOtherWork = ({ text, isAside, job, passedOver }: CiLine, started: Command[]): boolean => {
    if (isAside || !job || passedOver || setsUp.test(text) || checks.some((check) => check.text === text)) return false;
    const isOpen = (command: Command): boolean => {
      if (isTaken(command) || isMerged(command) || told.includes(shown(command.words.join(' ')))) return false;
      const tool = catalogs.toolOf(command);
      if (tool) return tool.role === 'build' && !isDone(tool, false);
      const isOwn = programOf(command, reader) !== undefined || callsTask.test(text) || startsOwnCode.test(text);
      return isOwn && !catalogs.isPlain(command) && !plumbing.test(command.words[0] ?? '');
    };
    return started.some(isOpen) && !started.some((command) => catalogs.hazardOf(command));
  };

  const others = new Set<string>();
  /** By the reason: each step, with the reason as it reads for that step alone. */
  const byReason = new Map<string, Map<string, string>>();
  for (const line of lines) {
    if (/\n|^\w+=\$\(|^echo /.test(line.text) || told.includes(shown(line.text))) continue;
    const started = reader.expand(line.text, line.folder).commands;
    const first =
      started.find((command) => isMissed(command, line, started.length === 1)) ?? missedScript(line, started);
    if (!first && isOtherWork(line, started)) others.add(shown(line.text) + inFolder(line.folder));
    if (!first) continue;
    // A shell file that is left out as a whole is so for its worst command.
    const missed = (!catalogs.toolOf(first) && [first, ...started].find((each) => catalogs.hazardOf(each))) || first;
    const isPart = started.some((each) => each !== missed && judges(catalogs.toolOf(each) ?? {}) && isTaken(each));
    const step = (isPart ? 'a part of ' : '') + shown(line.text) + inFolder(line.folder);
    if ([...byReason.values()].some((steps) => steps.has(step))) continue;
    const own = catalogs.hazardOf(missed) ?? accounting.doubtAbout(missed);
    const inner = started.length > 1 || !line.text.includes(missed.words.join(' '));
    const why = line.passedOver ?? own ?? whyNotTaken(catalogs.toolOf(missed), tools, line);
    const exactly = why === own && inner ? `runs ${shown(missed.words.join(' '))}, which ${own}` : why;
    byReason.set(why, (byReason.get(why) ?? new Map<string, string>()).set(step, exactly));
  }
  const refusals = [...byReason].map(([why, steps]) => {
    const reason = steps.size > 1 ? `each ${why}` : `it ${[...steps.values()][0]}`;
    return `Left out CI's ${listed([...steps.keys()], maxShown)}: ${reason}.`.replace(
      "CI's a part of",
      "a part of CI's",
    );
  });
  const rest = `CI also runs ${listed([...others], maxShown)}, which init did not take for checks.`;
  return others.size > 0 ? [...refusals, rest] : refusals;
}

export const notesOnActions = (actions: string[]): string[] =>
  actions.length > 0 ? [`Took no checks from ${listed(actions, maxShown)} in CI: init cannot read them.`] : [];

export function notesOnWithheld(checks: Chosen[]): string[] {
  const names = [...new Set(checks.flatMap(({ withheld = [] }) => withheld.map(([name]) => name)))].filter(
    (name) => name !== 'MAKEFLAGS',
  );
  const note = `The tests run without your ${listed(names, maxShown)}, to keep them from your data and accounts.`;
  return names.length > 0 ? [`${note} If they need them, take that out of the check.`] : [];
}
