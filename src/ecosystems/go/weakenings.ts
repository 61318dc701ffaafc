import { cSyntax, type WeakeningSigns } from '../weakenings.ts';

export const signs: WeakeningSigns = {
  language: {
    files: /\.go$/,
    syntax: { ...cSyntax, string: /`[^`]*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/ },
    testFile: /_test\.go$/,
    testCase: /^func (?:\([^)]*\) )?(?<name>Test(?!Main\b)\w*)/,
    suppression: /\b(?:nolint|lint:(?:file-)?ignore|nosec)\b/,
    skip: /\b(?:t|tb|ctx|this|T\(\))\.Skip(?:f|Now)?(?=\()/,
    assertion:
      /\b(?:t\.(?:Error|Fatal|Fail)\w*|(?:assert|require)\.(?!New\b)\w+|(?:assert|check|expect)[A-Z]\w*|Expect)\(/,
    trivialAssertion: /^(?:assert|require)\.(?:True\(t,true[,)]|Equal\(t,([\w."]+),\1[,)])/,
    vagueAssertion: /^(?:assert|require)\.Not(?:Nil|Empty)\(t,(?<subject>.+)\)$/,
  },
  settings: [
    {
      file: /^\.golangci\./,
      strict: /^(?:run\.tests|linters\.enable-all)$/,
      minimums: /^run\.issues-exit-code$/,
      selected: /^(?:linters|formatters)\.enable$/,
      ignored:
        /^linters\.disable$|(?:exclude-rules|exclusions\.rules)\.(?:linters|text)$|^issues\.exclude$|\.excludes$/,
      ignoredPaths: /(?:skip|exclude)-(?:dirs|files)$|exclusions\.paths$/,
    },
  ],
  flags: { lax: /^-short$/, ignored: /^-(?:skip|run)$/, minimums: /^--issues-exit-code$/ },
  checkers: /\b(?:go (?:test|vet)|golangci-lint|staticcheck|gotestsum)\b/g,
};
