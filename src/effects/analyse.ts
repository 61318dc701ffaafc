/** From a command's text to the effects that it would have. Nothing is run, and files are seen only through `SystemView`. */
import { type Analysis, type Dialect, skipUnreadable, startAnalysis, tooMuchWork, WorkLimitError } from './analysis.ts';
import type { Effect, SystemView } from './effect.ts';
import { followStarts, type Walk } from './follow.ts';
import { terminal } from './streams.ts';

export interface AnalysisResult {
  effects: Effect[];
  /** Why a part of the command was not analysed. `effects` then holds only those of the other parts. */
  limit?: string;
}

/** A shell's parser is loaded only for a command in its dialect. */
const walk: Walk = async (command, analysis, { cwd, input, variables }) => {
  const output = terminal(analysis);
  const streams = { 0: input ?? output, 1: output, 2: output };
  try {
    (await import('./shells/bash/index.ts')).runBash(command, { analysis, cwd, streams }, variables);
  } catch (error) {
    // A RangeError is a stack overflow or an overlong string, caused by input that no other limit caught.
    if (!(error instanceof WorkLimitError || error instanceof RangeError)) throw error;
    analysis.limit ??= tooMuchWork;
  }
};

const deletesTree = (effect: Effect): boolean => effect.kind === 'delete' && effect.extent !== 'one';

/** The folders that would be deleted only after a mishap. */
async function deletesAfterMishap(
  command: string,
  cwd: string,
  system: SystemView,
  plain: Analysis,
): Promise<Effect[]> {
  if (plain.mishaps.length === 0 || !plain.effects.some(deletesTree)) return [];
  const analysis = startAnalysis(system, 'mishaps');
  await walk(command, analysis, { cwd });
  const pathOf = (effect: Effect): string => (effect.kind === 'delete' ? effect.path : '');
  const anyway = new Set(plain.effects.filter(deletesTree).map(pathOf));
  const onlyIf = [...new Set(analysis.mishaps)].slice(-2).join(' or ');
  return analysis.effects
    .filter((effect) => deletesTree(effect) && !anyway.has(pathOf(effect)))
    .map((effect) => ({ ...effect, onlyIf }));
}

export async function analyse(
  command: string,
  dialect: Dialect,
  cwd: string,
  system: SystemView,
): Promise<AnalysisResult> {
  const analysis = startAnalysis(system);
  if (dialect === 'bash') await walk(command, analysis, { cwd });
  else skipUnreadable(analysis, dialect);
  const afterMishap = await deletesAfterMishap(command, cwd, system, analysis);
  return { effects: [...(await followStarts(analysis, walk)), ...afterMishap], limit: analysis.limit };
}
