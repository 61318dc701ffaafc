import { cSyntax, type Language, type SettingsRules, type WeakeningSigns } from '../weakenings.ts';
import { parseManifest } from './manifest.ts';

/** Tools that can keep their settings in package.json, by their key there. */
const settingsKeys = ['eslintConfig', 'eslintIgnore', 'jest', 'prettier', 'xo', 'ava', 'c8', 'nyc', 'mocha'];

const language: Language = {
  files: /\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/,
  syntax: {
    comment: new RegExp(`${cSyntax.comment.source}|<!--[\\s\\S]*?-->`),
    // Quoted strings, templates with one level of templates inside, and regular expressions.
    string:
      /"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\[\s\S]|[^'\\\n])*'|`(?:\\[\s\S]|\$\{(?:[^`{}]|`[^`]*`|\{[^`{}]*\})*\}|[^`\\$]|\$(?!\{(?:[^`{}]|`[^`]*`|\{[^`{}]*\})*\}))*`|\/(?<=(?:[(,=:[!&|?;]|=>|return)\s{0,40}\/)(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\//,
  },
  testFile: /(?:^|\/)(?:tests?|__tests__|test-d)\/|(?:[._-](?:test|spec|cy)(?:-d)?|(?:^|\/)test)\.\w+$/,
  testCase:
    /(?<![\w.$])(?:[xf]?it|x?test|specify|Deno\.test)(?=(?:\.(?:only|skip|ignore|todo|each|for|concurrent|sequential|serial|fails|failing|fixme|skipIf|runIf))*\s*[(`])(?<=(?:^|[;{])[ \t]*(?:await )?[\w.]+)/,
  suppression:
    /@ts-(?:ignore|expect-error|nocheck)|\b(?:es|ox|style)lint-disable|\bbiome-ignore(?!-end)|\bprettier-ignore(?!-end)|\bdeno-lint-ignore|\b(?:istanbul|c8|v8) ignore(?! (?:stop|end))/,
  expectedError: {
    mark: /@ts-expect-error/,
    typeTestFile:
      /[.-](?:test|spec)-d\.|(?:^|[/._-])(?:test-d|types?[._-]?tests?|tests?[/._-]types?|types?\.(?:test|spec)|dts-tests?|typings?)[/._-]/i,
  },
  skip: /\b(?:it|test|describe|suite|context)(?:\.\w+)?\.(?:skip|todo|ignore|skipIf|runIf|fails|failing|fixme)\b|(?<![\w.])(?:xit|xtest|xdescribe|xcontext)(?=[(.])|\b(?:skip|todo)(?<="\s*,\s*\{[^{}]{0,80}):(?!\s*false)(?:\s*true\b)?|\b(?:t|ctx|context|this)\.(?:skip|todo)(?=\()/,
  conditionalSkip:
    /[\w.]+\.(?:todo|skipIf|runIf|fails|failing)\b|[\w.]+\.skip(?![(.]|\s*`)|[\w.]+\.(?:skip|fixme)\(\s*[^\s")]|skip:(?!\s*(?:true|"))|todo:/,
  focus:
    /\b(?:it|test|describe|suite|context)(?:\.\w+)?\.only(?=[(.])|(?<![\w.])(?:fit|fdescribe)(?=\(\s*")|\bonly(?<="\s*,\s*\{[^{}]{0,80}):\s*true\b/,
  assertion:
    /(?<![\w.$])(?:(?:t\.)?(?:expect|assert)\w*(?:\.(?!assertions|hasAssertions)\w+)*\s*[(<]|t\.(?:is|not|ok|notOk|true|false|truthy|falsy|pass|like|same|match|regex|error|snapshot|(?:deep|strict|not)\w+|equal|throws\w*|rejects)\(|(?:deepS|s)trictEqual\()|\.(?:should\b|expect\()/,
  trivialAssertion:
    /^(?:expect\((true|false|null|\d+|"[^"]*"|[\w.]+)\)\.to(?:Be|Equal|StrictEqual)\(\1\)|expect\((?:true|1)\)\.toBe(?:Truthy|Defined)\(\)|(?:t\.)?(?:assert|assert\.ok|ok|true)\((?:true|1)[,)]|[\w.]+(?:[eE]qual|\.is)\(([\w."]+),\2\)|t\.pass\()|\|\|true\)/,
  vagueAssertion:
    /^(?:expect(?=.*\)\.(?:toBe(?:Defined|Truthy)\(\)|not\.toBe(?:Null|Undefined)\(\)|toEqual\(expect\.any\w*\(\w*\)\)|toBeGreaterThanOrEqual\(0\))$)|assert(?:\.ok)?(?=\([\w.]+\)$))\((?<subject>.+?)\)(?:\.not|\.to[A-Z]|$)/,
};

const typeScript: SettingsRules = {
  file: /^[tj]sconfig/,
  strict:
    /^compilerOptions\.(?:strict\w*|alwaysStrict|checkJs|no(?:Implicit|Unused|Unchecked|Fallthrough|PropertyAccess)\w+|exactOptionalPropertyTypes|useUnknownInCatchVariables)$/,
  lax: /^compilerOptions\.(?:noCheck|skipLibCheck|suppress\w+|allowUn(?:reachableCode|usedLabels))$/,
  selected: /^include$/,
  ignoredPaths: /^exclude$/,
};

const linters: SettingsRules = {
  file: /lint|prettier|^biome|^package\.json$/,
  strict: /(?:^|\.)(?:linter\.enabled|formatter\.enabled|recommended)$/,
  levels: /(?:^|\.)rules\./,
  ignoredPaths: /(?:^|\.)(?:ignores?|ignorePatterns|ignoreFiles|eslintIgnore|globalIgnores)$/,
  selected: /^(?:files|linter)\.includes?$/,
};

const testRunners: SettingsRules = {
  file: /^(?:vite|jest|playwright|\.mocharc|\.c8rc|\.nycrc|package\.json$)/,
  strict: /(?:^|\.)(?:check-coverage|forbidOnly|thresholds\.100)$/,
  lax: /(?:^|\.)(?:passWithNoTests|dangerouslyIgnoreUnhandledErrors|ignoreSourceErrors)$/,
  minimums: /(?:^|\.)(?:lines|branches|functions|statements)$/,
  ignoredPaths:
    /(?:^|\.)(?:(?:test|coverage|c8|nyc)\.exclude|(?:test|coverage)PathIgnorePatterns|testIgnore|mocha\.ignore)$|^(?:exclude|ignore)$/,
  selected: /(?:^|\.)(?:test\.include|testMatch)$/,
};

export const signs: WeakeningSigns = {
  language,
  settings: [typeScript, linters, testRunners],
  manifestSettings: {
    file: 'package.json',
    read(text) {
      const manifest: Record<string, unknown> = { ...parseManifest(text) };
      return Object.fromEntries(settingsKeys.map((key) => [key, JSON.stringify(manifest[key])]));
    },
  },
  flags: {
    strict: /^--(?:error-on-warnings|deny-warnings|check-coverage|100|strict|noImplicitAny|strictNullChecks)$/,
    lax: /^--(?:passWithNoTests|pass-with-no-tests|noCheck|skipLibCheck|updateSnapshot)$/,
    minimums: /^--(?:coverage\.thresholds\.|test-coverage-)?(?:lines|branches|functions|statements)$/,
    maximums: /^--max-warnings$/,
    ignored: /^--(?:test-skip-pattern|grep-invert|testNamePattern|test-name-pattern)$/,
    ignoredPaths: /^--(?:testPathIgnorePatterns|ignore-pattern|exclude)$/,
  },
  checkers:
    /\b(?:tsc|tsgo|vue-tsc|svelte-check|eslint|oxlint|stylelint|biome|xo|prettier|vitest|jest|mocha|ava|tap|tsd|playwright|node --test)\b/g,
  scripts: {
    files: ['package.json'],
    read: (text) => parseManifest(text)?.scripts ?? {},
    isCalledBy: (name, word) =>
      [word, `pre${word}`, `post${word}`].some(
        (called) => called === name || (called.endsWith(':*') && name.startsWith(called.slice(0, -1))),
      ),
  },
  interpreters: ['node', 'tsx', 'bun'],
};
