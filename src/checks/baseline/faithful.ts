/** When a run in a copy is safe, and how far its word holds: all that the check reads must be as it was then. */
import { readFileSync, statSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { type CopySetup, isLocalSettings, type OutsideUse, outsideUse } from '../../ecosystems/copying.ts';
import { namesIn } from '../../ecosystems/folder-listing.ts';
import { changesDependencies } from '../../ecosystems/index.ts';
import { type Expansion, onlyAnalyses } from '../../ecosystems/scripts.ts';
import { findProgram } from '../../exec/find-program.ts';
import { pathInside } from '../../platform/paths.ts';
import { foldersUpToTop } from '../../platform/repository.ts';
import { readText } from '../../platform/text.ts';
import { pathsOf, type Trees } from '../../snapshots/trees.ts';
import { asWord } from '../blame.ts';
import type { CheckRun } from '../check-run.ts';
import { hadSameSteps } from '../command-shape.ts';
import { runsOffline } from '../execute.ts';
import { harmInCopy } from '../harmful-scripts.ts';
import { outsidePrograms } from '../key.ts';
import { ignoredFilesMissed, missesFile, namesQuotedIn } from '../missing-files.ts';
import { type Plan, type Task, textsOf } from '../plan.ts';
import type { EvidenceGap, Finding, Lack, Result } from '../report.ts';
import type { Snapshot } from '../snapshot.ts';

/** The start state and the present one, with what is needed to read them. */
export interface States {
  run: CheckRun;
  plan: Plan;
  trees: Trees;
  base: Snapshot;
  now: Snapshot;
}

export class NoEvidence extends Error {
  readonly gap: EvidenceGap;

  constructor(gap: EvidenceGap) {
    super(gap.kind);
    this.gap = gap;
  }
}

const databaseUrl =
  /\b(?:postgres(?:ql)?|mysql|mariadb|mongodb|rediss?|amqps?|sqlserver|mssql|libsql|jdbc:\w+)(?:\+\w+)?:\/\//i;
const databaseVariable =
  /^(?:DATABASE|DB|POSTGRES|MYSQL|MONGO(?:DB)?|REDIS)(?:_|$)|^PG(?:HOST|DATABASE)$|_DATABASE_URL$/;
const serviceKey =
  /DB|DATABASE|SQL|POSTGRES|^PG|MONGO|REDIS|URL|URI|DSN|HOST|PORT|ENDPOINT|SERVER|BUCKET|QUEUE|CONNECT|KEY|TOKEN|SECRET|PASS/i;

/** Whether a file could lead a program to a database or a service. Of local settings, all but plain switches could. */
export function pointsAtService(file: string): boolean {
  try {
    const text = readText(file);
    if (databaseUrl.test(text)) return true;
    const settings = isLocalSettings(file)
      ? [...text.matchAll(/^(?!\s*#)(?:export )?\s*([\w.-]+)\s*[=:]\s*(\S.*)$/gm)]
      : [];
    return settings.some(([, key = '', value = '']) => serviceKey.test(key) || /[/@]|\.(?:db|sqlite3?)\b/.test(value));
  } catch {
    return false;
  }
}

/** A setting whose value is a path that a copy does not hold, as that of a SQLite file may be. Offline, only this leads to data. */
export const namesOutsidePath =
  /^[^#\n=:]*[=:]\s*["']?(?:file:(?:\/\/)?|sqlite[\w+]*:(?:\/\/\/)?)?(?:\/(?!\/)|~|\$|\.\.\/)/m;

async function serviceSetting(task: Task, { root }: CheckRun): Promise<string | undefined> {
  const [{ folder, expansion, toolchain }, isOffline] = [task, await runsOffline(task)];
  const isInReach = (settings: string): boolean => !isOffline || namesOutsidePath.test(settings);
  const [variable] =
    Object.entries(toolchain.env).find(
      ([name, value]) => value && (databaseVariable.test(name) || databaseUrl.test(value)) && isInReach(`=${value}`),
    ) ?? [];
  const starts = [folder, ...expansion.commands.map((command) => command.folder)];
  const folders = new Set(starts.flatMap((each) => foldersUpToTop(resolve(root, each))));
  const file = [...folders]
    .flatMap((each) =>
      namesIn(each)
        .filter(isLocalSettings)
        .map((name) => join(each, name)),
    )
    .find((each) => pointsAtService(each) && isInReach(readText(each)));
  return (file && (pathInside(root, file) ?? file)) ?? (variable && `$${variable}`);
}

/** A wrapper on PATH, such as one that enters a container, may name the working tree itself. */
function namesFolder(program: string, top: string): boolean {
  try {
    const stats = statSync(program);
    return (
      stats.isFile() &&
      stats.size < 64 * 1024 &&
      readFileSync(program, 'latin1').includes(Buffer.from(top).toString('latin1'))
    );
  } catch {
    return false;
  }
}

export interface Admission {
  /** What the command came down to at the start. */
  expansion: Expansion;
  /** The programs that must not start in the copy. */
  programs: string[];
  /** What it gets in the copy, over the variables that every command gets there. */
  variables?: NodeJS.ProcessEnv;
  setUps?: CopySetup[];
}

/** Throws if the task, though started in a copy, would work on the working tree. Gives what it uses outside. */
export async function assertStaysInCopy(
  task: Task,
  { run, plan, trees }: States,
  programFiles = outsidePrograms(task, run),
): Promise<Admission & OutsideUse> {
  const [{ root }, { toolchain, expansion }] = [run, task];
  const [{ top }, { commands }] = [trees.store.repository, expansion];
  const code = textsOf(task).join('\n');
  const outside = await outsideUse({ top, root, folder: join(root, task.folder), env: toolchain.env, commands, code });
  if (outside.leaves) throw new NoEvidence({ kind: 'leaves-tree', how: outside.leaves });

  const named = [...expansion.named].filter((path) => posix.isAbsolute(path) && pathInside(top, path) === undefined);
  const leadsBack =
    task.command.includes(top) ||
    [...programFiles, ...named].some((file) => namesFolder(file, top)) ||
    commands.some(({ folder }) => pathInside(top, resolve(root, folder)) === undefined);
  if (leadsBack) throw new NoEvidence({ kind: 'leaves-tree', how: 'it reads the working tree by its full path' });
  const programs = outside.programs.filter((name) => findProgram(name, toolchain.path));
  return { ...outside, expansion, programs, variables: plan.isolatedFor(task).length > 0 ? outside.ifIsolated : {} };
}

/** Throws unless the task may run on the old code. */
export async function admit(task: Task, states: States, mayChangeState = true): Promise<Admission> {
  const { run, trees, base, now } = states;
  const changed = pathsOf(trees.changes(base.tree, now.tree));
  const readThen = (path: string): string | undefined => trees.read(base.tree, path);
  if (
    base.installed !== now.installed ||
    changed.some((path) =>
      changesDependencies(
        path,
        () => readThen(path),
        () => trees.read(now.tree, path),
      ),
    )
  )
    throw new NoEvidence({ kind: 'dependencies-changed' });

  const reader = run.scripts.reading((path) => (changed.includes(path) ? readThen(path) : run.scripts.read(path)));
  if (!hadSameSteps(task, run.scripts, reader)) throw new NoEvidence({ kind: 'start-stopped-early' });
  const expansion = reader.expand(task.command, task.folder);
  const then = { ...task, expansion };
  const harm = await harmInCopy(then, reader, run);
  if (harm) throw new NoEvidence({ kind: 'leaves-tree', how: `it runs \`${harm.command}\`, which ${harm.does}` });
  const programFiles = outsidePrograms(then, run);
  const outside = await assertStaysInCopy(then, states, programFiles);

  // For a commit it is not known what was installed outside; the same manifests must do.
  if (!base.commit) {
    const upgraded = programFiles.find((file) => statSync(file).mtimeMs > base.time);
    if (upgraded) throw new NoEvidence({ kind: 'program-changed', program: posix.basename(upgraded) });
    if ((outside.installedAt ?? 0) > base.time) throw new NoEvidence({ kind: 'dependencies-changed' });
  }
  const source = onlyAnalyses(expansion) || !mayChangeState ? undefined : await serviceSetting(then, run);
  if (source) throw new NoEvidence({ kind: 'may-reach-service', source });
  return outside;
}

const wantsName =
  /Cannot find|does not exist|has no (?:exported member|attribute)|is not defined|undefined|unresolved|unknown/i;

/**
 * The findings that a copy may have had for want of an ignored file: those that miss a file which git would ignore,
 * and, where the copy lacked generated files, those that miss a name which the turn took away. After a failed build,
 * an ignored file is missing for that reason, in the working tree as in the copy.
 */
export function unprovenFindings(
  task: Task,
  current: Result,
  lacked: Lack[],
  buildFailed: boolean,
  states: States,
): Finding[] {
  const { run, trees, base, now } = states;
  const missed = ignoredFilesMissed(current.findings, run.root, task.folder);
  const isLacked = (file: string): boolean => lacked.some(({ path }) => `${file}/`.startsWith(`${path}/`));
  const isUnproven = (finding: Finding): boolean => {
    const file = missed.get(finding);
    return file === undefined ? lacked.length > 0 && missesFile.test(finding.message) : !buildFailed || isLacked(file);
  };
  const unproven = new Set(current.findings.filter(isUnproven));
  if (lacked.length === 0) return [...unproven];

  const removed = [...trees.hunks(base.tree, now.tree).values()].flat().flatMap((hunk) => hunk.removed);
  const takenAway = [...removed, ...pathsOf(trees.changes(base.tree, now.tree))].join('\n');
  const answers = new Map<string, boolean>();
  const wasTakenAway = (name: string): boolean =>
    answers.get(name) ?? (answers.set(name, asWord(name).test(takenAway)).get(name) as boolean);
  for (const finding of current.findings)
    if (wantsName.test(finding.message) && namesQuotedIn(finding).some(wasTakenAway)) unproven.add(finding);
  return [...unproven];
}
