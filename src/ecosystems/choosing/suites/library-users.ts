/** The files that use a library for browsers, containers or clusters, and the tests that get to them. */
import { posix } from 'node:path';
import { supportsTests } from '../source-files.ts';
import { manifestsOf } from './databases.ts';
import { type JudgedTest, mocksModule } from './judged-test.ts';
import { mockedBy } from './replaced-servers.ts';
import type { Suite } from './suite.ts';

const mocksByName = /\b(?:(?:vi|jest)\.mock|mock\.module)\(/;

const leadingFiles = new WeakMap<string[], Set<string>>();

/** These files and all that load them, however deep. Most tests are none of them, and need no search of their own. */
function filesLeadingTo(users: string[], { files }: Suite): Set<string> {
  const leading = leadingFiles.get(users) ?? new Set(users);
  for (let size = leadingFiles.has(users) ? leading.size : 0; size < leading.size; ) {
    size = leading.size;
    for (const path of files.sources) if (files.importsOf(path).some((each) => leading.has(each))) leading.add(path);
  }
  leadingFiles.set(users, leading);
  return leading;
}

/** The file by which a test gets to a library, however far away it is. */
export function userReachedBy(
  test: JudgedTest,
  library: RegExp | undefined,
  mayCall: (user: string) => boolean = () => true,
): string | undefined {
  const { suite, path, support } = test;
  const users = library ? suite.files.matching(library).filter(mayCall) : [];
  if (!library || users.length === 0) return undefined;
  const own = test.firstWith(library, support);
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
  const leading = filesLeadingTo(suite.files.matching(library), suite);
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

/** Whether a test may get to the browser in a file that it loads. A program loads much that one test never calls. */
export function mayCallBrowser(test: JudgedTest, user: string): boolean {
  const { suite, path, support, program, around } = test;
  if (!around.ci.lacksBrowser || support.includes(user) || supportsTests.test(user)) return true;
  if (bringsBrowser.test(manifestsOf(suite))) return true;
  if (suite.skippersOf(path).some((file) => suite.has(speaksOfBrowser, file))) return true;
  return (
    !suite.files.ask(needsInstalledBrowser, user) &&
    (program.includes(user) || posix.dirname(user) === posix.dirname(path) || test.shows(speaksOfBrowser))
  );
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
