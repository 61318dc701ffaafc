const digits = (value: number, width = 2): string => String(value).padStart(width, '0');

/** What `toISOString` gives. That method loads the time zone data, which a tool call would feel. */
export function isoTime(epochMs: number): string {
  // Days are counted in years that start in March, so that a leap day ends its year.
  const days = Math.floor(epochMs / 86_400_000) + 719_468;
  const inEra = days % 146_097;
  const yearInEra = Math.floor(
    (inEra - Math.floor(inEra / 1460) + Math.floor(inEra / 36_524) - Math.floor(inEra / 146_096)) / 365,
  );
  const inYear = inEra - (365 * yearInEra + Math.floor(yearInEra / 4) - Math.floor(yearInEra / 100));
  const fromMarch = Math.floor((5 * inYear + 2) / 153);
  const year = Math.floor(days / 146_097) * 400 + yearInEra + (fromMarch >= 10 ? 1 : 0);
  const date = `${year}-${digits(((fromMarch + 2) % 12) + 1)}-${digits(inYear - Math.floor((153 * fromMarch + 2) / 5) + 1)}`;
  const clock = [3_600_000, 60_000, 1000].map((unit, index) =>
    digits(Math.floor(epochMs / unit) % (index === 0 ? 24 : 60)),
  );
  return `${date}T${clock.join(':')}.${digits(epochMs % 1000, 3)}Z`;
}
