import { cSyntax, type WeakeningSigns } from '../weakenings.ts';

export const signs: WeakeningSigns = {
  language: {
    files: /\.cs$/,
    syntax: { ...cSyntax, string: /"""[\s\S]*?"""|@\$?"(?:""|[^"])*"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/ },
    testFile: /(?:^|\/)(?:tests?|[^/]*Tests?)\/|Tests?\.cs$/,
    testCase: /\[(?:Fact|Theory|Test|TestCase|TestMethod)\b[^;]{0,1000}?\b(?:void|Task|ValueTask) (?<name>\w+)/,
    suppression: /\bReSharper disable/,
    suppressionInCode: /#pragma warning disable|#nullable disable|\b(?:SuppressMessage(?=\()|ExcludeFromCodeCoverage)/,
    skip: /(?<=\[(?:Fact|Theory)\([^)]{0,200})\bSkip(?= *=)|(?<=[[,] ?)(?:Ignore|Explicit)(?=[(\]])|\bAssert\.(?:Ignore|Inconclusive|Skip)(?=\()/,
    assertion: /\b\w*Assert\.\w+\s*[(<]|\.Should\w*\s*[(<]|\.Verify\w*\(/,
    trivialAssertion: /^Assert\.(?:(?:Is)?True\(true[,)]|Pass\(|(?:Are)?Equal\(([\w."]+),\1[,)])/,
    vagueAssertion: /^Assert\.(?:Is)?NotNull\((?<subject>.+)\)$/,
  },
  flags: { strict: /^--(?:verify-no-changes|warnaserror)$/, ignored: /^--(?:filter|exclude-diagnostics)$/ },
  checkers: /\bdotnet (?:build|test|format)\b/g,
};
