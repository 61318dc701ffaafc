import { suggest } from '../platform/suggest.ts';
import type { KeyProblem } from './problem.ts';
import type { ConfigFile } from './schema.ts';

/** Finds each `after` of a file that names no check or closes a cycle. `inherited` are the personal checks. */
export function orderProblems(own: ConfigFile['checks'] = {}, inherited: ConfigFile['checks'] = {}): KeyProblem[] {
  const checks = Object.entries({ ...inherited, ...own });
  const after = new Map(checks.map(([name, check]) => [name, typeof check === 'string' ? [] : (check.after ?? [])]));
  const problems: KeyProblem[] = [];
  const done = new Set<string>();

  const visit = (name: string, trail: string[]): void => {
    if (done.has(name)) return;
    const way = [...trail, name];
    after.get(name)?.forEach((earlier, index) => {
      const path = ['checks', name, 'after', index];
      if (!after.has(earlier)) {
        const others = [...after.keys()].filter((other) => other !== name);
        problems.push({
          path,
          message: `"${name}" runs after "${earlier}", which is not a check. ${suggest(earlier, others)}`.trim(),
        });
      } else if (way.includes(earlier)) {
        problems.push({
          path,
          message: `"after" forms a cycle: ${[...way.slice(way.indexOf(earlier)), earlier].join(' -> ')}.`,
        });
      } else visit(earlier, way);
    });
    done.add(name);
  };
  for (const name of Object.keys(own)) visit(name, []);
  return problems;
}
