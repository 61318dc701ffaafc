/** What the tests that a command runs would do: drive a browser, start containers, use a real service, or empty the person's own database. */
import { posix } from 'node:path';
import picomatch from 'picomatch/posix';
import { foldersOf } from '../../platform/paths.ts';
import { operationsInFile } from '../harm.ts';
import { type Command, type ScriptReader, valuesOfFlag } from '../scripts.ts';
import {
  callsLiveClient,
  isClientOfRunningApp,
  isMarkedLive,
  projectOfTests,
  readsCredential,
  replacesNetwork,
  usesLocalServer,
  usesRunningApp,
  usesService,
  waitsForRequest,
} from './outside-services.ts';
import { ownDatabase, showsOwnDatabase } from './own-database.ts';
import { isSideFolder } from './project-folders.ts';
import { type SourceFiles, type SourceSigns, startsProcess, supportsTests } from './source-files.ts';

/** Paths are relative to the command's folder. */
export interface SuiteParts {
  unfit: string[];
  fit: string[];
  /** The words of the command that choose tests. */
  named: string[];
  settings: SuiteSettings;
}

/** How the test runners of one ecosystem find their tests, and what shows that a test needs more than the code. */
export interface SuiteSigns extends SourceSigns {
  isTest(path: string, command: Command): boolean;
  /** A file that is loaded for every test in and below its folder. */
  setup?: RegExp;
  /** The runner's settings as text, and the patterns in them. `read` takes a path from the command's folder. */
  settings?(command: Command, read: (name: string) => string): SuiteSettings;
  /** Whether a test runs only on request. `options` holds the command and the text of its settings. */
  isOff?(code: string, options: string): boolean;
  /** The files whose code a test may run, where its imports do not show them. */
  reach?(test: string, files: SourceFiles): string[];
  /** Shows in the manifests that code is loaded in ways that `imports` does not follow. */
  hidesImports?: RegExp;
  /** A test that starts the whole application, with the addresses in its settings. */
  startsApplication?: RegExp;
  /** The command is worth running without any test, because it compiles the code. */
  compiles?: boolean;
  /** The manifests show a `driver` for a database server, and perhaps a framework that gives tests their `own` database. */
  database?: { manifests: string[]; driver: RegExp; own?: RegExp; writes?: RegExp };
  /** The command's text, changed to leave out the unfit tests. Nothing if the runner cannot do that. */
  without?(text: string, command: Command, parts: SuiteParts): string | undefined;
}

export interface SuiteSettings {
  text: string;
  included?: string[];
  ignored?: string[];
  setup?: string[];
  /** The folders that the project's scripts run as end-to-end tests. */
  endToEnd?: string[];
}

/** How CI runs a command. */
export interface RunInCi {
  /** CI runs these very tests. */
  isSeen: boolean;
  hasDatabase: boolean;
  /** A server of any kind may run beside them. */
  hasServer: boolean;
  /** The variables in which its tests get credentials. */
  secrets: string[];
}

export interface Unfitness {
  /** Follows "it". */
  why: string;
  /** The command's text without the unfit part, if that can be had. */
  narrow?(text: string): string | undefined;
}

/** A command that is unfit in two ways has to lose both parts. */
export const withBoth = (first: Unfitness, second: Unfitness | undefined): Unfitness => ({
  why: first.why,
  narrow(text) {
    const rest = second ? second.narrow?.(text) : text;
    return rest && first.narrow?.(rest);
  },
});

export const needsDatabase = 'gets a database server in CI, and has no sign of one of its own here';

const mocksModule =
  /\b(?:vi|jest)\.(?:do|unstable_)?[mM]ock(?:Module)?\(|mock\.module\(|\b(?:esmock|quibble|proxyquire|mockery|testdouble)\b/;
const mocksCalls = /mockDeep|sinon|sqlmock|\bpatch\(/;
const startsContainerTool =
  /\b(?:exec\w*|spawn\w*|Command\w*|run|check_call|Popen)\((?:\w+, )?\[?["'`](?:docker|podman|kubectl|kind|helm)[ "'`-]/;
const destructiveSql =
  /\b(?:query|execute|exec|raw|sql|text)\w*[(`][\s"'`]*[^\n]{0,30}\b(?:TRUNCATE|DELETE FROM|DROP (?:TABLE|SCHEMA|DATABASE))\b/i;
/** Any word that hints at a server. Only code without one is taken to need none. */
const mentionsServer =
  /database|(?<![a-z])(?:db|pg|dsn|orm|pool)(?![a-z])|sql|postgres|mongo|redis|prisma|drizzle|knex|sequelize|typeorm|gorm|diesel|supabase|elastic|opensearch|clickhouse|kafka|amqp|rabbit|memcache|cassandra|neo4j|(?:localhost|127\.0\.0\.1):\d|supertest|test-utils\/e2e/i;
/** A folder of integrations is a part of the program. */
const namedForServices = /integration(?!s\/)|e2e/;
const endToEndFolder = /^(?:.*\/)?(?:e2e|end-to-end)(?:[-_]tests?)?(?=\/)/;

/** A path, a glob or a part of a path, as runners take them. */
function matcher(pattern: string): (path: string) => boolean {
  const plain = pattern.replace(/^(?:<rootDir>|\.)(?:\/|$)|\/?\.\.\.$|\/$|\\/g, '').replace(/^\//, '');
  if (!/[*{(]/.test(plain)) return (path) => plain === '' || `/${path}`.includes(`/${plain}`);
  return picomatch([plain, `${plain}/**`], { dot: true });
}

export class SuiteReader {
  private readonly signs: SuiteSigns;
  private readonly command: Command;
  private readonly reader: ScriptReader;
  private readonly files: SourceFiles;
  private readonly settings: SuiteSettings;
  private readonly setup: string[];
  /** The files of the program that need a browser. */
  private readonly drivers: string[];

  constructor(signs: SuiteSigns, command: Command, reader: ScriptReader, files: SourceFiles) {
    this.signs = signs;
    this.command = command;
    this.reader = reader;
    this.files = files;
    this.settings = signs.settings?.(command, (name) => this.files.code(name)) ?? { text: '' };
    const plain = (word: string): string => word.replace(/^--\w+=/, '').replace(/^(?:<rootDir>|\.)\//, '');
    const loaded = command.words.filter(
      (word, at) => /^(?:-r|--require|--import|--file)$/.test(command.words[at - 1] ?? '') || word.startsWith('--'),
    );
    const named = new Set([...(this.settings.setup ?? []), ...loaded].map(plain));
    this.drivers = files.sources.filter(
      (path) => !isSideFolder(posix.dirname(path)) && !supportsTests.test(path) && signs.browser.test(files.code(path)),
    );
    this.setup = this.files.sources.filter(
      (path) => signs.setup?.test(path) || named.has(path) || named.has(this.files.moduleOf(path)),
    );
  }

  judge(ci: RunInCi): Unfitness | undefined {
    const { tests, named } = this.tests();
    const { signs } = this;
    const { database } = signs;
    // In a workspace, the driver is a dependency of the package whose tests run.
    const manifests = [...foldersOf(tests).add('.')]
      .flatMap((folder) => database?.manifests.map((name) => this.files.code(posix.join(folder, name))) ?? [])
      .join('\n');
    const mayShare = database?.driver.test(manifests) && !database.own?.test(manifests);
    const own = mayShare ? ownDatabase(this.files, tests, this.sharedTexts(tests)) : 'named';
    // CI would not start a server for tests that all keep their data in memory.
    const needsServer = own !== 'named' && ci.hasDatabase;
    if (needsServer && signs.hidesImports?.test(manifests)) return { why: needsDatabase };
    const onServer = needsServer ? tests.filter((test) => this.mayReachServer(test)) : [];
    // Unless some tests show what the server is for, any of them may use it.
    const isShown = onServer.some((test) => this.filesOf(test).support.some((path) => this.has(mentionsServer, path)));
    if (needsServer && !isShown) return { why: needsDatabase };
    const hasOwn = (test: string): boolean => own !== undefined || showsOwnDatabase(this.files.code(test));
    const found = tests.flatMap((test) => {
      const why =
        this.hazardOf(test, !hasOwn(test), ci) ?? (hasOwn(test) && mayShare ? undefined : this.localServerOf(test, ci));
      return why ? { test, why } : [];
    });
    const why = needsServer ? needsDatabase : found[0] && `has tests that ${found[0].why}`;
    if (!why) return undefined;
    const unfit = inFewPaths(this.withNeighbours([...onServer, ...found.map(({ test }) => test)], tests), tests);
    const parts = { unfit, fit: tests.filter((test) => !unfit.includes(test)), named, settings: this.settings };
    // A shell or a glob would take any other name for something else, and the test would run.
    const canBeNamed = coverOf(unfit, parts.fit).every((path) => /^[\w@+./-]+$/.test(path));
    const canNarrow = canBeNamed && (parts.fit.some((test) => !/^examples?\//.test(test)) || signs.compiles);
    return {
      why,
      narrow: (text) => (canNarrow ? this.signs.without?.(text, this.command, parts) : undefined),
    };
  }

  private has(pattern: RegExp, path: string): boolean {
    return pattern.test(this.files.code(path));
  }

  /** End-to-end tests share what they run against, though few of them name it. */
  private withNeighbours(unfit: string[], tests: string[]): string[] {
    const folders = [...(this.settings.endToEnd ?? []), ...unfit.flatMap((test) => endToEndFolder.exec(test) ?? [])];
    const spoiled = [...new Set(folders)].filter((folder) => unfit.some((test) => test.startsWith(`${folder}/`)));
    return tests.filter((test) => unfit.includes(test) || spoiled.some((folder) => test.startsWith(`${folder}/`)));
  }

  private mayReachServer(test: string): boolean {
    const { files, signs } = this;
    const { support, program } = this.filesOf(test);
    const reached = signs.reach?.(test, files) ?? files.reachedFrom(support);
    // A test that loads none of the program, or starts a process, gets to it in a way that is not seen.
    const isHidden = !signs.reach && (program.length === 0 || support.some((path) => this.has(startsProcess, path)));
    return isHidden || namedForServices.test(test) || reached.some((path) => this.has(mentionsServer, path));
  }

  /** The command's own paths go before those of its settings. */
  private tests(): { tests: string[]; named: string[] } {
    const { signs, command, settings } = this;
    const globs = (settings.included ?? []).filter((pattern) => /\*[^/]*\.\S+$/.test(pattern)).map(matcher);
    const all = this.files.sources.filter(
      (path) => signs.isTest(path, command) || globs.some((matches) => matches(path)),
    );
    const words = command.words.slice(1).flatMap((word) => (word.startsWith('--') ? word.split(/=(.*)/s, 2) : word));
    const unwanted = valuesOfFlag(words, /^--(?:ignore|exclude|deselect|testPathIgnore)/);
    const values = valuesOfFlag(words, /^-(?:[mkrc]$|-(?:cov|config|require|import|project|reporter))/);
    const named = words.filter(
      (word, at) =>
        !/^-|^$/.test(word) &&
        !(at === 0 && /^(?:run|test)$/.test(word)) &&
        ![...unwanted, ...values].includes(word) &&
        all.some(matcher(word)),
    );
    const wanted = (named.length > 0 ? named : (settings.included ?? [])).map(matcher);
    const ignored = [...unwanted, ...(settings.ignored ?? [])].filter(Boolean).map(matcher);
    const chosen = all.filter((path) => wanted.some((matches) => matches(path)));
    const options = `${command.words.join(' ')}\n${settings.text}`;
    const tests = (chosen.length > 0 ? chosen : all).filter(
      (path) => !ignored.some((matches) => matches(path)) && !signs.isOff?.(this.files.code(path), options),
    );
    return { tests, named };
  }

  /** The test, its set-up files and their helpers, and the files of the program that lie one or two imports from these. */
  private filesOf(test: string): { support: string[]; program: string[] } {
    const applies = (path: string): boolean =>
      !this.signs.setup?.test(path) || `./${test}`.startsWith(`./${path}`.replace(/[^/]*$/, ''));
    const support = new Set([test, ...this.setup.filter(applies)]);
    const program = new Set<string>();
    for (const path of support)
      for (const other of this.files.importsOf(path)) (supportsTests.test(other) ? support : program).add(other);
    const deeper = [...program].flatMap((path) => this.files.importsOf(path));
    // A test that starts a process may start the program itself.
    const started = [...support].some((path) => this.has(startsProcess, path)) ? this.drivers : [];
    return { support: [...support], program: [...new Set([...program, ...deeper, ...started])] };
  }

  /** False for a test that waits for a switch which the command does not set. */
  private isAsked(test: string): boolean {
    return !waitsForRequest(this.files.code(test), JSON.stringify([this.command, this.settings.text]));
  }

  private hazardOf(test: string, sharesDatabase: boolean, ci: RunInCi): string | undefined {
    const { browser, containers, database } = this.signs;
    const { support, program } = this.filesOf(test);
    const has = this.has.bind(this);
    const mocks = (path: string): boolean => has(mocksModule, path) || has(mocksCalls, path);
    const loaded = support.some((path) => has(mocksModule, path)) ? support : [...support, ...program];
    // What one test mocks, a set-up file may still do for real.
    const unmocked = support.some(mocks) ? support.filter((path) => path !== test && !mocks(path)) : support;
    const context = support.map((path) => this.files.code(path)).join('\n');
    const isAsked = this.isAsked(test);
    // A name is a weak sign, which counts for nothing if CI gets through these tests without a server.
    const passesAlone = ci.isSeen && !ci.hasDatabase && ci.secrets.length === 0 && !mentionsServer.test(context);
    const online = isAsked && !replacesNetwork.test(context) ? unmocked.filter((path) => !mocks(path)) : [];
    const callsOut = (path: string): boolean =>
      (path === test &&
        isMarkedLive(path, this.files.code(path), this.command.words[0] === 'pytest' ? this.settings.text : '')) ||
      (/test|spec|e2e/i.test(path) && usesService(this.files.code(path), context));
    const allLoaded = (): string[] => this.files.reachedFrom(support).map((path) => this.files.code(path));
    const callsApp = (path: string): boolean =>
      usesRunningApp(this.files.code(path), context + this.settings.text) ||
      (path === test && projectOfTests.test(this.command.folder) && isClientOfRunningApp(allLoaded().join('\n')));
    const getsSecret = (path: string): boolean => ci.secrets.some((name) => this.files.code(path).includes(name));
    const writes = (path: string): boolean =>
      (database?.writes && has(database.writes, path)) ||
      has(destructiveSql, path) ||
      (path === test && namedForServices.test(path) && isAsked && !passesAlone) ||
      (path !== test && this.startsMigration(path));
    // What a test mocks says nothing about the client that its helper has logged in.
    const helpers = support.filter(
      (path) => isAsked && path !== test && !this.setup.includes(path) && !mocks(path) && !has(replacesNetwork, path),
    );
    const signs: [string, string[], (path: string) => boolean][] = [
      ['drive a browser', loaded, (path) => has(browser, path) || this.files.startsBrowserScript(path)],
      ['start containers', loaded, (path) => containers !== undefined && has(containers, path)],
      ['start containers', support, (path) => has(startsContainerTool, path)],
      ['use a database, and no sign of one of their own', sharesDatabase ? unmocked : [], writes],
      ['use an outside service', online, callsOut],
      ['use an outside service', helpers, (path) => readsCredential(this.files.code(path), context)],
      [
        'use an outside service',
        online.includes(test) ? program : [],
        (path) => callsLiveClient(this.files.code(path), context),
      ],
      ['send requests to an application that they do not start', online, callsApp],
      ['get a credential in CI', online.includes(test) ? [...online, ...program] : [], getsSecret],
    ];
    for (const [deed, files, shows] of signs) {
      const file = files.find(shows);
      if (file) return `${deed} (${file})`;
    }
    return undefined;
  }

  private localServerOf(test: string, ci: RunInCi): string | undefined {
    const { support } = this.filesOf(test);
    const context = support.map((path) => this.files.code(path)).join('\n');
    if (!this.isAsked(test) || [replacesNetwork, mocksModule, mocksCalls].some((sign) => sign.test(context)))
      return undefined;
    const file = support.find(
      (path) =>
        usesLocalServer(this.files.code(path), context, ci) ||
        (ci.hasServer && this.signs.startsApplication?.test(this.files.code(path))),
    );
    return file && `use a server that they do not start (${file})`;
  }

  private sharedTexts(tests: string[]): string[] {
    const support = new Set(tests.flatMap((test) => this.filesOf(test).support.slice(1)));
    const variables = Object.entries(this.command.variables ?? {}).map(([name, value]) => `${name}="${value}"`);
    return [this.settings.text, ...variables, ...[...support].map((path) => this.files.code(path))];
  }

  private startsMigration(path: string): boolean {
    return operationsInFile(path, this.command.folder, this.reader).some(({ disposable }) => !disposable);
  }
}

const maxExclusions = 30;

/** Nobody can read or keep up a long list of exclusions, so the folders with the most of them go whole. */
function inFewPaths(unfit: string[], tests: string[]): string[] {
  const fit = tests.filter((test) => !unfit.includes(test));
  const parents = coverOf(unfit, fit).map((path) => posix.dirname(path));
  if (parents.length <= maxExclusions || fit.length === 0) return unfit;
  const count = (folder: string): number => parents.filter((each) => each === folder).length;
  const [fullest = '.'] = [...new Set(parents)].sort((a, b) => count(b) - count(a));
  const wider = tests.filter((test) => fullest === '.' || unfit.includes(test) || test.startsWith(`${fullest}/`));
  return inFewPaths(wider, tests);
}

/** The fewest paths that hold all of `some` and none of `others`. */
export function coverOf(some: string[], others: string[]): string[] {
  const widest = (path: string): string => {
    const folder = posix.dirname(path);
    return folder === '.' || others.some((other) => other.startsWith(`${folder}/`)) ? path : widest(folder);
  };
  return [...new Set(some.map(widest))];
}
