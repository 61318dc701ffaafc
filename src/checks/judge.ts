/** Gives a failed run its meaning: there before the turn, the machine's fault, already known, or the agent's. */
import { onlyAnalyses } from '../ecosystems/scripts.ts';
import type { Advice } from '../platform/wording.ts';
import type { Baseline } from './baseline/index.ts';
import { Blame, isDocument } from './blame.ts';
import { type CheckRun, knownFailuresOf } from './check-run.ts';
import { mayHaveStoppedEarly } from './command-shape.ts';
import { common, type Diff, errorsIn, isEmpty, noDiff, type Remainder, remainder, wholeFailure } from './compare.ts';
import { historyOf } from './history.ts';
import { ignoredFilesMissed } from './missing-files.ts';
import { type Task, textsOf } from './plan.ts';
import {
  type BlindSpot,
  type Evidence,
  type EvidenceGap,
  type Finding,
  hasDrifted,
  type KnownFailure,
  type Report,
  type Result,
} from './report.ts';
import { failsOnlyOnStale, isStale } from './stale-findings.ts';

export type Judgement = Pick<Report, 'status'> & Partial<Omit<Report, 'name' | 'label' | 'folder' | 'why'>>;

interface Doubt {
  gap: EvidenceGap;
  /** The findings that are the agent's all the same. */
  certain: Finding[];
  /** Whether it also covers the output that no finding accounts for. */
  whole: boolean;
}

const limitsWarnings = /--(?:max-warnings|deny-warnings|error-on-warnings|fail-on-warnings)|too many warnings/;

const broken = (advice: Advice, evidence?: Evidence): Judgement => ({
  status: 'broken',
  problem: { kind: 'environment', advice },
  showLog: true,
  evidence,
});

class FailedRun {
  private readonly task: Task;
  private readonly result: Result;
  private readonly run: CheckRun;
  private readonly baseline?: Baseline;
  private readonly known: KnownFailure[];

  constructor(task: Task, result: Result, run: CheckRun, baseline?: Baseline) {
    this.task = task;
    this.result = result;
    this.run = run;
    this.baseline = run.config.stop.preexisting === 'report' ? undefined : baseline;
    this.known = knownFailuresOf(run, task.label);
  }

  /** A time-out is never tried in a copy, which would only double the wait. */
  judgeTimeout(): Judgement {
    const { task, result, run, baseline } = this;
    const timeout: Judgement = { status: 'timeout', showLog: true, problem: { kind: 'timeout', ms: result.ms } };
    if (run.acceptAll || this.known.some(({ kind, result }) => kind === 'accepted' && result.timedOut))
      return { ...timeout, known: 'accepted' };
    if (!baseline) return timeout;
    const since = historyOf(task, run).read()?.timedOutSince;
    if (since !== undefined && since <= (run.base?.time ?? 0)) return { ...timeout, known: 'old' };
    if (this.known.some((each) => each.result.timedOut)) return { ...timeout, known: 'left', standing: result };
    const evidence = baseline.storedEvidence(task, result);
    return evidence ? { ...timeout, evidence } : { ...timeout, doubt: { kind: 'never-finished' }, standing: result };
  }

  async judge(): Promise<Judgement> {
    const { task, result, run, baseline } = this;
    const blame = new Blame(task, result, run);
    const plain = await blame.plainFault();
    if (plain) return broken(plain);

    const accepted = this.known.find(({ kind }) => kind === 'accepted')?.result;
    if (accepted && isEmpty(this.newSince(accepted, this.diffFrom(accepted))))
      return { status: 'failed', known: 'accepted', findings: result.findings, blindSpot: this.blindSpot() };

    // 1. What the start of the turn had is old.
    const evidence = await baseline?.evidenceFor(task, result);
    const start = evidence?.result;
    const unproven = baseline && start ? baseline.unproven(task, result, start) : [];
    let fresh = start ? this.newSince(start, baseline?.diff()) : wholeFailure(result);
    fresh = { ...fresh, findings: inOrderOf(result, [...fresh.findings, ...unproven]) };
    const oldCount = result.findings.length - fresh.findings.length;

    // 2. What the machine lacks is the person's.
    const stoppedAtFault = result.findings.length === 0 || (result.exitCode === 127 && fresh.findings.length === 0);
    const ofRun =
      (fresh.findings.length === 0 && blame.clash()) || (stoppedAtFault && (await blame.faultOfRun(start, fresh)));
    if (ofRun) return broken(ofRun, evidence);
    const machines = await blame.faultsOfFindings(start, fresh);
    const [advice] = machines.values();
    const own = fresh.findings.filter((finding) => !machines.has(finding));
    // An analyser goes on past a missing module. Any other tool has then not judged the code that needs it.
    const judgedNothing = !onlyAnalyses(task.expansion) && errorsIn(result).every((finding) => machines.has(finding));
    if (advice && own.length === 0 && (fresh.findings.length > 0 || (judgedNothing && isEmpty(fresh))))
      return broken(advice, evidence);
    if (advice) run.warn({ kind: 'environment', advice });
    fresh = { ...fresh, findings: own };
    if (isEmpty(fresh)) return { status: 'old', oldCount, evidence, blindSpot: this.blindSpot() };

    // 3. What is already known is not sent again.
    let news = fresh;
    const lastSeen = start ? undefined : baseline?.lastFailure(task);
    const known: KnownFailure[] = [...this.known, ...(lastSeen ? [{ kind: 'old' as const, result: lastSeen }] : [])];
    for (const { kind, result: earlier } of known.filter((each) => !each.result.timedOut)) {
      news = common(news, this.newSince(earlier, this.diffFrom(earlier)));
      if (!isEmpty(news)) continue;
      const excused = { evidence, standing: result, blindSpot: this.blindSpot() };
      if (kind === 'old') return { ...excused, status: 'old', oldCount: result.findings.length };
      return { ...excused, status: 'failed', known: kind, findings: own, oldCount };
    }

    if (run.acceptAll)
      return { status: 'failed', known: 'accepted', findings: own, oldCount, evidence, blindSpot: this.blindSpot() };

    // 4. The rest goes to the agent.
    const doubt = this.doubtAboutAuthor(news) ?? (evidence && this.doubtAbout(news, evidence, unproven));
    const knownCount = own.length - news.findings.length;
    const hidden = start ? news.exitCode : result.findings.length === 0;
    return {
      status: 'failed',
      findings: news.findings,
      oldCount,
      knownCount,
      // With nothing to tell old from new, the tool's own words are the best account.
      showLog: !baseline || news.lines.length > 0 || hidden || result.incomplete,
      evidence,
      doubt: doubt?.gap,
      standing: doubt || knownCount > 0 ? this.without(doubt?.certain ?? news.findings, doubt?.whole) : undefined,
    };
  }

  private newSince(earlier: Result, diff = noDiff): Remainder {
    const { task, result } = this;
    const texts = [...textsOf(task), result.output.slice(-2000)];
    return remainder(
      result,
      earlier,
      diff,
      texts.some((text) => limitsWarnings.test(text)),
    );
  }

  /** The snapshot of a known failure may have been pruned. Its findings then match by their source lines alone. */
  private diffFrom({ tree }: Result): Diff {
    const { trees, now } = this.run;
    try {
      return trees && now && tree
        ? { changes: trees.changes(tree, now.tree), hunks: trees.hunks(tree, now.tree) }
        : noDiff;
    } catch {
      return noDiff;
    }
  }

  private blindSpot(): BlindSpot | undefined {
    const { task, result } = this;
    if (mayHaveStoppedEarly(task, result)) return 'later-steps';
    if (result.incomplete) return 'cut-list';
    if (result.findings.some(({ difference }) => difference?.isAllNoise)) return 'unsteady-file';
    return result.findings.length === 0 ? 'unread-output' : undefined;
  }

  /** Whether some of the news may be older than the turn after all. */
  private doubtAbout(news: Remainder, evidence: Evidence, unproven: Finding[]): Doubt | undefined {
    // The start has the unproven findings too, so they do not show that it saw less or other things.
    const unmatched = { ...news, findings: news.findings.filter((finding) => !unproven.includes(finding)) };
    const gap = evidence.source === 'none' ? evidence.gap : this.gapIn(evidence.result, evidence.source, unmatched);
    const missed = [...new Set(ignoredFilesMissed(unproven, this.run.root, this.task.folder).values())];
    const lacked = missed.length > 0 ? missed : (evidence.result?.lacked?.map(({ path }) => path) ?? []);
    const doubted = new Set(gap ? news.findings : unproven);
    const certain = news.findings.filter((finding) => !doubted.has(finding) || this.baseline?.isOnAddedLine(finding));
    const hasDoubt = certain.length < news.findings.length || (gap && news.findings.length === 0);
    return hasDoubt
      ? { gap: gap ?? { kind: 'copy-lacks', paths: lacked }, certain, whole: gap !== undefined }
      : undefined;
  }

  /** Where files have several authors, only a finding in one of the agent's own files is surely its. */
  private doubtAboutAuthor(news: Remainder): Doubt | undefined {
    const { shared = [], own = [] } = this.run.authors ?? {};
    const isNamed = (path: string): boolean => this.result.output.includes(path);
    const paths = shared.filter((path) => isNamed(path) || (this.task.reads?.(path) ?? !isDocument(path)));
    const certain = news.findings.filter(({ file }) => file !== undefined && own.includes(file));
    const isSure = paths.length === 0 || (news.findings.length > 0 && certain.length === news.findings.length);
    return isSure ? undefined : { gap: { kind: 'shared-files', paths }, certain, whole: true };
  }

  /** A start run that crashed, or stopped before the step that fails now, does not show that the failure is new. */
  private gapIn(start: Result, source: Evidence['source'], news: Remainder): EvidenceGap | undefined {
    if (start.exitCode === 0) return undefined;
    const tools = new Set(errorsIn(start).map(({ tool }) => tool));
    const crashed = tools.size === 0 && start.findings.length === 0;
    const sawLess = start.incomplete || news.findings.some(({ tool }) => !tools.has(tool));
    const inCopy = source === 'copy' || source === 'stored-copy';
    if (crashed ? inCopy || news.findings.length > 0 : sawLess && mayHaveStoppedEarly(this.task, start))
      return { kind: 'start-stopped-early' };
    // Errors that only the copy has show that it missed what it lacked, and may have got no further.
    const hasOwnErrors = errorsIn(start).length > errorsIn(this.result).length - errorsIn(news).length;
    const paths = start.lacked?.map(({ path }) => path) ?? [];
    if (paths.length > 0 && hasOwnErrors) return { kind: 'copy-lacks', paths };
    // Mending the error at which a tool gave up uncovers what lay behind it.
    return start.incomplete || (start.stoppedEarly && hasOwnErrors) ? { kind: 'start-stopped-early' } : undefined;
  }

  /** The result without these findings and, unless `keepLines`, without the lines that no finding covers. */
  private without(findings: Finding[], keepLines = false): Result {
    const dropped = new Set(findings);
    const rest = { ...this.result, findings: this.result.findings.filter((finding) => !dropped.has(finding)) };
    const earlier = this.known.flatMap(({ result }) => result.unexplained);
    return keepLines ? rest : { ...rest, output: '', unexplained: earlier };
  }
}

function inOrderOf({ findings }: Result, some: Finding[]): Finding[] {
  const wanted = new Set(some);
  return findings.filter((finding) => wanted.has(finding));
}

export async function judgeResult(task: Task, result: Result, run: CheckRun, baseline?: Baseline): Promise<Judgement> {
  if (result.exitCode === 0 && !result.timedOut) return { status: 'passed' };
  if (!result.timedOut && failsOnlyOnStale(result.findings)) {
    const file = result.stoppedEarly && result.findings.find(isStale)?.file;
    if (file) run.warn({ kind: 'stale-file', label: task.label, file });
    return { status: 'old', oldCount: result.findings.length, blindSpot: 'later-steps' };
  }
  const failed = new FailedRun(task, result, run, baseline);
  if (result.timedOut) return failed.judgeTimeout();
  const judgement = await failed.judge();
  const isOutOfDate = judgement.status === 'failed' && hasDrifted(result);
  return isOutOfDate ? { ...judgement, showLog: false, problem: { kind: 'out-of-date' } } : judgement;
}
