export interface CheckRole {
  name: 'lint' | 'format' | 'types' | 'check' | 'build' | 'test';
  /** The usual names of its script, best first. */
  scripts: string[];
}

const words = (text: string) => text.split(' ');

/** Lightest first: a later role leaves out the steps that an earlier one has taken. */
export const ROLES: CheckRole[] = [
  { name: 'lint', scripts: words('lint lint:check lint:ci check:lint test:lint eslint lint:js') },
  {
    name: 'format',
    scripts: words(
      'format:check check:format format-check check-format fmt:check prettier:check lint:format lint:prettier test:format format fmt prettier',
    ),
  },
  {
    name: 'types',
    scripts: words(
      'typecheck type-check check-types check:types check:type types:check test:types test:typecheck lint:types types tsc',
    ),
  },
  { name: 'build', scripts: words('build compile') },
  { name: 'check', scripts: words('check') },
  { name: 'test', scripts: words('test test:ci test:run test:unit unit') },
];
