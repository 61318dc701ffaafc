/** Leaves tests out of a run of Gradle, which has no flag to exclude a class: it can only name those that stay. */
import { posix } from 'node:path';
import { coverOf } from '../choosing/suites/exclusions.ts';
import type { SuiteParts } from '../choosing/suites/signs.ts';

const maxFilters = 30;
/** The folder of the module, the source set, and the class as a path. */
const testPath = /^(?:(.*)\/)?src\/(\w+)\/\w+\/(.*)\.\w+$/;

function placeOf(path: string): { project: string; task: string; name: string } {
  const [, folder, sourceSet, name = ''] = testPath.exec(path) ?? [];
  const project = folder ? `:${folder.replaceAll('/', ':')}` : '';
  return { project, task: `${project}:${sourceSet === 'test' ? 'test' : 'jvmTest'}`, name };
}

const onlyCompiling = (text: string): string =>
  text
    .replace(/ check\b/, ' check -x test testClasses')
    .replace(/(?<!-x) (?:test|jvmTest|\S*test\w+UnitTest)\b/g, ' testClasses');

const byPackage = (staying: string[], going: string[]): string[] =>
  coverOf(staying, going).map((path) => `${path.replaceAll('/', '.')}${staying.includes(path) ? '' : '.*'}`);

/** In Kotlin, a file's folder does not tell its package. */
function byClass(staying: string[], going: string[]): string[] {
  const classesOf = (paths: string[]): string[] => paths.map((path) => posix.basename(path));
  return classesOf(staying).filter((name) => !classesOf(going).includes(name));
}

export function withoutGradleTests(text: string, { unfit, fit, settings }: SuiteParts): string {
  const [bad, good] = [unfit.map(placeOf), fit.map(placeOf)];
  const isIncluded = (project: string): boolean =>
    project === '' || [project, project.slice(1)].some((name) => settings.text.split(/["']/).includes(name));
  // Android's `test` takes no filter, and a project that is moved or renamed has another path than its folder.
  const hasOtherTasks = /(?:com|plugins)\.android|\bprojectDir *=|\)\.name *=/.test(settings.text);
  if (good.length === 0 || hasOtherTasks || !bad.every(({ project }) => isIncluded(project)))
    return onlyCompiling(text);

  const patternsFor = [...unfit, ...fit].some((path) => path.endsWith('.kt')) ? byClass : byPackage;
  const narrowed = [...new Set(bad.map(({ task }) => task))].map((task) => {
    const namesIn = (places: typeof bad): string[] =>
      places.filter((each) => each.task === task).map(({ name }) => name);
    const filters = patternsFor(namesIn(good), namesIn(bad)).map((pattern) => `--tests "${pattern}"`);
    return filters.length === 0 || filters.length > maxFilters ? `-x ${task}` : `${task} ${filters.join(' ')}`;
  });
  return [text, ...narrowed].join(' ');
}
