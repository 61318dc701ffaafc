/** The tools that can check only the changed files, and the signs that this would miss something. */
import { posix } from 'node:path';
import type { Narrowing } from '../footprints.ts';

const modules = /(?<!\.d)\.(?:[cm]?[jt]sx?|vue|svelte)$/;

/** Ways in which a test depends on a module that it does not import, or in which a run judges more than its tests. */
const beyondImports = [
  /['"](?:node:)?(?:fs|child_process|worker_threads|vm)['"/]|\b(?:execa|tinyexec|fs-extra|globby|fast-glob|new Worker)\b/,
  /\b(?:createRequire|require\(|importActual|import\((?!\s*['"][^'"]*['"]\s*[,)]))|\b(?:from|import)[\s(]*['"][^'"]*\/scripts\//,
  /\b(?:setupFiles|globalSetup|thresholds|coverageThreshold|typecheck\s*:|ts-jest|preset["']?\s*:)/,
];

/** Settings that hide modules from the runner's search, or that load a module of the project for every test. */
const settingsBeyondImports = [
  /\b(?:roots|rootDir|projects|haste|modulePathIgnorePatterns|globalTeardown|snapshotSerializers|snapshotResolver|resolver)["']?\s*:/,
  /['"]\.\.?\/[^'"*$]*\.[cm]?[jt]sx?['"]|['"]<rootDir>[^'"*$]*[^'"*$/]['"]/,
];
const importsOwnModule = /\b(?:from|import)[\s(]*['"](?:\.|[@~#]\/)/;

const relatedTests: Pick<Narrowing, 'files' | 'isRuledOutBy'> = {
  files: new RegExp(`^(?!.*(?:fixtures|__mocks__)).*${modules.source}`),
  isRuledOutBy(path, read) {
    const name = posix.basename(path);
    const isTooling = /(?:^|\/)(?:scripts|\.turngate)\//.test(path) && !/\.(?:test|spec)\.|__tests__/.test(path);
    const text = !isTooling && (modules.test(path) || /^(?:package|jest\.config)\.json$/.test(name)) ? read() : '';
    const isSettings = /^(?:jest|vite|vitest)\.(?:config|workspace)\./.test(name);
    const settings = isSettings ? text : name === 'package.json' ? (/"jest"\s*:\s*\{.*/s.exec(text)?.[0] ?? '') : '';
    return (
      beyondImports.some((pattern) => pattern.test(text)) ||
      settingsBeyondImports.some((pattern) => pattern.test(settings)) ||
      ((isSettings || path.includes('__mocks__/')) && importsOwnModule.test(text))
    );
  },
};

/** The rules of these packages look at one file at a time, unless they are given type information. */
const perFileRules =
  /^(?:eslint|globals|node:\w+|typescript-eslint|@eslint\/(?:js|compat)|@stylistic\/eslint-plugin|eslint-config-prettier|eslint-plugin-(?:react|react-hooks|react-refresh|jsx-a11y))(?:\/|$)/;

function hasRulesAcrossFiles(path: string, read: () => string): boolean {
  const name = posix.basename(path);
  // Before version 9, ESLint warns of each ignored file that it is given.
  if (name === 'package.json') return /"eslintConfig"|"eslint": "[~^]?[0-8]\./.test(read());
  if (!name.startsWith('eslint.config.')) return name.startsWith('.eslintrc') || name === 'eslint-suppressions.json';
  const text = read();
  const imported = [...text.matchAll(/\b(?:from|import|require)[\s(]*['"]([^'"]+)/g)];
  const hasTypesOrOwnRule = /\bproject(?:Service)?["']?\s*[:,]|[tT]ypeChecked|\bcreate\s*[(:]/.test(text);
  return hasTypesOrOwnRule || imported.some(([, source = '']) => !perFileRules.test(source));
}

/** A plug-in or shared settings may read other files, as Tailwind's does. */
function hasPrettierPlugins(path: string, read: () => string): boolean {
  const name = posix.basename(path);
  if (name === 'package.json') return /prettier-plugin|"prettier": "(?![~^]?\d)/.test(read());
  return (
    /^(?:\.prettierrc|prettier\.config\.)/.test(name) && /plugins|require\(|\bfrom ['"]|^\s*"[^"]*"\s*$/.test(read())
  );
}

export const narrowings: Narrowing[] = [
  { whole: /^vitest(?: run| --run)?$/, narrow: 'vitest related --run --passWithNoTests {files}', ...relatedTests },
  { whole: /^jest$/, narrow: 'jest --passWithNoTests --findRelatedTests {files}', ...relatedTests },
  {
    whole: /^eslint(?: \.)?((?: --max-warnings[= ]0| --quiet)*)(?: \.)?$/,
    narrow: 'eslint --no-warn-ignored$1 {files}',
    files: modules,
    isRuledOutBy: hasRulesAcrossFiles,
  },
  {
    whole: /^prettier (?:\. (?:--check|-c)|(?:--check|-c) \.)$/,
    narrow: 'prettier --check --ignore-unknown {files}',
    files: /(?:^|\/)(?!package\.json$)[^./][^/]*$/,
    isRuledOutBy: hasPrettierPlugins,
  },
];
