/** The parts into which PHPUnit and Pest divide their tests. */
import { posix } from 'node:path';
import { coverOf } from '../choosing/suites/exclusions.ts';
import type { SuiteParts, SuiteSettings } from '../choosing/suites/signs.ts';
import { type Argument, argumentsOf, type CiCommand, isConstant, plainest, sharedBy, spelled } from '../ci-commands.ts';
import type { ProjectFiles } from '../project-files.ts';
import { type Command, valuesOfFlag } from '../scripts.ts';
import { phpunitFiles } from './test-database.ts';

export const testRunner = /^(?:(?:simple-)?phpunit|pest|paratest|php (?:artisan test|bin\/phpunit))/;
const takesValue =
  /^(?:-[cd]|--(?:configuration|bootstrap|filter|(?:exclude-)?(?:testsuite|group)|log-\w+|coverage-(?:clover|html|xml|php|filter)))$/;
const maxPaths = 12;
const suiteElement = /<testsuite\s[^>]*?name=["'](.*?)["'][^>]*>([\s\S]*?)<\/testsuite>/g;
const pathElement = /(?<=<(?:directory|file)\b[^>]*>)[^<]+/g;

/** Where every run has a server, only their names tell which suites it is for. No names stand for all suites. */
function withoutServiceSuites(asked: string[], files: ProjectFiles): string[] {
  const declared = [...files.read(files.find(...phpunitFiles) ?? '').matchAll(suiteElement)].map(
    ([, name = '']) => name,
  );
  const all = asked.length > 0 ? asked : declared;
  const forService = /integration|e2e|acceptance|browser/i;
  const kept = all.filter((name) => !forService.test(name) && !/^(?:all|default|full)$/i.test(name));
  return kept.length > 0 && all.some((name) => forService.test(name)) ? kept : asked;
}

export const testRunsIn = (ci: CiCommand[]): CiCommand[] => ci.filter(({ words }) => testRunner.test(words.join(' ')));

/** The settings file that a run names, unless it is the usual one. */
export const otherSettingsOf = (words: string[]): string | undefined =>
  valuesOfFlag(words, /^(?:-c|--configuration)$/)
    .map((path) => posix.normalize(path))
    .find((path) => !phpunitFiles.includes(path));

/** The arguments that choose the tests which CI runs with no server beside them. Empty if it runs them all. */
export function selectionInCi(ci: CiCommand[], files: ProjectFiles): string[] {
  const commands = plainest(testRunsIn(ci));
  const runs = commands.map((run) => argumentsOf(run, takesValue));
  // Other settings have other suites, and bring a command of their own.
  if (runs.length === 0 || commands.some(({ words }) => otherSettingsOf(words))) return [];
  /** What the runs ask for together. One that does not ask runs everything. */
  const union = (valuesOf: (arg: Argument) => string[]): string[] => {
    const values = runs.map((args) => args.flatMap(valuesOf));
    return values.every((each) => each.length > 0 && each.every(isConstant)) ? [...new Set(values.flat())] : [];
  };
  const namesFor = (flag: string): string[] => union(([word, value = '']) => (word === flag ? value.split(',') : []));
  const asked = namesFor('--testsuite');
  const suites = commands.every(({ hasServer }) => hasServer) ? withoutServiceSuites(asked, files) : asked;
  const chosen = [
    ...(suites.length > 0 ? [['--testsuite', suites.join(',')] as Argument] : []),
    ...namesFor('--group').map((name): Argument => ['--group', name]),
  ];
  const folders = union(([word]) => (/^(?:\.\/)?tests?\/./i.test(word) && files.list(word).length > 0 ? [word] : []));
  const excluded = sharedBy(runs).filter(([word]) => /^--exclude-(?:testsuite|group)$/.test(word));
  return spelled([...chosen, ...excluded, ...folders.map((folder): Argument => [folder])]);
}

/** The settings of a run, with the paths of the suites that it asks for. */
export function settingsOf({ words }: Command, read: (name: string) => string): SuiteSettings {
  const file = [...valuesOfFlag(words, /^(?:-c|--configuration)$/), ...phpunitFiles].find((name) => read(name));
  const text = file ? read(file) : '';
  const namesIn = (flag: RegExp): string[] => valuesOfFlag(words, flag).flatMap((names) => names.split(','));
  const [wanted, unwanted] = [namesIn(/^--testsuite$/), namesIn(/^--exclude-testsuite$/)];
  const included = [...text.matchAll(suiteElement)]
    .filter(([, name = '']) => (wanted.length === 0 || wanted.includes(name)) && !unwanted.includes(name))
    .flatMap(([, , body = '']) => body.match(pathElement) ?? [])
    .map((path) => posix.join(file ?? '', '..', path.trim()));
  return { text, included };
}

/** Paths take the place of suites. They must not reach beyond the folders that the suites have. */
export function withoutTests(text: string, { fit, unfit, named, settings }: SuiteParts): string | undefined {
  const { included = [] } = settings;
  const isInSuite = (path: string): boolean =>
    included.some((each) => `${path}/`.startsWith(each.replace(/\/?$/, '/')));
  const paths = coverOf(fit, unfit);
  const isChosen = named.length > 0 || text.includes('testsuite');
  const excludes = settings.text.match(suiteElement)?.some((suite) => suite.includes('<exclude'));
  const canName = !isChosen && !excludes && paths.length <= maxPaths && paths.every(isInSuite);
  return canName ? `${text} ${paths.join(' ')}` : undefined;
}
