import { hashSyntax, type WeakeningSigns } from '../weakenings.ts';

export const signs: WeakeningSigns = {
  language: {
    files: /\.(?:rb|rake)$/,
    syntax: hashSyntax,
    testFile: /_(?:spec|test)\.rb$|(?:^|\/)(?:test|spec)_(?!helper)[^/]*\.rb$/,
    testCase: /\bdef (?<name>test_\w*)|(?<![\w.])[xf]?(?:it|specify|scenario|test)(?=[ (]+["'])/,
    suppression: /\b(?:rubocop|standard):(?:disable|todo)\b|:nocov:|\btyped: (?:false|ignore)\b/,
    skip: /(?<![\w.])x(?:it|specify|scenario|describe|context)\b|(?<=^[ \t]*)(?:skip|pending)\b(?! *=)|(?<=, )(?::skip\b|skip: true)/,
    focus: /(?<![\w.])f(?:it|describe|context)(?=[ (]+["'A-Z])|(?<=, )(?::focus\b|focus: true)/,
    assertion: /\b(?:expect *[({]|is_expected\b|(?:assert|refute)\w*\b)|\.(?:must|wont)_\w+/,
    trivialAssertion: /^(?:assert\(?true\b|expect\(([\w."]+)\)\.to(?:eq|be)\(?\1\)?$)/,
  },
  settings: [
    {
      file: /^\.rubocop/,
      strict: /\.Enabled$/,
      lax: /\.DisabledByDefault$/,
      maximums: /\.Max$/,
      ignoredPaths: /\.Exclude$/,
    },
    { file: /^\.standard/, ignoredPaths: /^ignore$/, ignored: /^ignore\./ },
  ],
  flags: { ignored: /^--(?:except|exclude-pattern|tag)$/ },
  checkers: /\b(?:rspec|rubocop|standardrb|brakeman|srb tc|(?:rails|rake) (?:test|spec))\b/g,
  interpreters: ['ruby'],
  implicitFiles: { rake: ['Rakefile'], rspec: ['.rspec'] },
};
