/** The projects that Vitest's settings spell out, and the flags by which Vitest and Jest run only some projects. */
import picomatch from 'picomatch/posix';
import type { SuiteSigns, TestProject } from '../choosing/suites/signs.ts';
import { asRunner, hasProjects, valuesOf } from './leaving-out-tests.ts';

/** What is between the brackets that open where `start` ends: all of it, and without what is nested in it. */
export function blocksOf(text: string, start: RegExp): { whole: string; own: string }[] {
  return [...text.matchAll(start)].map(({ index, 0: { length } }) => {
    const block = { whole: '', own: '' };
    let depth = 0;
    for (const character of text.slice(index + length)) {
      depth += Number('{['.includes(character)) - Number('}]'.includes(character));
      if (depth < 0) break;
      block.whole += character;
      if (depth === 0) block.own += character;
    }
    return block;
  });
}

export const writtenProjects = (settings: string): { whole: string; name?: string }[] =>
  blocksOf(settings, /\btest:\s*\{/g)
    .filter(({ own }) => !hasProjects(own))
    .map(({ whole, own }) => ({
      whole,
      name: /\bname:\s*['"]([^'"]+)/.exec(own)?.[1] ?? /\bname:\s*\{[^}]*\blabel:\s*['"]([^'"]+)/.exec(whole)?.[1],
    }));

const filterFlag = / ["']?--project[= ](?:["']([^"']+)["']|([^\s"']+)["']?)/g;

export const filtersIn = (line: string): string[] =>
  [...line.matchAll(filterFlag)].map(([, inQuotes, bare = '']) => inQuotes ?? bare);

const matches = (filter: string, name: string): boolean => picomatch(filter, { bash: true, nocase: true })(name);

const hasPlainGlobs = (project: string, settings: string): boolean =>
  /\binclude: *\[(?:\s*(?:"[^"]*"|'[^']*'),?)+\s*\]/.test(project) &&
  !/\.\.\.(?!configDefaults\.exclude|defaultExclude)/.test(project) &&
  !/\b(?:root|dir):/.test(settings);

/** The settings without the projects that `--project` passes over, and the globs of the others. Nothing unless all are written out. */
export function chosenProjects(text: string, line: string): { text: string; included: string[] } | undefined {
  const [filters, written] = [filtersIn(line), writtenProjects(text)];
  const matching = filters.map((filter) => written.filter(({ name = '' }) => matches(filter, name)));
  const chosen = matching.flat();
  if (filters.length === 0 || filters.some((filter) => filter.startsWith('!'))) return undefined;
  if (matching.some(({ length }) => length === 0) || !chosen.every(({ whole }) => hasPlainGlobs(whole, text)))
    return undefined;
  const rest = written.reduce((rest, each) => (chosen.includes(each) ? rest : rest.replace(each.whole, '')), text);
  // A project may add its globs to those at the top.
  return { text: rest, included: valuesOf(rest, 'include') };
}

/** Whether each of the projects that `--project` names leaves a file out, whatever else its settings may compute. */
export function excludedByProjects(text: string, line: string): (path: string) => boolean {
  const written = /\b(?:root|dir):/.test(text) ? [] : writtenProjects(text);
  const matchers = filtersIn(line).map((filter) => {
    const [project, ...others] = written.filter(({ name }) => name === filter);
    const list = others.length === 0 && /\bexclude: *\[[^\]?&]*\]/.exec(project?.whole ?? '')?.[0];
    return picomatch(list ? valuesOf(list, 'exclude').filter((glob) => !glob.startsWith('!')) : [], { dot: true });
  });
  return (path) => matchers.length > 0 && matchers.every((isExcluded) => isExcluded(path));
}

export function projectsOf(settings: string): TestProject[] {
  const written = writtenProjects(settings);
  const atTop = valuesOf(
    written.reduce((rest, { whole }) => rest.replace(whole, ''), settings),
    'include',
  );
  return written.flatMap(({ whole, name }) => {
    const globs = [...atTop, ...valuesOf(whole, 'include')].filter((glob) => !glob.startsWith('!'));
    const isRun = picomatch(globs, { dot: true, ignore: valuesOf(whole, 'exclude') });
    const runs = hasPlainGlobs(whole, settings) ? (path: string): boolean => isRun(path) : undefined;
    return name ? { name, setup: valuesOf(whole, 'setupFiles|globalSetup'), runs } : [];
  });
}

/** Vitest runs a project that passes any one filter, so the new filters take the place of those that the command has. */
export function withoutProjects(text: string, unwanted: string[], others: string[]): string | undefined {
  const given = filtersIn(text);
  const isKept = (name: string): boolean => !unwanted.some((each) => each && matches(each, name));
  const isChosen = (name: string): boolean => given.length === 0 || given.some((filter) => matches(filter, name));
  const named = given.filter((filter) => !/[!*]/.test(filter));
  const [only, ...more] = new Set(unwanted);
  // Several projects without a name cannot be told apart, and a plain filter may be the name of one.
  if (given.length > 0 && unwanted.includes('')) return undefined;
  const filters =
    given.length === 0 && only && more.length === 0
      ? [`!${only}`]
      : [...new Set([...named, ...others.filter(isChosen)])].filter(isKept);
  const flags = filters.map((filter) => `"--project=${filter}"`);
  return flags.length > 0 ? [text.replace(filterFlag, ''), ...flags].join(' ') : undefined;
}

export const projects: SuiteSigns['projects'] = {
  chosenBy({ words }) {
    const line = words.join(' ');
    if (asRunner(words)[0] === 'vitest') return filtersIn(line).filter((filter) => !filter.startsWith('!'));
    return (words[0] === 'jest' && / --selectProjects[= ]((?:[^-\s]\S* ?)+)/.exec(line)?.[1]?.trim().split(' ')) || [];
  },
  without: (text, unwanted, others) =>
    /\bjest\b/.test(text) && !/\b(?:vitest|vp test)\b/.test(text)
      ? [text, ...unwanted.map((name) => `"--ignoreProjects=${name}"`)].join(' ')
      : withoutProjects(text, unwanted, others),
};
