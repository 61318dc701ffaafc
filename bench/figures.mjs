// Statistics, and how figures are written.
function quantile(values, share) {
  const sorted = values.toSorted((a, b) => a - b);
  const place = (sorted.length - 1) * share;
  const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return below + (above - below) * (place % 1);
}

export const median = (values) => quantile(values, 0.5);

export const number = (value, digits = 0) =>
  value.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });

/** The median of times in milliseconds, with the first and third quartile. */
export function duration(times) {
  const [unit, size, digits] = median(times) >= 2000 ? ['s', 1000, 2] : ['ms', 1, median(times) < 100 ? 1 : 0];
  const [low, middle, high] = [0.25, 0.5, 0.75].map((share) => number(quantile(times, share) / size, digits));
  return `${middle} ${unit} (${low}–${high})`;
}

export const memory = (mb) => (Number.isNaN(mb) ? 'not measured' : `${number(mb, 1)} MB`);
export const factor = (ratio) => `${number(ratio, 2)}×`;
export const timeRatio = (one, other) => median(one.times) / median(other.times);

/** A line of the table of targets. */
export function target(goal, value, holds, write = factor) {
  if (Number.isNaN(value)) return { goal, measured: 'not measured', verdict: 'unknown' };
  return { goal, measured: write(value), verdict: holds(value) ? 'yes' : '**no**' };
}
