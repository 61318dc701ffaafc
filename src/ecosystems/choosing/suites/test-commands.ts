/** The questions that are asked about a command's tests, by the signs of the ecosystem that knows its runner. */
import { posix } from 'node:path';
import { remembered } from '../../../platform/remember.ts';
import { programOf } from '../../harm.ts';
import type { ProjectFiles } from '../../project-files.ts';
import { type Command, isOutside, type ScriptReader } from '../../scripts.ts';
import type { Catalogs } from '../catalog.ts';
import { SourceFiles } from '../source-files.ts';
import { judgeSuite } from './judge.ts';
import { isOnlyRunFenced, needsNetwork } from './offline-runs.ts';
import type { SuiteSigns, Unfitness } from './signs.ts';
import { Suite } from './suite.ts';
import { writerAmongTests } from './tracked-writes.ts';
import { type Withheld, withheldVariables } from './withheld-variables.ts';

export class TestCommands {
  private readonly catalogs: Catalogs;
  private readonly reader: ScriptReader;
  private readonly root: ProjectFiles;

  constructor(catalogs: Catalogs, reader: ScriptReader, root: ProjectFiles) {
    this.catalogs = catalogs;
    this.reader = reader;
    this.root = root;
  }

  /** The tests are judged as they would run: offline, where this machine and they can do that. */
  unfitness(command: Command): Unfitness | undefined {
    const suite = this.suiteOf(command);
    return suite && this.judge(this.countsOnOffline(suite) ? suite.offline() : suite);
  }

  private judge(suite: Suite): Unfitness | undefined {
    const ci = this.catalogs.ci.runOf(suite.command);
    // With such settings, a job that migrates has a server, however it came by it.
    const file =
      ci.runs.every(({ hasServer, followsMigration }) => hasServer || followsMigration) &&
      suite.signs.startsOnServer?.(suite.command, suite.files, suite.tests, suite.settings.text);
    if (file && !this.needsNetwork(suite.command))
      return { why: `cannot start without the database server of its settings (${file})` };
    const isFenced = !suite.isOffline && isOnlyRunFenced(suite, ci, this.root);
    return isFenced ? { why: 'has tests that CI runs only inside a sandbox' } : judgeSuite(suite, ci);
  }

  private countsOnOffline({ signs, command }: Suite): boolean {
    return this.catalogs.canRunOffline && signs.runsOffline === true && !this.needsNetwork(command);
  }

  readonly needsNetwork = remembered((command: Command): boolean => {
    const { catalogs } = this;
    if (catalogs.downloadsItself(command)) return true;
    if (catalogs.toolOf(command)?.role !== 'test') return false;
    if (!catalogs.worksOffline(command)) return true;
    const suite = this.suiteOf(command);
    return suite !== undefined && needsNetwork(suite, catalogs.ci.runOf(command));
  });

  /** For a command that is fit: whether its tests are so only offline, or had better run that way. */
  readonly offlineFor = remembered((command: Command): true | 'if-possible' | undefined => {
    const { catalogs } = this;
    if (catalogs.toolOf(command)?.role !== 'test' || this.needsNetwork(command)) return undefined;
    const suite = this.suiteOf(command);
    return suite && this.countsOnOffline(suite) && this.judge(suite) ? true : 'if-possible';
  });

  /** The test files that a command runs, from the root. Which of a list from git the runner's projects take is not known. */
  filesOf(command: Command): string[] {
    if (command.words.some((word) => word.includes(' ls-files '))) return [];
    return this.suiteOf(command)?.tests.map((path) => posix.join(command.folder, path)) ?? [];
  }

  /** The one of a command's tests that may change files which git tracks. */
  readonly writerAmong = remembered((command: Command): string | undefined => {
    const suite = this.suiteOf(command);
    return suite && writerAmongTests(suite);
  });

  /** The variables by which a command's tests could get to the person's database or accounts. */
  withheldFrom(command: Command, ofCi: Record<string, unknown>): Withheld[] {
    const suite = this.suiteOf(command) ?? this.suiteOfClient(command);
    return suite ? withheldVariables(suite, this.catalogs.ci.runOf(command), ofCi, this.root) : [];
  }

  private suiteOf(command: Command, signs: SuiteSigns | undefined = this.catalogs.signsOf(command)): Suite | undefined {
    const { reader, root } = this;
    return signs && new Suite(signs, command, reader, new SourceFiles(signs, command.folder, reader, root));
  }

  /** For a program of the project's own that loads a database's client somewhere. */
  private suiteOfClient(command: Command): Suite | undefined {
    const path = this.catalogs.toolOf(command) ? undefined : programOf(command, this.reader);
    const signs = path && !isOutside(command) ? this.catalogs.signsOfFile(path) : undefined;
    if (!path || !signs) return undefined;
    const files = new SourceFiles(signs, command.folder, this.reader, this.root);
    const isClient = files.reachedFrom([posix.normalize(path)]).some((each) => signs.connects?.test(files.code(each)));
    return isClient ? this.suiteOf(command, signs) : undefined;
  }
}
