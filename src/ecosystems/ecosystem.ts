export interface DetectedCheck {
  name: string;
  run: string;
  after?: string[];
  heavy?: boolean;
}

export interface Formatter {
  name: string;
  /** The extensions of the files that it is for. */
  extensions: string[];
  /** Rewrites `{file}`. */
  format: string;
}

export type WorkflowStep = { run: string } | { uses: string; with?: Record<string, string | boolean> };

export interface Findings {
  /** What kind of project it is, for people: "pnpm workspace". */
  label: string;
  checks: DetectedCheck[];
  formatter?: Formatter;
  /** What was passed over, and why. */
  notes?: string[];
  /** GitHub Actions steps that install the toolchain and the dependencies. */
  setup: WorkflowStep[];
}

export interface ProjectFiles {
  root: string;
  /** The root's path from the top of the repository: empty, or with a slash at its end. */
  prefix: string;
  /** The first of these files or folders that exists. */
  find(...names: string[]): string | undefined;
  /** The text of those that exist. */
  read(...names: string[]): string;
  list(folder: string): string[];
  hasProgram(name: string): boolean;
  /** The project's CI and task files, which show what tools it holds itself to. */
  automation(): string;
}

export interface Ecosystem {
  /** Goes before a check's name when another ecosystem has taken that name. */
  id: string;
  detect(files: ProjectFiles): Findings | undefined;
}

export class UnreadableProject extends Error {}
