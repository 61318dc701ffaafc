/** Which files a runner takes for tests, and how unittest and Django's runner, which cannot leave one out, are given the others. */
import { posix } from 'node:path';
import picomatch from 'picomatch/posix';
import { foldersAbove } from '../../platform/paths.ts';
import { coverOf, maxExclusions } from '../choosing/suites/exclusions.ts';
import type { SuiteParts, SuiteSettings } from '../choosing/suites/signs.ts';
import { type Command, valuesOfFlag } from '../scripts.ts';
import { isRunnerScript, runnerScriptOf } from './runner-scripts.ts';

/** The words of one of pytest's settings. */
export const wordsOf = (text: string, key: string): string[] =>
  new RegExp(`^${key} *= *(\\[[^\\]]*\\]|.*(?:\\n[ \\t]+.*)*)`, 'm').exec(text)?.[1]?.match(/[^\s"',[\]]+/g) ?? [];

/** A runner enters a folder whose name starts with a dot only on request. */
const isHidden = (path: string, args: string[]): boolean =>
  /(?:^|\/)\./.test(path) && !args.some((word) => /(?:^|\/)\.\w/.test(word) && path.startsWith(posix.normalize(word)));

function namesOfTests(command: Command, settings = ''): string[] {
  const { words } = command;
  // Such a script may start either runner.
  if (runnerScriptOf(command)) return ['test*.py', '*_test.py'];
  const own = words[0] === 'pytest' ? wordsOf(settings, 'python_files') : valuesOfFlag(words, /^(?:-p|--pattern)$/);
  if (own.length > 0) return own;
  return words[0] === 'pytest' ? ['test_*.py', '*_test.py'] : ['test*.py'];
}

/** Every file of the project is held against them. */
const matchers = new WeakMap<Command, { settings?: string; matches(path: string): boolean }>();

export function isTest(path: string, command: Command, settings?: SuiteSettings): boolean {
  const [runner, ...args] = command.words;
  if (path.endsWith('manage.py') || (runner !== 'pytest' && isRunnerScript(path))) return false;
  let known = matchers.get(command);
  if (!known || known.settings !== settings?.text) {
    const globs = namesOfTests(command, settings?.text).map((name) => `**/${name}`);
    known = { settings: settings?.text, matches: picomatch(globs, { dot: true }) };
    matchers.set(command, known);
  }
  return args.includes(path) || (known.matches(path) && !isHidden(path, args));
}

const takesValue =
  /^(?:-[kpst]|--(?:settings|pythonpath|verbosity|pattern|(?:exclude-)?tag|top-level-directory|start-directory|testrunner|configuration))$/;

interface Call {
  isDjango: boolean;
  /** The folder from which modules are named. */
  top: string;
  /** The modules, packages, classes or folders that it asks for. */
  labels: string[];
}

function callOf({ words, path }: Command): Call | undefined {
  const at = words.findIndex((word) => /(?:manage\.py|^django(?:-admin)?)$/.test(word));
  const isDjango = at >= 0 && words[at + 1] === 'test';
  if (!isDjango && words[0] !== 'unittest') return undefined;
  const args = words.slice(isDjango ? at + 2 : 1);
  const labels = args.filter(
    (word, at) => !/^-|^(?:\d+|auto|discover|\.)$/.test(word) && !takesValue.test(args[at - 1] ?? ''),
  );
  return { isDjango, labels, top: isDjango ? posix.dirname((at === 0 ? path : words[at]) ?? '') : '.' };
}

const takesNoValue = /^(?:-[vqbf]|--(?:no-?input|keepdb|buffer|verbose|failfast|\S+=.*))$/;

/** Whether a test lies outside all the names that a command asks for. An installed package may lie in any folder. */
export function isNotAskedFor(command: Command): SuiteSettings['excludes'] {
  const { labels = [], isDjango } = callOf(command) ?? {};
  const isSure = (label: string): boolean => {
    const before = command.words[command.words.lastIndexOf(label) - 1] ?? '';
    // Any other module that unittest is given may gather the tests from elsewhere.
    const namesTests = isDjango || /(?:^|\.)test\w*(?:\.[A-Z].*)?$/.test(label);
    return namesTests && /^(?!.*\.py$)[\w.]+$/.test(label) && (!before.startsWith('-') || takesNoValue.test(before));
  };
  if (labels.length === 0 || !labels.every(isSure)) return undefined;
  // After the module may come a class and a method.
  const starts = labels.map((label) => `.${label.replace(/\.[A-Z].*/, '')}.`);
  return (path) => !starts.some((start) => `.${path.replaceAll('/', '.')}`.includes(start));
}

/** The command with the names of the tests that stay. */
export function listingFit(text: string, command: Command, { fit, files }: SuiteParts): string | undefined {
  const call = callOf(command);
  if (!call) return undefined;
  const { isDjango, top, labels } = call;
  const starts = [top, ...valuesOfFlag(command.words, /^(?:-s|--start-directory)$/), ...labels].map((each) =>
    posix.join(each, '.').replace(/\/$/, ''),
  );
  // Both look for tests only in packages.
  const isFound = (path: string): boolean =>
    foldersAbove(posix.dirname(path)).every(
      (folder) =>
        folder === '.' ||
        starts.some((start) => `${start}/`.startsWith(`${folder}/`)) ||
        files.sources.includes(`${folder}/__init__.py`),
    );
  const kept = fit.filter((path) => isFound(path) && !posix.relative(top, path).startsWith('..'));
  const others = files.sources.filter((path) => isTest(path, command) && !kept.includes(path));
  const names = (isDjango ? coverOf(kept, others) : kept).map((path) =>
    posix.relative(top, path).replace(/\.py$/, '').replaceAll('/', '.'),
  );
  if (names.length === 0 || !names.every((name) => /^[\w.]+$/.test(name))) return undefined;
  const [, start, args = ''] =
    /^(.*?\b(?:(?:manage\.py|django(?:-admin)?) test|unittest))(?= |$)([^&|;<>]*)$/.exec(text) ?? [];
  if (!start) return undefined;
  if (isDjango) {
    const flags = args.split(' ').filter((word) => !labels.includes(word) && word !== '.');
    // Some flags would take the first name for their value.
    return [start, ...names, ...flags].filter(Boolean).join(' ');
  }
  // pytest runs the same tests and can leave some out. Only discovery lets a test import its neighbour by a bare name.
  const needsDiscovery = kept.some((path) =>
    files
      .code(path)
      .match(/(?<=^(?:from|import) )\w+/gm)
      ?.some((name) => path.includes('/') && files.sources.includes(posix.join(path, `../${name}.py`))),
  );
  const hasPytest = ['pyproject.toml', 'requirements.txt', 'requirements-dev.txt'].some((name) =>
    files.code(name).includes('pytest'),
  );
  if (needsDiscovery || hasPytest || names.length > 2 * maxExclusions) return undefined;
  return [start, ...(args.match(/(?<= )-[vqb](?= |$)/g) ?? []), ...names].join(' ');
}
