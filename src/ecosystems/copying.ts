/** What a scratch copy needs to know about ignored files, and about state outside the project. */
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { collect, ecosystems, fileNameTest } from './registry.ts';
import type { Command } from './scripts.ts';

/**
 * What a command needs in a copy so that it stays there. The files go into `folder`, which is first on PATH, and may take
 * the place of a program that must not start. One that refuses a call writes its name to `started` beside it.
 */
export type CopySetup = (copy: { top: string; folder: string; remap(text: string): string }) => {
  files: Record<string, string>;
  variables: NodeJS.ProcessEnv;
};

export interface OutsideUse {
  /** Why the command would not stay in a copy. */
  leaves?: string;
  /** Programs that must not start in a copy, because they work on state that it shares with the working tree. */
  programs?: string[];
  /** When packages that it uses were last installed outside the project, in epoch milliseconds. */
  installedAt?: number;
  /** For a check that only ever runs in a copy, and must set up there what it would in the working tree. */
  ifIsolated?: NodeJS.ProcessEnv;
  setUps?: CopySetup[];
}

/** `top`, `root` and `folder` are absolute: the repository's top, the project's root, and where the check starts. */
export type OutsideState = (use: {
  top: string;
  root: string;
  folder: string;
  env: NodeJS.ProcessEnv;
  commands: readonly Command[];
  /** The check's command and its scripts, with the wrappers and assignments that `commands` leave out. */
  code: string;
}) => OutsideUse;

export async function outsideUse(use: Parameters<OutsideState>[0]): Promise<OutsideUse & { programs: string[] }> {
  const modules = await Promise.all(ecosystems.flatMap(({ outside }) => outside?.() ?? []));
  const uses = modules.map(({ outside }) => outside(use));
  return {
    leaves: uses.find(({ leaves }) => leaves)?.leaves,
    ifIsolated: Object.assign({}, ...uses.map(({ ifIsolated }) => ifIsolated)),
    setUps: uses.flatMap(({ setUps = [] }) => setUps),
    programs: uses.flatMap(({ programs = [] }) => programs),
    installedAt: Math.max(0, ...uses.map(({ installedAt = 0 }) => installedAt)),
  };
}

const pathTest = (patterns: () => RegExp[]): ((path: string) => boolean) => {
  let known: RegExp[] | undefined;
  return (path) => {
    known ??= patterns();
    return known.some((pattern) => pattern.test(path));
  };
};

/** A folder of installed packages. */
export const isInstallFolder = fileNameTest(() => collect(({ installed }) => installed?.folders));

const isCacheName = fileNameTest(() => collect(({ installed }) => installed?.caches));
const isReportName = fileNameTest(() => collect(({ ignored }) => ignored?.leftovers));
const isLeftoverPath = pathTest(() => collect(({ ignored }) => ignored?.leftoverPaths));

/** An ignored file or folder on which no result depends. Among installed packages only caches are such. */
export const isLeftover = (path: string, amongInstalled: boolean): boolean =>
  isCacheName(path) || (!amongInstalled && (isReportName(path) || isLeftoverPath(path)));

/** A leftover in which tests may find a download or a compiled program. Reports, and what holds its own path, are none. */
export const isReadCache = (path: string): boolean => /(?:^|\/)(?:\.cache|target)$/.test(path);

export const isSoundCache = pathTest(() => collect(({ ignored }) => ignored?.soundCaches));

/** An ignored file that only declares types, so that no running code depends on it. */
export const declaresTypes = pathTest(() => collect(({ ignored }) => ignored?.typeDeclarations));

/** A file among the installed packages that is generated from the project's own files. */
export const isGeneratedPackage = pathTest(() => collect(({ installed }) => installed?.generated));

/**
 * A tool's folder beside the installed packages that declares itself a cache. Elsewhere the tag proves nothing: virtual
 * environments and build folders carry it too.
 */
export const isTaggedCache = (top: string, path: string): boolean =>
  isGeneratedPackage(`${path}/`) && !isGeneratedPackage(path) && existsSync(join(top, path, 'CACHEDIR.TAG'));

/** A file among the installed packages that may hold the working tree's path. */
export const mayHoldOwnPath = pathTest(() => collect(({ installed }) => installed?.holdsOwnPath));

const isSettingsName = fileNameTest(() => collect(({ ignored }) => ignored?.settings));

/** Local settings, such as `.env`. Their templates are none. */
export const isLocalSettings = (path: string): boolean =>
  isSettingsName(path) && !/\.(?:example|sample|template|dist|defaults?)$/.test(posix.basename(path));
