/** Jest and Vitest fail where they find no tests, as in a package that got its `test` script from a template. */
import type { HazardInSettings } from '../choosing/catalog.ts';

const isSource = /^(?:(?:src|lib|app)\/.*|index)\.[cm]?[jt]sx?$/;
const mayBeTest = /(?:^|[/._-])(?:tests?|specs?)[/._-]/i;
/** With these, the runner passes anyway or finds its tests by rules of its own. */
const ownRules =
  /passWithNoTests|\b(?:include|includeSource|projects|workspace|roots?|rootDir|dir|testMatch|testRegex|config)["']?[:= ]/;

export const findsNoTests: HazardInSettings = ({ words }, files) => {
  if (!/^(?:jest|vitest)$/.test(words[0] ?? '') || words.includes('-c')) return undefined;
  const paths = files.paths();
  if (!paths.some((path) => isSource.test(path)) || paths.some((path) => mayBeTest.test(path))) return undefined;
  const settings = files.read(...paths.filter((path) => /^(?:jest|vite|vitest)\.\w+\.\w+$/.test(path)));
  const code = `${words.join(' ')} ${settings.replace(/^\s*\/\/.*|\bconst config\b/gm, '')}`;
  return ownRules.test(code) || /"jest": *\{/.test(files.read('package.json'))
    ? undefined
    : { why: 'would find no tests' };
};
