/** Whether a build or a run of tests in CI is one more check, a repeat of a check, or for other work. */
import { posix } from 'node:path';
import { isRebuilt } from '../file-kinds.ts';
import type { CiLine } from './automation/jobs.ts';
import type { ToolUse } from './catalog.ts';
import { covers, isSelectionOf, picksTests } from './coverage.ts';
import { isSideFolder, pathWithin } from './project-folders.ts';
import { judges } from './roles.ts';
import type { Step } from './steps.ts';
import { isNamedForServer } from './suites/test-names.ts';

/** Scripts that are for something else than the code. */
const chore = /commit|(?<![a-z])(?:size|sbom|artifacts?|release|licen[sc]es?|outdated|(?:auto)?fix)(?![a-z])/i;
/** Runs that need more than the code, or that measure and do not judge. */
const otherWork = /e2e|browser|smoke|bench|perf|visual/i;
/** What is shown beside the product. */
const showcase = /\bdocs?\b|example|storybook|demo/i;
/** Each of these has dependencies of its own, which few people install. */
const sample = /example|sample|demo|fixture|template|playground|testdata|e2e|bench|fuzz|vendor|third/i;
/** The same tests once more on another runtime, and tests against a real service. */
const variant = /(?<![a-z])(?:bun|deno|edge|workerd?|live|slow|functional|acceptance|system)(?![a-z])/i;

/** What a step picks out of its tools' work. */
const selectionOf = ({ tools }: Step): string =>
  tools.flatMap(({ settings, part, targets }) => [settings, part, ...targets]).join(' ');

/** Whatever its name, a folder whose own tests are a check is a part of the product. */
const isBeside = (folder: string, used: ToolUse[]): boolean =>
  isSideFolder(folder) && !used.some((tool) => tool.folder === folder && tool.role === 'test');

/** A compiler counts as a build unless something says otherwise, as the name of the file that starts it may. */
const checksTypes = ({ text, tools }: Step): boolean =>
  tools.length > 0 && tools.every(({ emits }) => emits) && /type[_-]?check|check[_-]?types/.test(text);

/** The sources of such work may well be linted. Integration tests are like any others where CI shows that they need nothing. */
export function isAside(step: Step, { job, isBare, hasCloud }: CiLine, used: ToolUse[]): boolean {
  const { role, script = '', folder, text, tools } = step;
  const onlyReads = role === 'lint' || role === 'format' || role === 'types' || checksTypes(step);
  const isWanted = job !== undefined && !sample.test(folder) && (onlyReads || (role === 'test' && isBare === true));
  if (isBeside(folder, used) && !isWanted) return true;
  // A program of the project's own has been read, which tells more than a name.
  if (tools.length === 0 && isBare && judges(step) && !/e2e|browser|bench|perf|visual/i.test(script))
    return chore.test(script.replace('size', ''));
  if (chore.test(script)) return true;
  if (onlyReads) return false;
  const isOtherWork = (name: string): boolean => otherWork.test(name) || (!isBare && /integ/i.test(name));
  if (isOtherWork(script) || showcase.test(script)) return true;
  if (role === 'build') return isOtherWork(text) || showcase.test(text);
  // What a notebook does is not read.
  if (/\.ipynb| --nb(?:val|make)/.test(text)) return true;
  // One run over all kinds of tests is judged by its tests.
  const picksOnlyOthers =
    tools.some(({ targets }) => targets.every(isOtherWork)) ||
    tools.some(({ settings, part }) => isOtherWork(`${settings} ${part}`));
  const [, picked = ''] = / -run[= ](\S+)/.exec(text) ?? [];
  // Such tests are kept apart from the suite since they fetch or start the device that they talk to.
  const needsDevice = /simulator|emulator/i.test(picked);
  return role === 'test' && (hasCloud === true || picksOnlyOthers || isOtherWork(picked) || needsDevice);
}

/** Whether it leaves out tests which a bare job of CI shows to need nothing. */
export const isPartOfWhole = ({ tools, text }: Step, bare: ToolUse[]): boolean =>
  / --(?:ignore|deselect)| -[mk] .*\bnot /.test(text) &&
  tools.every((tool) => bare.some((use) => use.strictness.length === 0 && covers(use, { ...tool, strictness: [] })));

export const isMainSuite = ({ tools }: Step): boolean =>
  !tools.some(
    (tool) => picksTests(tool) || (tool.role === 'test' && tool.targets.every((path) => showcase.test(path))),
  );

/** A second run of a builder on the same part and settings is a variant, and so is a second way to build an application. */
export const isOtherBuild = (step: Step, used: ToolUse[]): boolean =>
  step.tools.some((tool) => {
    const isAlike = (other: ToolUse): boolean =>
      other.folder === tool.folder &&
      other.part === tool.part &&
      other.settings === (tool.settings ?? other.settings) &&
      (other.name === tool.name || Boolean(other.readsSources && tool.readsSources));
    const isForSide =
      isBeside(tool.folder, used) ||
      [...tool.targets.filter((path) => !isRebuilt(path)), posix.dirname(tool.settings ?? '.')].some(isSideFolder);
    return tool.role !== 'generate' && (!isForSide || checksTypes(step)) && !used.some(isAlike);
  });

/** Tests that no check runs yet: those of another runner, of other settings or in other folders. */
export function isOtherSuite(step: Step, line: CiLine, used: ToolUse[]): boolean {
  // Beside a database, only a suite with settings of its own may be one that does without.
  const name = `${step.script} ${selectionOf(step)}`;
  const mayDoWithout = step.tools.some(({ settings }) => settings) && !isNamedForServer(name);
  if ((line.hasDatabase && !mayDoWithout) || variant.test(name)) return false;
  return step.tools.some((tool) => {
    if (tool.role !== 'test' || picksTests(tool)) return false;
    const reaches = (use: ToolUse): boolean =>
      use.folder === tool.folder ||
      use.targets.some((target) => pathWithin(posix.join(use.folder, target), tool.folder) !== undefined);
    const uses = used.filter((use) => use.name === tool.name && reaches(use));
    if (uses.length === 0) return step.script !== undefined || line.isBare === true;
    // It takes the place of a run that lacks its selection.
    if (uses.some((use) => isSelectionOf(tool, use) && tool.strictness.length > use.strictness.length)) return true;
    // A run over everything may take in what the project's own script keeps apart on purpose.
    const isApart =
      (tool.settings ?? tool.part) !== undefined || !tool.targets.some((path) => /^(?:\.|src|tests?)$/.test(path));
    return (isApart || line.isBare === true) && uses.some(({ folder }) => folder === tool.folder);
  });
}
