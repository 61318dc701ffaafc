/** Makes chosen checks cost less: their tools' shortcuts, the files that they can do without, and early runs. */
import type { DetectedCheck } from '../detection.ts';
import type { ToolFootprint } from '../footprints.ts';
import { ecosystems } from '../registry.ts';
import type { Command, Expansion } from '../scripts.ts';
import { checkerIn, expansionsOf, type Site } from './site.ts';
import { settingsOf, unreadFiles } from './unread-files.ts';

export interface TunedCheck extends DetectedCheck {
  scope?: 'root' | 'affected';
  narrow?: boolean;
  early?: boolean | 'copy';
  when?: 'stop' | 'commit';
}

export interface TuningSite extends Site {
  /** Those of these paths that git ignores. */
  ignored(paths: string[]): Set<string>;
}

/** What an ecosystem knows about making its tools do less. */
export interface Shortcuts {
  /** For a command that runs one script across a workspace: the command that runs it in one package. */
  inEachPackage?(check: TunedCheck, site: TuningSite): string | undefined;
  /** The command with a cache turned on. `expansions` has one entry for each folder in which it runs. */
  withCache?(check: TunedCheck, expansions: Expansion[], site: TuningSite): string | undefined;
  /** Whether a compiler's settings keep it from writing its output. */
  emitsNothing?(command: Command, site: TuningSite): boolean;
}

/** A script that reads or writes files with the shell's own means. */
const handlesFiles = /\b(?:awk|cat|grep|head|sed|tail|tee|wc)\s|[<>](?!&|\s*\/dev\/null)/;

class Tuner {
  private readonly site: TuningSite;
  private readonly shortcuts: Shortcuts[];

  constructor(site: TuningSite, shortcuts: Shortcuts[]) {
    this.site = site;
    this.shortcuts = shortcuts;
  }

  /** A key that the check has already stays as it is. */
  tune(given: TunedCheck): TunedCheck {
    const { site, shortcuts } = this;
    if (given.run.includes('{files}')) return given;
    const perPackage = given.scope
      ? undefined
      : shortcuts.map((each) => each.inEachPackage?.(given, site)).find(Boolean);
    const check: TunedCheck = perPackage ? { ...given, run: perPackage, scope: 'affected' } : given;
    const expansions = expansionsOf(check, site);
    const tools = this.toolsOf(check, expansions);
    if (!tools) return check;

    const settings = settingsOf(check, site);
    const unread = unreadFiles(
      check,
      expansions.flatMap(({ commands }) => commands),
      settings,
      site,
    );
    const narrowing = expansions.map((expansion) => site.footprints.narrowingOf(check.run, expansion)).find(Boolean);
    const narrows =
      narrowing && !site.files.paths().some((path) => narrowing.isRuledOutBy(path, () => site.files.read(path)));
    const mayReachService = tools.some(({ tests }) => tests) && site.footprints.declares('services', settings);
    const isSafe = tools.every(({ early }) => early) && !mayReachService && check.when !== 'commit' && !check.drift;
    const inCopy = check.isolated || tools.some(({ early }) => early === 'copy');
    return {
      ...check,
      run: shortcuts.map((each) => each.withCache?.(check, expansions, site)).find(Boolean) ?? check.run,
      inputs: unread.length > 0 ? [...(check.inputs ?? []), ...unread] : check.inputs,
      narrow: check.narrow ?? (narrows || undefined),
      early: check.early ?? (isSafe ? (inCopy ? 'copy' : true) : undefined),
    };
  }

  /** Nothing unless every one is known, and only checks. */
  private toolsOf({ run }: TunedCheck, expansions: Expansion[]): ToolFootprint[] | undefined {
    const { site } = this;
    const texts = [run, ...expansions.flatMap(({ scripts }) => scripts.map(({ text }) => text))];
    const commands = expansions.flatMap((expansion) => expansion.commands);
    const tools = commands.flatMap((command): ToolFootprint[] => {
      const tool = checkerIn(command, site);
      const isSilent = this.shortcuts.some((each) => each.emitsNothing?.(command, site));
      return tool ? [isSilent ? { ...tool, early: true } : tool] : [];
    });
    const areKnown = tools.length > 0 && tools.length === commands.length;
    return areKnown && !texts.some((text) => handlesFiles.test(text)) ? tools : undefined;
  }
}

/** A check runs early only if those before it do, and follows them into the copy. */
export function withConsistentEarly(checks: TunedCheck[]): TunedCheck[] {
  const earlyOf = ({ early, after = [], when }: TunedCheck): TunedCheck['early'] => {
    if (!early || when === 'commit') return early === false ? false : undefined;
    const earlier = after
      .map((name) => checks.find((check) => check.name === name))
      .map((check) => check && earlyOf(check));
    return earlier.every(Boolean) ? (earlier.includes('copy') ? 'copy' : early) : undefined;
  };
  return checks.map((check) => ({ ...check, early: earlyOf(check) }));
}

export async function tuneChecks(checks: TunedCheck[], site: TuningSite): Promise<TunedCheck[]> {
  const modules = await Promise.all(ecosystems.flatMap(({ shortcuts }) => shortcuts?.() ?? []));
  const shortcuts = modules.map((module) => module.shortcuts);
  const tuner = new Tuner(site, shortcuts);
  return withConsistentEarly(checks.map((check) => tuner.tune(check)));
}
