/** The files that use a library for browsers, containers or clusters, and the tests that get to them. */
import { posix } from 'node:path';
import { supportsTests } from '../source-files.ts';
import { manifestsOf } from './databases.ts';
import { type JudgedTest, mocksModule } from './judged-test.ts';
import { mockedBy } from './replaced-servers.ts';
import type { Suite } from './suite.ts';

const mocksByName = /\b(?:(?:vi|jest)\.mock|mock\.module)\(/;

/** The file by which a test gets to a library, however far away it is. */
export function userReachedBy(
  test: JudgedTest,
  library: RegExp | undefined,
  mayCall: (user: string) => boolean = () => true,
): string | undefined {
  const { suite, path, support } = test;
  const users = library ? suite.files.matching(library).filter(mayCall) : [];
  if (!library || users.length === 0) return undefined;
  const own = test.firstWith(library, support.filter(mayCall));
  if (own) return own;
  const { replaced, withoutMocked } = mockedBy(suite, support);
  // What other kinds of mock replace cannot be read.
  if (test.shows(mocksModule) && !test.shows(mocksByName)) return undefined;
  const helpers = users.filter(
    (user) => supportsTests.test(user) && !looksLikeTest(user) && !suite.isForOtherProjects(user, path),
  );
  const named = helpers.filter((helper) => {
    const name = nameOf(suite, helper);
    return name && (name.test(suite.settings.text) || test.shows(name));
  });
  const beside = (suite.signs.reach?.(path, suite.files) ?? []).filter((file) => !suite.isOff(file));
  const started = test.shows(mocksModule) ? [] : test.program;
  const start = [...support, ...started, ...beside, ...named];
  // Most tests lead to none of them, and need no search of their own.
  const leading = suite.files.leadingTo(suite.files.matching(library));
  if (!start.some((file) => leading.has(file))) return undefined;
  return suite.files
    .reachedFrom(start, replaced)
    .find((file) => users.includes(file) && library.test(withoutMocked(test.code(file))));
}

/** In a manifest: a script that runs unasked, or a package that downloads one. */
const bringsBrowser = /"(?:postinstall|prepare|pretest)":.*playwright|"@?playwright[/-](?:browser-)?chromium"/;
const speaksOfBrowser = /browser|chrom(?:e|ium)|playwright|puppeteer|selenium|webdriver|screenshot/i;
/** Playwright has no browser until one is installed, unless it is pointed to one. Other drivers find or bring their own. */
const needsInstalledBrowser = (code: string): boolean =>
  /playwright/.test(code) && !/puppeteer|selenium|\bchannel\b|executable_?path|connect_?(?:over|\()/i.test(code);

/** With what a program needs a browser for. */
const speaksOfPages = new RegExp(`${speaksOfBrowser.source}|pdf|scrap(?:e|ing)|crawl|headless|thumbnail`, 'i');
const speaksOfContainers = /docker|podman|container/i;

const standInLines = (code: string): string[] =>
  code.match(/^.*(?:mock|(?<!dis)patch|fake|stub|spyOn).*(?:\(\n.*)?/gim) ?? [];

/**
 * A program loads much that one test never calls. So a library in it counts for a test that is about that file or speaks of
 * the `topic`, unless it has a stand-in for either.
 */
function isAbout(test: JudgedTest, user: string, topic: RegExp): boolean {
  const { suite, path } = test;
  const { files } = suite;
  const name = posix.basename(files.moduleOf(user));
  if (files.ask(standInLines, path).some((line) => topic.test(line) || line.includes(name))) return false;
  const isBeside = posix.dirname(user) === posix.dirname(path) && (!!suite.signs.reach || path.includes(`${name}.`));
  const own = test.support.filter((file) => !test.isSetup(file));
  return (
    isBeside ||
    test.support.some((file) => files.importsOf(file).includes(user)) ||
    own.some((file) => suite.has(topic, file))
  );
}

const isTestCode = ({ support }: JudgedTest, file: string): boolean =>
  support.includes(file) || supportsTests.test(file);

/** Whether a test may get to the browser in a file that it loads. */
export function mayCallBrowser(test: JudgedTest, user: string): boolean {
  const { suite, path, program } = test;
  const { lacksBrowser, isBare, run } = test.around.ci;
  if (isTestCode(test, user) || run !== 'yes') return true;
  if (suite.skippersOf(path).some((file) => suite.has(speaksOfBrowser, file))) return true;
  const hasOne = !isBare || bringsBrowser.test(manifestsOf(suite));
  // Unless some tests show what CI's browser is for, any of them may use it.
  if (hasOne && !suite.files.matching(suite.signs.browser).some((file) => supportsTests.test(file))) return true;
  if (!hasOne && lacksBrowser && suite.files.ask(needsInstalledBrowser, user)) return false;
  return isAbout(test, user, program.includes(user) ? speaksOfPages : speaksOfBrowser);
}

/** Offline, no container can start, so that only the tests go which would fail for that. */
export function mayCallContainers(test: JudgedTest, user: string): boolean {
  const { isOffline, files } = test.suite;
  if (!isOffline) return true;
  if (test.isSetup(user)) return !files.whole.ask(standInLines, user).some((line) => /docker|podman/i.test(line));
  return isTestCode(test, user) || isAbout(test, user, speaksOfContainers);
}

/** The answers for a pattern are kept, so each is made once. */
const names = new Map<string, RegExp>();

/** Settings, lists of plug-ins and aliases load a helper by a string that ends in its folder and its name. */
function nameOf({ files }: Suite, helper: string): RegExp | undefined {
  if (!helper.includes('/')) return undefined;
  const [name = '', folder] = files.moduleOf(helper).split('/').reverse();
  const end = `${folder ? `${folder.replace(/\W/g, '.')}[/.]` : ''}${name.replace(/\W/g, '\\$&')}`;
  const pattern = String.raw`[/.@~#"']${end}(?:\.\w+)?["'](?<!^(?:import|export) type [^'"]*['"].*)`;
  return names.get(pattern) ?? names.set(pattern, new RegExp(pattern, 'm')).get(pattern);
}

const looksLikeTest = (path: string): boolean =>
  /[._-](?:test|spec|e2e|cy)\.\w+$|(?:^|\/)test_[^/]*$|(?:Tests?|Spec|IT)\.\w+$/.test(path);

const containerLibrary = /^(?!.*\/\/ indirect).*\b(testcontainers|dockertest|gnomock|pytest[-_]docker)\b/im;

/** A program, or settings that a test has to ask for. */
const isAskedFor = /\bvoid main\(|@Profile\(/;

/** Where code has to import what it uses, only a preset or a file outside the package can use a library unseen. */
function mayLoadUnseen(suite: Suite): boolean {
  const { signs, settings, tests, files } = suite;
  if (suite.isOffline && signs.hidesContainers) return signs.hidesContainers(files.project);
  if (!signs.importsAll || /container|docker|(?:globalSetup|setupFiles\w*)\b.*\.\.\//i.test(settings.text)) return true;
  if (/\bglobalSetup\b/.test(settings.text) && !suite.setup.some((path) => /setup/i.test(path))) return true;
  const outside = (path: string): boolean =>
    (files.code(path).match(/^import .*|\bfrom ["'].*|\brequire\(.*/gm) ?? []).some(
      (line) =>
        /container|docker|["'](?:\.\.\/|@).*(?:test(?!ing-library|\/)|\/tests?\/|helper|fixture)/i.test(line) &&
        files.resolve(line, path).length === 0,
    );
  return [...new Set(tests.flatMap((test) => suite.filesOf(test).support))].some(outside);
}

/** What shows that tests may start containers, where it cannot be told which of them do. */
export function unplacedContainers(suite: Suite): string | undefined {
  const { files, signs, setup, tests } = suite;
  if (!signs.containers || tests.length === 0) return undefined;
  const users = files.matching(signs.containers);
  if (users.length === 0) return mayLoadUnseen(suite) ? containerLibrary.exec(manifestsOf(suite))?.[1] : undefined;
  // A runner or a framework finds by itself a helper that nothing names.
  const isKnown = (user: string): boolean => {
    const name = posix.basename(files.moduleOf(user));
    const names = (file: string): boolean => file !== user && files.code(file).includes(name);
    return [...files.sources, ...(signs.manifests ?? signs.database?.manifests ?? [])].some(names);
  };
  return users.find(
    (user) =>
      supportsTests.test(user) &&
      !looksLikeTest(user) &&
      ![...setup, ...tests].includes(user) &&
      !signs.importsAll &&
      !suite.isOff(user) &&
      !suite.has(isAskedFor, user) &&
      !isKnown(user),
  );
}
