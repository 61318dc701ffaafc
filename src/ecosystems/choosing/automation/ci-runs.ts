/** Which commands CI runs, and what it gives them: a database server, a browser, credentials. */
import { operationsBy, programOf } from '../../harm.ts';
import type { Command, ScriptReader } from '../../scripts.ts';
import type { ToolUse } from '../catalog.ts';
import type { RunInCi } from '../suites/signs.ts';
import type { CiLine } from './jobs.ts';

type ToolOf = (command: Command) => ToolUse | undefined;

/** A command without the words that make no difference to which tests it runs. */
const testRunOf = ({ folder, words }: Command): string =>
  [
    folder,
    ...words.filter((word) => !/^(?:(?:run|-v|-q|-race|--ci|--run)$|--?(?:cov|reporter|count=))/.test(word)),
  ].join(' ');

export class CiRuns {
  /** The commands that CI spells out, with no script between. */
  readonly spelledOut: Command[] = [];
  private readonly reader: ScriptReader;
  private readonly toolOf: ToolOf;
  /** It parses every workflow, which only the judging of tests needs. */
  private readonly findSecrets: () => string[];
  private secrets?: string[];
  /** For each program that CI starts, by its folder and name: whether it always does so beside a database server. */
  private readonly besideDatabase = new Map<string, boolean>();
  /** The same for each run of tests and a browser. */
  private readonly besideBrowser = new Map<string, boolean>();
  /** The programs that CI starts at least once beside a server of any kind. */
  private readonly besideServer = new Set<string>();

  constructor(reader: ScriptReader, toolOf: ToolOf, findSecrets: () => string[]) {
    this.reader = reader;
    this.toolOf = toolOf;
    this.findSecrets = findSecrets;
  }

  learn(lines: CiLine[]): void {
    for (const line of lines) {
      let hasDatabase = line.hasDatabase === true;
      const { commands, scripts } = this.reader.expand(line.text, line.folder);
      if (scripts.length === 0) this.spelledOut.push(...commands);
      // Beside any other program, it cannot be told which of them the browser is for.
      const [only, ...others] = commands.filter((command) => (this.toolOf(command)?.role ?? 'test') === 'test');
      const hasBrowser = line.hasBrowser === true && only !== undefined && others.length === 0;
      for (const command of commands) {
        const run = testRunOf(command);
        this.besideBrowser.set(run, hasBrowser && this.besideBrowser.get(run) !== false);
        const key = this.runnerOf(command);
        this.besideDatabase.set(key, hasDatabase && this.besideDatabase.get(key) !== false);
        if (line.hasServer) this.besideServer.add(key);
        hasDatabase ||= operationsBy(command, this.reader).some(({ operation }) => operation.domain === 'database');
      }
    }
  }

  includes(command: Command): boolean {
    return this.besideBrowser.has(testRunOf(command));
  }

  startsProgramOf(command: Command): boolean {
    return this.besideDatabase.has(this.runnerOf(command));
  }

  givesBrowser(command: Command): boolean {
    return this.besideBrowser.get(testRunOf(command)) === true;
  }

  /** Undefined for a program that CI is not seen to start. */
  givesDatabase(command: Command): boolean | undefined {
    return this.besideDatabase.get(this.runnerOf(command));
  }

  runOf(command: Command): RunInCi {
    // A command that CI is not seen to run may run in a container or behind a script.
    const hasDatabase = this.givesDatabase(command) ?? [...this.besideDatabase.values()].includes(true);
    const hasServer = this.startsProgramOf(command)
      ? this.besideServer.has(this.runnerOf(command))
      : this.besideServer.size > 0;
    this.secrets ??= this.findSecrets();
    return { isSeen: this.includes(command), hasDatabase, hasServer, secrets: this.secrets };
  }

  private runnerOf(command: Command): string {
    return `${command.folder} ${this.toolOf(command)?.name ?? programOf(command, this.reader) ?? command.words[0]}`;
  }
}
