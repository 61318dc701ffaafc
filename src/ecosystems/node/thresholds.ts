/** Coverage only slows a check down and leaves a folder behind, unless Jest or Vitest fails a run that has too little. */
import { commandsIn } from '../../effects/commands.ts';
import type { HazardInSettings } from '../choosing/catalog.ts';
import type { Chooser, Chosen } from '../choosing/chooser.ts';
import { filesAt, type ProjectFiles } from '../project-files.ts';
import { quoted } from '../scripts.ts';
import { plainScript } from './plain-script.ts';
import { unwrapOnce } from './script-calls.ts';
import { settingsText } from './suite.ts';

const runner = /^(?:jest|vitest)$/;
const measures = / --(?:coverage(?:\.enabled)?|collectCoverage)(?:=true)?(?= |$)(?! false)/;
const measuresBySettings = /\bcollectCoverage"?: *true|\bcoverage: *\{(?:[^{}]|\{[^{}]*\})*?\benabled: *true/;
const threshold = /\b(?:thresholds|coverageThreshold)"?:| --coverage(?:\.thresholds\.|Threshold)/;
const coverageOption = /^--(?:coverage[.A-Z]|collectCoverageFrom)/;
const outputFolder = /\b(?:reports|coverage)Directory["']?[:= ] *["']?(?:<rootDir>\/)?([\w./-]+)/;
const keepsThresholds = '--coverage.thresholds.autoUpdate=false';
const rewritesThresholds = 'rewrites the coverage thresholds in its settings';
const updates = /\bautoUpdate(?:: *(?! |false)|=true| |$)/;

/** Without the comments, in which Jest's template lists every setting. */
const settingsOf = (words: string[], files: ProjectFiles): string =>
  settingsText(words, files.read).replace(/^\s*\/\/.*/gm, '');

const isMeasured = (words: string[], settings: string): boolean =>
  measures.test(words.join(' ')) || measuresBySettings.test(settings);

/** Vitest does not take its short switch beside an option with a dot. */
const spelled = (text: string): string =>
  text.includes(' --coverage.') ? text.replace(/ --coverage(?:=true)?(?= |$)/, ' --coverage.enabled') : text;

export const updatesThresholds: HazardInSettings = ({ words }, files) => {
  if (words[0] !== 'vitest' || words.includes(keepsThresholds)) return undefined;
  const settings = settingsOf(words, files);
  if (!isMeasured(words, settings) || !updates.test(`${settings}\n${words.join(' ')}`)) return undefined;
  return {
    why: rewritesThresholds,
    narrow: (text) =>
      /[<>|;]/.test(text)
        ? undefined
        : spelled(`${text.replace(/ --coverage\.thresholds\.autoUpdate\S*/, '')} ${keepsThresholds}`),
  };
};

/** The words of each command that a text comes down to, through the scripts of its own package. */
function commandsBehind(text: string, files: ProjectFiles, depth = 0): string[][] {
  const bare = (words: string[]): string[] => {
    const inner = unwrapOnce(words);
    return inner ? bare(inner) : words;
  };
  return commandsIn(text).flatMap((command) => {
    const words = bare(command.words);
    const scripts = (depth < 5 && plainScript(words, files.read)) || [];
    if (scripts.length > 0) return scripts.flatMap((script) => commandsBehind(script, files, depth + 1));
    return [/^(?:pnpm|yarn|bun)$/.test(words[0] ?? '') ? words.slice(words[1] === 'run' ? 2 : 1) : words];
  });
}

/** The options that shape the coverage, each with its value. */
const optionsIn = (words: string[]): string[] =>
  words.filter(
    (word, at) =>
      coverageOption.test(word) ||
      (/^[^-]/.test(word) && /^[^=]*$/.test(words[at - 1] ?? '') && coverageOption.test(words[at - 1] ?? '')),
  );

/** What chooses a run's settings and tests. */
const selectionOf = (words: string[]): string =>
  words
    .filter((word) => !optionsIn(words).includes(word))
    .filter(
      (word, at, all) =>
        /^--(?:config|project|shard)/.test(word) ||
        (/^(?!-|run$|\d)/.test(word) && !/^--reporters?$/.test(all[at - 1] ?? '')),
    )
    .join(' ');

/** The check's text with further arguments for its runner, if that is its last command. */
function withArguments({ text }: Chosen, words: string[], args: string[], files: ProjectFiles): string | undefined {
  if (/[<>|;]/.test(text)) return undefined;
  const needsDashes = /(?:^|&& )(?:\w+=\S* )*npm (?!.*(?:&&| -- ))/.test(text);
  const longer = [text, ...(needsDashes ? ['--'] : []), ...args.map(quoted)].join(' ');
  const arrives = commandsBehind(longer, files).some((each) => each.join(' ') === [...words, ...args].join(' '));
  return arrives ? longer : undefined;
}

const withoutCoverage = (text: string): string => text.replace(new RegExp(measures, 'g'), '').replace(/ --$/, '');

/** Gives a test check the thresholds that CI enforces, and takes from it the coverage that judges nothing. Answers with notes. */
export function settleCoverage(check: Chosen, { leftOut }: Chooser, project: ProjectFiles): string[] {
  const [own, ...others] = check.commands.filter(({ words }) => runner.test(words[0] ?? ''));
  if (!own || others.length > 0 || own.folder !== check.folder) return [];
  const files = filesAt(own.folder, project);
  const { words } = own;
  const settings = settingsOf(words, files);
  const isPart = leftOut.some(
    ({ offer, omitted }) =>
      offer === check.offer && omitted.some(({ isPart, why }) => isPart && why !== rewritesThresholds),
  );
  const ofCi = leftOut
    .filter(({ offer }) => offer.isRequired && offer.folder === files.folder)
    .flatMap(({ offer }) => commandsBehind(offer.text, files))
    .filter((each) => each[0] === words[0] && (isPart || selectionOf(each) === selectionOf(words)));
  const strict = [words, ...ofCi].find(
    (each) => isMeasured(each, settings) && threshold.test(`${settings} ${each.join(' ')}`),
  );
  if (!strict) {
    if (check.offer.isRequired) check.text = withoutCoverage(check.text);
    return [];
  }

  const where = files.folder === '.' ? '' : ` in ${files.folder}`;
  const unchecked = (why: string): string[] => [`The coverage thresholds${where} are not checked: ${why}.`];
  const folder = outputFolder.exec(`${strict.join(' ')}\n${settings}`)?.[1] ?? 'coverage';
  const isInTheWay = files.ignored([`${folder}/index.html`])?.length === 0;
  if (isPart || isInTheWay) {
    const off = measuresBySettings.test(settings)
      ? [words[0] === 'jest' ? '--coverage=false' : '--coverage.enabled=false']
      : [];
    const plain = { ...check, text: withoutCoverage(check.text) };
    const [left = words] = commandsBehind(plain.text, files).filter((each) => each[0] === words[0]);
    // A script of the project that measures by itself stays as it is.
    if (measures.test(left.join(' '))) return [];
    check.text = (off.length > 0 && withArguments(plain, left, off, files)) || plain.text;
    return unchecked(isPart ? 'the tests that stay may not reach them' : `git does not ignore ${folder}`);
  }
  if (strict === words) return [];
  const options = optionsIn(strict).filter((word) => !/^--coverage\.(?:enabled|thresholds\.autoUpdate)/.test(word));
  if (words[0] === 'vitest' && updates.test(settings)) options.push(keepsThresholds);
  const on = words[0] === 'vitest' && options.length > 0 ? '--coverage.enabled' : '--coverage';
  const text = withArguments(check, words, isMeasured(words, settings) ? options : [on, ...options], files);
  if (!text) return unchecked(`\`${check.text}\` does not pass arguments on to its runner`);
  check.text = text;
  return [];
}
