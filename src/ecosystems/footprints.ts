/** What tools read and write. It decides which files a check can do without, and where it may run early. */
import { ecosystems } from './registry.ts';
import type { Command, Expansion } from './scripts.ts';

export interface ToolFootprint {
  /** For a command's words, joined by spaces. */
  match: RegExp;
  /**
   * `code`: source files and settings alone. `sources`: those, and documents if a plug-in says so. `text`: any text.
   * `any`: whatever the project's own code and settings lead it to.
   */
  reads: 'code' | 'sources' | 'text' | 'any';
  /** Where it may run while the agent works, and be killed: in the working tree, or only in a copy. */
  early?: true | 'copy';
  /** It runs tests, which may change a database. */
  tests?: boolean;
  /** In a copy it would compile everything anew. */
  isSlowInCopy?: boolean;
}

/** How a tool checks only the changed files, and when that finds all that a whole run would. */
export interface Narrowing {
  /** For the words of the command that checks everything. */
  whole: RegExp;
  /** What replaces them. */
  narrow: string;
  /** Every changed file must be one of these. */
  files: RegExp;
  /** Whether one of the project's files shows that a change can reach further than the tool would look. */
  isRuledOutBy(path: string, read: () => string): boolean;
}

export interface Footprint {
  /** The first that matches counts. */
  tools: ToolFootprint[];
  /** These three are looked for in manifests. A dependency that renders, lints or tests documents: */
  documentTools?: RegExp;
  /** One with which a linter looks for the files that are imported, such as images: */
  importCheckers?: RegExp;
  /** One that leads tests to a database, a queue or a container: */
  services?: RegExp;
  narrowings?: Narrowing[];
}

/** Text with which code or settings reach a Markdown file. A link in a comment is none. */
export const namesDocuments =
  /["'`](?:(?!:\/\/)[^"'`\s]){0,200}?(?:\.(?:mdx?|markdown|rst)["'`?#]|\.\{[^}]{0,80}\bmdx?\b|README|CHANGELOG)|\\\.\(?mdx?\b|go:embed/;

/** The files in which that is looked for. Manifests name a README only to pack it. */
export const isCode = (path: string): boolean =>
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|py|go|rs|rb|php|java|kts?|cs|fs|gradle|sh)$|(?:^|\/)\.\w+rc(?:\.\w+)?$/.test(
    path,
  ) && !path.startsWith('.turngate/');

export class Footprints {
  private readonly all: Footprint[];

  constructor(all: Footprint[]) {
    this.all = all;
  }

  of({ words }: Command): ToolFootprint | undefined {
    const line = words.join(' ');
    return this.all.flatMap(({ tools }) => tools).find(({ match }) => match.test(line));
  }

  declares(kind: 'documentTools' | 'importCheckers' | 'services', manifests: string): boolean {
    return this.all.some((footprint) => footprint[kind]?.test(manifests));
  }

  /** Only for a command that does nothing but start the tool, perhaps through one script. */
  narrowingOf(text: string, { commands, scripts }: Expansion): Narrowing | undefined {
    const [command] = commands;
    const isPlain = [text, ...scripts.map((script) => script.text)].every((each) => /^[\w .:=-]+$/.test(each));
    if (!command || !isPlain || commands.length > 1 || scripts.length > 1) return undefined;
    if (command.isWrapped || Object.keys(command.variables ?? {}).length > 0 || /^\w+=/.test(text)) return undefined;
    return this.all
      .flatMap(({ narrowings = [] }) => narrowings)
      .find(({ whole }) => whole.test(command.words.join(' ')));
  }
}

export async function loadFootprints(): Promise<Footprints> {
  const modules = await Promise.all(ecosystems.flatMap(({ footprint }) => footprint?.() ?? []));
  return new Footprints(modules.map(({ footprint }) => footprint));
}
