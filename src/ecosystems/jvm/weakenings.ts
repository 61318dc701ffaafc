import { cSyntax, type WeakeningSigns } from '../weakenings.ts';

export const signs: WeakeningSigns = {
  language: {
    files: /\.(?:java|kt)$/,
    syntax: cSyntax,
    testFile: /(?:^|\/)src\/(?:test|\w+Test)\/|(?:Tests?|IT|Spec)\.(?:java|kt)$/,
    testCase:
      /@(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b[^;]{0,1000}?\b(?:void|fun) (?<name>\w+|`[^`\n]+`)/,
    suppression: /\bCHECKSTYLE[:.]OFF|\bNO(?:PMD|SONAR)\b|\bktlint-disable|\bspotless:off/,
    suppressionInCode: /@(?:file:)?(?:SuppressWarnings|SuppressFBWarnings|SuppressLint|Suppress)(?=\()/,
    skip: /@(?:Disabled\w*|Ignore)\b|\bassume(?:True\(false|False\(true)\)/,
    conditionalSkip: /@Disabled[A-Z]/,
    assertion: /\b(?:assert[A-Z]\w*|verify\w*|fail|andExpect)\s*[(<{]|\bshould(?:Be|Throw)\w*/,
    trivialAssertion: /^assert(?:True\(true[,)]|False\(false[,)]|Equals\(([\w."]+),\1[,)])/,
    vagueAssertion: /^assertNotNull\((?<subject>.+)\)$/,
  },
  settings: [
    { file: /^detekt\./, strict: /\.active$/, maximums: /(?:threshold|maxIssues)$/i, ignoredPaths: /\.excludes$/ },
  ],
  flags: {
    lax: /^(?:-D(?:skipTests|[\w.-]+\.skip|maven\.test\.failure\.ignore)|-fn|--fail-never)$/,
    ignored: /^(?:-x|--exclude-task|--tests|-Dtest)$/,
  },
  checkers: /\b(?:mvnw?|gradlew?|ktlint|detekt)\b/g,
};
