/** How one shell starts another. The walk never waits, so it ends at a shell whose code is not loaded, and starts again. */
import type { Dialect, Process } from './analysis.ts';
import type { Value } from './value.ts';

/** Records the effects of code that a new shell would run. `args` starts with the script's own name. */
export type Shell = (code: Value, started: Process, variables: Record<string, string>, args?: readonly Value[]) => void;

export const loadedShells: Partial<Record<Dialect, Shell>> = {};

export class ShellNotLoaded extends Error {
  readonly dialect: Dialect;

  constructor(dialect: Dialect) {
    super(dialect);
    this.dialect = dialect;
  }
}

export function startShell(
  dialect: Dialect,
  ...[code, { analysis, cwd, streams, absent }, ...rest]: Parameters<Shell>
): void {
  const shell = loadedShells[dialect];
  if (!shell) throw new ShellNotLoaded(dialect);
  shell(code, { analysis, cwd, streams, absent }, ...rest);
}
