/** Which settings make a runner use a browser. */
import { join, posix } from 'node:path';
import picomatch from 'picomatch/posix';
import type { HazardInSettings } from '../choosing/catalog.ts';
import type { ProjectFiles } from '../project-files.ts';
import { asRunner, hasProjects, valuesOf } from './leaving-out-tests.ts';
import { readManifest } from './manifest.ts';
import { blocksOf, filtersIn, withoutProjects, writtenProjects } from './test-projects.ts';

interface Project {
  name?: string;
  inBrowser: boolean;
  /** Its own globs find no file. */
  isEmpty?: boolean;
}

const usualSettings = /(?:^|\/)vite(?:st)?\.(?:config|workspace)\.[cm]?[jt]s$/;
const loadsProvider = /['"](?:(?:@vitest|vite-plus\/test)\/browser-\w+|@storybook\/[\w-]+\/vitest-plugin)['"]/;
/** A variable that nobody has set leaves it off. */
const switchedOn = /\benabled(?:\s*(?:,|$)|:(?!\s*(?:false|(?:!!|Boolean\()?process\.env\.\w+(?!\w| *!=))))/;

const codeOf = (path: string, files: ProjectFiles): string => files.read(path).replace(/^\s*\/\/.*/gm, '');

const browserBlocks = (text: string) => blocksOf(text, /\bbrowser(?::| =)\s*\{/g);
const enablesBrowser = (text: string): boolean => browserBlocks(text).some(({ own }) => switchedOn.test(own));

/** The settings that these import, or extend, from the project's own files. */
function inheritedBy(path: string, code: string, files: ProjectFiles): string[] {
  return [...code.matchAll(/\b(?:from|extends:) ['"](\.[^'"]*?)(?:\.[cm]?[jt]s)?['"]/g)].map(([, name = '']) =>
    ['ts', 'mts', 'js', 'mjs'].map((end) => codeOf(posix.join(path, '..', `${name}.${end}`), files)).join(''),
  );
}

function findsNothing(project: string, files: ProjectFiles): boolean {
  const [included, ignore] = [valuesOf(project, 'include'), valuesOf(project, 'exclude')];
  // Globs that are computed, or that start in another folder, may find anything.
  if (included.length === 0 || /\.\.\.|\b(?:root|dir|includeSource):/.test(project)) return false;
  const isTest = picomatch(included, { ignore });
  return !files.paths().some((path) => isTest(path));
}

/** The projects that a settings file describes, without those that it only names by their paths. */
function projectsIn(path: string, files: ProjectFiles): Project[] {
  const code = codeOf(path, files);
  // A helper may switch browser mode on. Then the settings only hand it a provider, or import it.
  const isIndirect =
    browserBlocks(code).length === 0 &&
    (loadsProvider.test(code) || inheritedBy(path, code, files).some(enablesBrowser));
  const inBrowser = isIndirect || enablesBrowser(code);
  const written = writtenProjects(code).map(({ whole, name }) => ({
    name,
    inBrowser: enablesBrowser(whole),
    isEmpty: findsNothing(whole, files.below(posix.dirname(path))),
  }));
  if (!listsProjects(path, files)) {
    const ofPackage = path.includes('/') ? readManifest(join(files.root, path, '..'))?.name : undefined;
    return [{ name: written[0]?.name ?? ofPackage, inBrowser }];
  }
  const isPlaced = !inBrowser || written.some((each) => each.inBrowser);
  return isPlaced ? written : [...written, { inBrowser }];
}

const listsProjects = (path: string, files: ProjectFiles): boolean =>
  path.includes('vitest.workspace') || hasProjects(codeOf(path, files));

/** The settings files of the projects that a list names by their paths, and whether it may name others too. */
function listedIn(path: string, files: ProjectFiles): { settings: string[]; hasMore: boolean } {
  const start = path.includes('vitest.workspace') ? /(?:default|Workspace\()\s*\[/g : /\b(?:projects|workspace):\s*\[/g;
  const globs = blocksOf(codeOf(path, files), start)
    .flatMap(({ own }) => valuesOf(`list: [${own.replaceAll(']', '')}]`, 'list'))
    .filter((glob) => !glob.startsWith('!'))
    .map((glob) => posix.join(path, '..', glob).replace(/\/$/, ''));
  const isListed = picomatch(globs);
  const settings = files
    .paths()
    .filter((each) => each !== path && /\.[cm]?[jt]s$/.test(each))
    .filter(
      (each) => (usualSettings.test(each) && isListed(posix.dirname(each))) || (/vite/.test(each) && isListed(each)),
    );
  return { settings, hasMore: globs.length > settings.length || globs.some((glob) => glob.includes('*')) };
}

/** Settings for unit tests may use Playwright as a plain runner. Then they name no browser, and no application to start or visit. */
export const playwrightWithBrowser: HazardInSettings = ({ words }, files) => {
  if (words[0] !== 'playwright') return undefined;
  const code = codeOf(/ (?:--config|-c)[= ](\S+)/.exec(words.join(' '))?.[1] ?? '', files);
  const isPlain =
    code !== '' && !/\b(?:webServer|baseURL|globalSetup|devices|browserName)\b|(?:from |require\()['"]\./.test(code);
  return isPlain ? undefined : { why: 'drives a browser' };
};

export const inBrowserMode: HazardInSettings = ({ words }, files) => {
  const line = words.join(' ');
  if (asRunner(words)[0] !== 'vitest' || /--browser\S*=false/.test(line)) return undefined;
  const atTop = files.list('.').filter((path) => usualSettings.test(path));
  const own = atTop.filter((path) => path.startsWith('vitest.config'));
  const named = / (?:--config|-c)[= ](?:\.\/)?(\S+)/.exec(line)?.[1];
  const usual = own.length > 0 ? atTop.filter((path) => path.startsWith('vitest')) : atTop;
  const main = named ? [named] : usual;
  const lists = main.filter((path) => listsProjects(path, files));
  const listed = lists.map((path) => listedIn(path, files));
  const all = [...new Set([...main, ...listed.flatMap(({ settings }) => settings)])].flatMap((path) =>
    // Beside a list, the main settings are no project, but the projects may inherit from them.
    projectsIn(path, files).filter((each) => each.inBrowser || lists.includes(path) || !main.includes(path)),
  );
  const chosen = filtersIn(line);
  const isRun = ({ name = '' }: Project): boolean =>
    chosen.length === 0 || chosen.some((glob) => picomatch(glob, { bash: true })(name || 'unnamed'));
  const unfit = all.filter((each) => each.inBrowser && isRun(each));
  if (unfit.length === 0) return undefined;
  const others = all.filter((each) => !each.inBrowser);
  const mayHaveOthers = others.some(({ isEmpty }) => !isEmpty) || listed.some(({ hasMore }) => hasMore);
  const [unwanted, kept] = [unfit.map(({ name = '' }) => name), others.flatMap(({ name }) => name ?? [])];
  return {
    why: 'drives a browser',
    narrow: (text) => (mayHaveOthers ? withoutProjects(text, unwanted, kept) : undefined),
  };
};
