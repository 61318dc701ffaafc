/** From a command's text to the effects that it would have. Nothing is run, and files are seen only through `SystemView`. */
import { type Dialect, skipUnreadable, startAnalysis, tooMuchWork, WorkLimitError } from './analysis.ts';
import type { Effect, SystemView } from './effect.ts';
import { terminal } from './streams.ts';

export interface AnalysisResult {
  effects: Effect[];
  /** Why a part of the command was not analysed. `effects` then holds only those of the other parts. */
  limit?: string;
}

/** A shell's parser is loaded only for a command in its dialect. */
export async function analyse(
  command: string,
  dialect: Dialect,
  cwd: string,
  system: SystemView,
): Promise<AnalysisResult> {
  const analysis = startAnalysis(system);
  const output = terminal(analysis);
  const started = { analysis, cwd, streams: { 0: output, 1: output, 2: output } };
  try {
    if (dialect === 'bash') (await import('./shells/bash/index.ts')).runBash(command, started);
    else skipUnreadable(analysis, dialect);
  } catch (error) {
    // A RangeError is a stack overflow or an overlong string, caused by input that no other limit caught.
    if (!(error instanceof WorkLimitError || error instanceof RangeError)) throw error;
    analysis.limit ??= tooMuchWork;
  }
  return { effects: analysis.effects, limit: analysis.limit };
}
