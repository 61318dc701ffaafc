/** Times as a person writes and reads them, in the local time zone. */
import { UsageError } from '../command.ts';

const unitMs: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const two = (number: number): string => String(number).padStart(2, '0');

export const dayOf = (time: Date): string => `${time.getFullYear()}-${two(time.getMonth() + 1)}-${two(time.getDate())}`;
export const clockOf = (time: Date): string =>
  [time.getHours(), time.getMinutes(), time.getSeconds()].map(two).join(':');

export function daysBefore(time: Date, days: number): Date {
  return new Date(time.getFullYear(), time.getMonth(), time.getDate() - days);
}

function epochMsOf(text: string): number {
  const [, count, unit = ''] = text.match(/^(\d+(?:\.\d+)?)([smhdw])$/) ?? [];
  if (count) return Date.now() - Number(count) * (unitMs[unit] ?? 0);
  if (text === 'today' || text === 'yesterday') return daysBefore(new Date(), text === 'today' ? 0 : 1).getTime();
  if (/^\d\d?:\d\d(:\d\d)?$/.test(text)) return Date.parse(`${dayOf(new Date())}T${text.replace(/^\d:/, '0$&')}`);
  const [, day, clock = '00:00'] = text.match(/^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d.*))?$/) ?? [];
  // Date.parse would take 30 February for a day in March.
  return day && dayOf(new Date(`${day}T12:00`)) === day ? Date.parse(`${day}T${clock}`) : Number.NaN;
}

/** Epoch milliseconds. */
export function parseTime(option: string, text: string): number {
  const time = epochMsOf(text);
  if (!Number.isNaN(time)) return time;
  throw new UsageError(
    `--${option} cannot use "${text}". Give an age (30m, 2h, 7d), today, yesterday, a time (14:30) or a date (2026-03-01, 2026-03-01T14:30).`,
  );
}
