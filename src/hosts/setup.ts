/** What it takes to get a host to run turngate's lines. No hook loads this. */
import { readFileSync } from 'node:fs';
import { parse } from 'jsonc-parser';
import type { EventKind } from '../protocol/event.ts';
import { isRecord } from './fields.ts';
import type { Payload, Scope } from './host.ts';
import type { OwnEntry } from './settings-entries.ts';

export interface Line {
  kind: EventKind;
  command: string;
  /** In the host's unit. */
  timeout: number;
  failClosed: boolean;
  /** Absent in the user's settings, where each project has its own. */
  maxRepairs?: number;
}

export interface Site {
  scope: Scope;
  root: string;
}

/** Something that keeps lines from running, and what to do about it. */
export interface Obstacle {
  problem: string;
  fix: string;
  /** It only waits for the person's consent, which is no fault in a host that they do not use. */
  awaitsConsent?: boolean;
}

export const untrustedFolder = (program: string, root: string): Obstacle => ({
  problem: 'The folder is not trusted.',
  fix: `Start \`${program}\` in ${root} and trust the folder.`,
  awaitsConsent: true,
});

export interface Setup {
  /** Paths in a project that show the host is used there. */
  projectMarks: readonly string[];
  programs: readonly string[];
  /** How a project's line names the launcher, as a shell word. */
  launcherWord(root: string): string;
  entry(line: Line, site: Site): Payload;
  /** The longest time limits that the host accepts, in seconds. */
  maxTimeoutAt?: Partial<Record<EventKind, number>>;
  /** Where, and with which variables, the host starts a line when the person works in `cwd`. */
  start(site: Site, cwd: string, entry: Payload): { cwd: string; env: Record<string, string> };
  /** What the person must still do after an install. */
  nextSteps(scope: Scope): string[];
  /** The switches and missing trust that can be seen in the host's own files. */
  obstacles(site: Site, entries: OwnEntry[]): Obstacle[];
}

export const launcherPath = '.turngate/hook.cjs';

/** One of the host's own files, or nothing where it is missing or makes no sense. */
export function readLoosely(file: string, read: (text: string) => unknown = parse): Payload {
  try {
    const value = read(readFileSync(file, 'utf8').replace(/^\uFEFF/, ''));
    return isRecord(value) ? value : {};
  } catch {
    return {};
  }
}

export function valueAt(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);
}

/** The file whose word on a setting holds, and that word. Later files win. */
export function lastWord(
  files: string[],
  read: (file: string) => unknown,
): { file: string; value: unknown } | undefined {
  return files.map((file) => ({ file, value: read(file) })).findLast(({ value }) => value !== undefined);
}
