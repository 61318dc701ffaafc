/** The conditions on which a test skips. Where it has one, that it passes in CI does not show that it ran there. */

const skipping =
  /\.skip(?:If|Unless)?\b|\bskip(?:if|Unless|If|Test)?\(|\bskip(?::| if\b| unless\b| ["'])|\brunIf\b|\.Skip(?:f|Now)?\(|\bSkipTest\b|\bassum(?:e|ing)[A-Z]\w*\(|abled(?:If|Unless)|markTestSkipped|\bignore: *!|\b(?:(?:if|let)\b.*(?:[aA]vailable|[rR]eachable|\benv\b|environ|[gG]etenv)|catch\b|except\b).*\s*return\b(?! \w)/;
/** Such a test never runs, or skips for the kind of machine and not for what is on it. */
const isSettled =
  /\b(?:it|test|describe|suite)\.skip\(\s*["'`]|\bmark\.skip\b|\bskip: *(?:true|false|\d)|\bplatform\b|[wW]indows|\bwin32\b|\bGOOS\b|\bversion_info\b/;

/** Neither does a test that skips for a missing file or package wait for a service, unless it names one. */
const lacksFile = /not installed|\bexists\w*\(|on disk|\bos\.name\b|geteuid/;
const namesMore = /key|token|env|credential|browser|chrom|playwright|docker|server|redis|postg|sql|mongo/i;

export const maySkip = (code: string): boolean =>
  skipping.test(code) &&
  skipping.test(
    code
      .split('\n')
      .filter((line) => !isSettled.test(line) && (!lacksFile.test(line) || namesMore.test(line)))
      .join('\n'),
  );

/** The key may come from the program's settings or from a keyring, and not from a variable. */
export const skipsWithoutKey = /\b(?:skip_?(?:if|unless)|runIf)\(\s*(?:!|not )?[\w.]*(?:api_?key|token|credentials)\b/i;

const readsCi = /(?:\benv\.|["'])(?:CI|GITHUB_ACTIONS|GITLAB_CI|TRAVIS|CIRCLECI)\b|\bis_?(?:CI|ci|Ci)\b/;

export const maySkipInCi = (code: string): boolean => readsCi.test(code) && maySkip(code);

/** A variable that has to say no for the test to skip. */
const optOut = (name: string): RegExp => new RegExp(`${name}\\W* ===? ["'](?:0|false|no|off)["']`);

/** The variables without which a test skips. A key or an address is no such request. */
export function switchesIn(code: string): string[] {
  if (!/skip|runIf/i.test(code)) return [];
  return (code.match(/(?<=env\.|["'])[A-Z][A-Z\d]*(?:_[A-Z\d]+)*\b/g) ?? []).filter(
    (name) =>
      /(?:^RUN_\w+|(?:^|_)(?:INTEGRATION|E2E|LIVE)(?:_TESTS?)?)$/.test(name) &&
      !/SKIP|DISABLE|(?:^|_)NO_/.test(name) &&
      !optOut(name).test(code),
  );
}
