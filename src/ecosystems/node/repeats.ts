/** Two scripts of a package may run one tool to the same end. */
import type { Chosen } from '../choosing/chooser.ts';

const reportFlag = / (?:-f|--format|--reporter|--output-format)[= ]\S+| --(?:no-)?color| --(?:cache|noEmit)(?= |$)/g;

/** What a check finds, whatever its report looks like. `biome check` and `biome ci` both lint and check the format. */
function jobsOf({ commands }: Chosen): string[] {
  return commands.flatMap(({ words, folder }) => {
    const line = `${folder} ${words
      .join(' ')
      .replace(reportFlag, '')
      .replace(/ \.\/?$/, '')}`;
    const both = / biome (?:check|ci)\b/;
    return both.test(line) ? ['lint', 'format'].map((job) => line.replace(both, ` biome ${job}`)) : line;
  });
}

/** Of two checks that do the same, the first stays. */
export function repeatedChecks(checks: Chosen[]): Chosen[] {
  const comparable = checks.filter(
    ({ role, commands }) => /^(?:lint|format|types|check|build)$/.test(role) && commands.length > 0,
  );
  const doesAllOf = (one: Chosen, other: Chosen): boolean =>
    (other.role !== 'build' || one.role === 'build') &&
    (other.role !== 'types' || one.role === 'types') &&
    jobsOf(other).every((job) => jobsOf(one).includes(job));
  return comparable.filter(
    (check, at) =>
      !checks.some(({ after }) => after.includes(check)) &&
      comparable.some((other, place) => doesAllOf(other, check) && (place < at || !doesAllOf(check, other))),
  );
}
