/** Jest and Vitest fail where they find no tests, as in a package that got its `test` script from a template. */
import type { HazardInSettings } from '../choosing/catalog.ts';

const isSource = /^(?:(?:src|lib|app)\/.*|index)\.[cm]?[jt]sx?$/;
const mayBeTest = /(?:^|[/._-])(?:tests?|specs?)[/._-]/i;
/** With these, the runner passes anyway or finds its tests by rules of its own. */
const ownRules =
  /passWithNoTests|\b(?:include|includeSource|projects|workspace|roots?|rootDir|dir|testMatch|testRegex|config)["']?[:= ]/;

/** It is made to be started by itself, and gives a runner no test. */
const isProgram = (code: string): boolean =>
  /\brequire\.main === module|\bprocess\.exit\(/.test(code) &&
  !/(?<![\w.])(?:it|test|describe)(?:\.\w+)*[(`]/.test(code);

export const findsNoTests: HazardInSettings = ({ words }, files) => {
  if (!/^(?:jest|vitest)$/.test(words[0] ?? '') || words.includes('-c')) return undefined;
  const paths = files.paths();
  const candidates = paths.filter((path) => mayBeTest.test(path));
  const isEmpty =
    candidates.length > 0
      ? candidates.every((path) => isProgram(files.read(path)))
      : paths.some((path) => isSource.test(path));
  if (!isEmpty) return undefined;
  const settings = files.read(...paths.filter((path) => /^(?:jest|vite|vitest)\.\w+\.\w+$/.test(path)));
  const code = `${words.join(' ')} ${settings.replace(/^\s*\/\/.*|\bconst config\b/gm, '')}`;
  return ownRules.test(code) || /"jest": *\{/.test(files.read('package.json'))
    ? undefined
    : { why: 'would find no tests' };
};
