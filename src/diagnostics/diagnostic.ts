export interface Diagnostic {
  /** The program that printed it, such as "tsc", with its subcommand if it has several, such as "deno lint". */
  tool: string;
  severity: 'error' | 'warning';
  /** As the tool printed it: absolute, or relative to the folder that the tool ran in. */
  file?: string;
  line?: number;
  column?: number;
  /** The rule or error code; for a test, its full name. */
  rule?: string;
  /** The same from run to run for the same fault: no times, addresses or line numbers. */
  message: string;
  /** A few more lines that help to fix it, such as expected and received values. Not part of its identity. */
  detail?: string;
  /** The workspace package that printed it, by folder or by name, where a runner's prefix or banner names it. */
  workspace?: string;
  /** The part of a run that the tool itself names, which may have a folder of its own that `file` is relative to. */
  project?: string;
}

export interface ParsedOutput {
  diagnostics: Diagnostic[];
  /** Lines that mention a failure which no diagnostic accounts for, such as a later crash. */
  unexplained: string[];
  /** The tool or its runner gave up at a failure, so later steps did not run. */
  stoppedEarly: boolean;
  /** The tool says that it left diagnostics out (a display limit), so the list cannot show that none is new. */
  incomplete: boolean;
}
