import { cSyntax, type WeakeningSigns } from '../weakenings.ts';

const lintTables = /^\[(workspace\.)?lints.*(\r?\n(?!\[).*)*/gm;

export const signs: WeakeningSigns = {
  language: {
    files: /\.rs$/,
    // A single quote that is not closed after one character starts a lifetime.
    syntax: {
      ...cSyntax,
      string: /\bb?r(?<hashes>#*)"[\s\S]*?"\k<hashes>|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.[^'\n]*|[^'\\\n])'/,
    },
    testFile: /(?:^|\/)tests?\/[^/]*\.rs$/,
    inlineTests: true,
    testCase: /#\[(?:\w+::)*(?:test|rstest)\b(?:[^{;]{0,2000}?\bfn (?<name>\w+))?/,
    suppressionInCode: /#!?\[(?:allow|expect)(?=\()/,
    skip: /#\[(?:ignore\b|cfg_attr\([^\]]*\bignore\b|cfg\((?:any\(\)|false)\))/,
    conditionalSkip: /#\[cfg_attr/,
    assertion: /\b(?:(?:debug_|prop_)?assert\w*!?|panic!)\s*\(|\.(?:assert\w*|unwrap_err)\(/,
    trivialAssertion: /^assert(?:!\(true[,)]|_eq!\(([\w."]+),\1[,)])|\|\|true\)$/,
    vagueAssertion: /^assert!\((?<subject>.+)\.is_(?:ok|some)\(\)\)$/,
  },
  settings: [
    { file: /^Cargo\.toml$/, levels: /^(?:workspace\.)?lints\./, strict: /^lints\.workspace$/ },
    { file: /^\.?clippy\.toml$/, maximums: /-threshold$/, lax: /^allow-/ },
    { file: /^\.?rustfmt\.toml$/, lax: /^disable_all_formatting$/, ignoredPaths: /^ignore$/ },
  ],
  manifestSettings: { file: 'Cargo.toml', read: (text) => ({ '': text?.match(lintTables)?.join().trim() }) },
  flags: { selected: /^(?:-D|--deny)$/, ignored: /^(?:-A|--allow|--skip|--cap-lints)$/, lax: /^--no-run$/ },
  checkers: /\bcargo (?:\+\S+ )?(?:test|nextest|clippy|check|fmt)\b/g,
};
