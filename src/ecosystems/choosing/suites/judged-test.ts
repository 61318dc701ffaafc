/** One test that is being judged: what is known of it, and which of its files count for which question. */
import { type Evidence, passesAlone } from './evidence.ts';
import { replacesNetwork } from './outside-services.ts';
import type { Suite } from './suite.ts';
import { isNamedUnit } from './test-names.ts';

/** What is known of a test besides its code. */
export interface Circumstances {
  ci: Evidence;
  /** The variables in which CI hands secrets to tests. */
  secrets: string[];
  /** Nothing shows that a database which it uses is its own. */
  sharesDatabase: boolean;
  /** Some job of CI gives its runner a database server. */
  mayGetDatabase: boolean;
  /** Some job of CI gives its runner a server of any kind. */
  mayGetServer: boolean;
  /** The project has a database, and the test has one of its own. */
  hasOwnDatabase: boolean;
  /** The calls that reach a cache or a queue which is not the tests' own. */
  storeCalls?: RegExp;
}

export const mocksModule =
  /\b(?:vi|jest)\.(?:do|unstable_)?[mM]ock(?:Module)?\(|mock\.module\(|\b(?:esmock|quibble|proxyquire|mockery|testdouble)\b/;
export const mocksCalls = /mockDeep|sinon|sqlmock|\bpatch\(/;

/** Answers with the file that shows it. */
export type Question = (test: JudgedTest) => string | undefined;

export class JudgedTest {
  readonly suite: Suite;
  readonly path: string;
  readonly around: Circumstances;
  /** The test, its set-up files and their helpers. */
  readonly support: string[];
  readonly program: string[];
  /** It waits for no switch. */
  readonly isAsked: boolean;
  /** What one test mocks, a set-up file may still do for real. */
  readonly unmocked: string[];
  /** The files whose requests would go out. */
  readonly online: string[];
  private text?: string;

  constructor(suite: Suite, path: string, around: Circumstances) {
    this.suite = suite;
    this.path = path;
    this.around = around;
    ({ support: this.support, program: this.program } = suite.filesOf(path));
    this.isAsked = !suite.waits(path);
    const real = this.support.filter((file) => !this.mocks(file));
    this.unmocked = real.length < this.support.length ? real.filter((file) => file !== path) : real;
    this.online = this.isAsked && !this.shows(replacesNetwork) ? this.unmocked : [];
  }

  /** The text of `support`. */
  get context(): string {
    this.text ??= this.suite.contextOf(this.path);
    return this.text;
  }

  shows(sign: RegExp): boolean {
    return this.suite.shows(sign, this.path);
  }

  /** Those of the files for which the answer is yes. */
  where(question: (code: string) => boolean, files: string[]): string[] {
    return files.filter((file) => this.suite.files.ask(question, file));
  }

  /** With the program, unless a module is mocked. */
  get loaded(): string[] {
    return this.shows(mocksModule) ? this.support : [...this.support, ...this.program];
  }

  /** The files of the program whose functions the test can call by name. In Go, these include its own package. */
  get callable(): string[] {
    const { files, signs } = this.suite;
    const beside = signs.reach ? files.inFolderOf(this.path).filter((file) => !files.supportsTests(file)) : [];
    return [...this.program, ...beside];
  }

  /** A unit test that passes with nothing beside it takes only harmless parts from its helpers. */
  get directFiles(): string[] {
    const isAlone = isNamedUnit(this.path) && passesAlone(this.around.ci);
    return this.unmocked.filter((file) => !isAlone || file === this.path || this.isSetup(file));
  }

  /** What a set-up file mocks is seldom the database that it goes on to empty. */
  get filesForDatabase(): string[] {
    return [...new Set([...this.directFiles, ...this.support.filter((file) => this.isSetup(file))])];
  }

  get isOnline(): boolean {
    return this.online.includes(this.path);
  }

  code(file: string): string {
    return this.suite.files.code(file);
  }

  isSetup(file: string): boolean {
    return this.suite.setup.includes(file);
  }

  /** Of a test that waits for a switch, only the set-up runs. */
  running(files: string[]): string[] {
    return this.isAsked ? files : files.filter((file) => this.isSetup(file));
  }

  firstWith(sign: RegExp | undefined, files: string[]): string | undefined {
    return sign && files.find((file) => this.suite.has(sign, file));
  }

  private mocks(file: string): boolean {
    return this.suite.has(mocksModule, file) || this.suite.has(mocksCalls, file);
  }

  /** The helpers that replace nothing. What a test mocks says nothing about the client that such a helper has logged in. */
  get realHelpers(): string[] {
    const helpers = this.isAsked ? this.support.filter((file) => file !== this.path && !this.isSetup(file)) : [];
    return helpers.filter((file) => !this.mocks(file) && !this.suite.has(replacesNetwork, file));
  }
}
