/** What a check is for. */

/** In the order of the config. `check` is for a script that does not say what it checks. */
export const roles = ['generate', 'lint', 'format', 'types', 'build', 'check', 'test'] as const;
export type Role = (typeof roles)[number];

const roleWords: [Role, RegExp][] = [
  ['types', /\b(?:type-?check|types?|typing|tsc|mypy|pyright)\b/],
  ['format', /\b(?:format|fmt|prettier)\b/],
  ['lint', /lint|\b(?:vet|clippy|analy[sz]e$|credo)\b/],
  ['test', /\b(?:tests?|unit|spec)\b/],
  ['build', /\b(?:build|compile)\b|^bundle(?::|$)/],
  ['check', /^(?!.*coverage).*\b(?:check|verify|validate)\b/],
];

/** What the name of a script or a target says it is for. */
export const roleNamed = (name: string): Role | undefined =>
  roleWords.find(([, pattern]) => pattern.test(name.replaceAll('_', '-')))?.[0];

export const judges = ({ role }: { role?: Role }): boolean =>
  role !== undefined && role !== 'build' && role !== 'generate';
