/** Puts stops together into turns: a turn is its first stop and those that its follow-ups led to. */
import type { AuditRecord } from '../../audit/record.ts';
import { hasCheck, isRedFromBefore } from '../log/outcome.ts';
import { dayOf } from '../log/time.ts';

export interface Turns {
  total: number;
  greenAtFirst: number;
  /** `repaired` and `notRepaired` together. */
  redAtFirst: number;
  repaired: number;
  /** Ended red, was cut short, or is still in its repair loop. */
  notRepaired: number;
  /** Broke nothing, while failures from before the turn remained. */
  redFromBefore: number;
  /** Neither green nor red: nothing changed, no check could run, or the turn was aborted. */
  noVerdict: number;
  /** Follow-ups sent. */
  repairs: number;
  /** How many of the repaired turns needed each number of follow-ups. */
  repairsNeeded: { repairs: number; turns: number }[];
  /** By local date; only days with a turn. */
  days: { day: string; turns: number; redAtFirst: number }[];
}

interface TurnStops {
  first: AuditRecord;
  last: AuditRecord;
  repairs: number;
}

function turnsOf(stops: AuditRecord[]): TurnStops[] {
  const turns: TurnStops[] = [];
  const latest = new Map<string, TurnStops>();
  for (const stop of stops) {
    const key = [stop.project, stop.host, stop.conversation].join('\n');
    let turn = latest.get(key);
    // A stop that counts no repair starts afresh: the person has cut the loop short with a new prompt.
    if (turn?.last.verdict !== 'repair' || stop.repairs === 0) {
      turn = { first: stop, last: stop, repairs: 0 };
      turns.push(turn);
      latest.set(key, turn);
    }
    turn.last = stop;
    if (stop.verdict === 'repair') turn.repairs++;
  }
  return turns;
}

/** Red by the turn's own doing, as opposed to an old failure or a check that cannot run. */
const wasRed = ({ first }: TurnStops): boolean => first.verdict === 'repair' || hasCheck(first, 'failed', 'timeout');

function wasRepaired({ first, last }: TurnStops): boolean {
  // Where a rule sent the agent back and no check has to run, meeting the rule gives a neutral stop that counts repairs.
  if (last.verdict !== 'red') return last.verdict === 'green' || (last.verdict === 'neutral' && Boolean(last.repairs));
  // The last stop may be red for reasons that are not the turn's, if all that it broke was seen to work again.
  const unseen = last.checks?.filter(({ status }) => status === 'broken' || status === 'skipped') ?? [];
  const failedAtFirst = (name: string): boolean =>
    first.checks?.some((check) => check.name === name && ['failed', 'timeout'].includes(check.status)) === true;
  return !hasCheck(last, 'failed', 'timeout') && !unseen.some(({ name }) => failedAtFirst(name));
}

/** Takes the stops oldest first. */
export function tallyTurns(stops: AuditRecord[]): Turns {
  const turns = turnsOf(stops);
  const red = turns.filter(wasRed);
  const repaired = red.filter(wasRepaired);
  const greenAtFirst = turns.filter(({ first }) => first.verdict === 'green').length;
  const redFromBefore = turns.filter(({ first }) => isRedFromBefore(first)).length;
  const needed = new Map<number, number>();
  for (const { repairs } of repaired) needed.set(repairs, (needed.get(repairs) ?? 0) + 1);
  const days = new Map<string, Turns['days'][number]>();
  for (const turn of turns) {
    const day = dayOf(new Date(turn.first.time));
    const sums = days.get(day) ?? { day, turns: 0, redAtFirst: 0 };
    days.set(day, { day, turns: sums.turns + 1, redAtFirst: sums.redAtFirst + Number(wasRed(turn)) });
  }
  return {
    total: turns.length,
    greenAtFirst,
    redAtFirst: red.length,
    repaired: repaired.length,
    notRepaired: red.length - repaired.length,
    redFromBefore,
    noVerdict: turns.length - red.length - greenAtFirst - redFromBefore,
    repairs: red.reduce((sum, turn) => sum + turn.repairs, 0),
    repairsNeeded: [...needed].map(([repairs, turns]) => ({ repairs, turns })).sort((a, b) => a.repairs - b.repairs),
    days: [...days.values()].sort((a, b) => (a.day < b.day ? -1 : 1)),
  };
}
