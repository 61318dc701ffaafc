import type { Config } from '../config/config.ts';
import type { WorkspacePackage } from '../ecosystems/node/workspaces.ts';
import type { Toolchain } from '../ecosystems/toolchain.ts';
import type { Environment } from '../platform/environment.ts';
import type { Trees } from '../snapshots/trees.ts';
import type { Report } from './report.ts';
import type { Snapshot } from './snapshot.ts';

/** One request to run the checks, from a stop or from `turngate check`. */
export interface Request {
  root: string;
  config: Config;
  environment: Environment;
  /** Absent where there are no snapshots: then everything runs and every failure is reported. */
  trees?: Trees;
  now?: Snapshot;
  /** What changes are measured from. */
  base?: Snapshot;
  /** The shapes of failures that the agent has already been sent after in vain. */
  endured?: string[];
  /** Only these checks, with what they run after. */
  only?: string[];
  useStored: boolean;
  /** Heavy checks wait until the light ones have nothing for the agent. */
  holdHeavy: boolean;
  deadline: number;
  trace(line: string): void;
  onStart?(label: string): void;
  onReport?(report: Report): void;
}

/** What the parts of one run share. `now` moves on when a check changes files. */
export interface Session extends Request {
  toolchain: Toolchain;
  packages(): WorkspacePackage[];
  warn(text: string): void;
  /** Runs `work` when a core is free. */
  slot<Value>(work: () => Promise<Value>): Promise<Value>;
}
