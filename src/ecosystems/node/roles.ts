const words = (text: string) => text.split(' ');

/** The usual names of each role's script, best first. A later role leaves out the steps that an earlier one has taken. */
export const scriptNames = {
  lint: words('lint:check lint lint:ci check:lint test:lint eslint lint:js'),
  format: words(
    'format:check check:format format-check check-format fmt:check prettier:check lint:format lint:prettier test:format format fmt prettier',
  ),
  types: words(
    'typecheck type-check type:check check-types check:types check:type types:check test:types test:typecheck lint:types types tsc typescript ts:check check:ts tsc:check',
  ),
  build: words('build compile'),
  check: words('check'),
  test: words('test test:run test:unit test:ci unit'),
};
