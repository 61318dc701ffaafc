const PASSED_TEST =
  /^\s*(?:[✓✔√↓○﹣▶] |ok\s|PASS\b|--- (?:PASS|SKIP)|=== (?:RUN|PAUSE|CONT|NAME)|# Subtest:|\(pass\)|test \S+ \.\.\. (?:ok|ignored)|[^\s:]+::\S+ (?:PASSED|SKIPPED|XFAIL))/;
const NONE_FAILED = /\b(?:0|no|without) (?:errors?|fail(?:ed|ures?|ing|s)?|problems?|issues?|warnings?)\b/gi;
/** A word inside a path or a flag, as in src/errors.ts or --error-on-warnings, says nothing about the run. */
const FAILURE_WORD =
  /(?<![\w/\\-])(?:err(?:ors?)?|fail(?:s|ed|ing|ures?)?|fatal|panic(?:ked)?|exception|traceback|abort(?:ed|ing)?|crash(?:ed)?|killed|terminated|segmentation fault|core dumped|out of memory|timed out|cannot|can't|could not|couldn't|unable to|not found|no such|not ok|not met|denied|refused|missing|invalid|unexpected|unresolved|unhandled|uncaught|violations?|exceed(?:s|ed)|mismatch|out of date|exit(?:ed with)? (?:code|status):? [1-9]\d*)(?![\w/\\-]|\.\w)/i;
const FAILURE_SIGN =
  /[a-z](?:Error|Exception)(?::|$| \[)|\bERR_[A-Z]|\bSIG(?:SEGV|ABRT|KILL|BUS|ILL|TERM)\b|\bE(?:NOENT|ACCES|PERM|NOSPC|ADDRINUSE|CONNREFUSED)\b|[✖✗✘✕❌⨯]|^\s*× /;

export function mentionsFailure(line: string): boolean {
  if (PASSED_TEST.test(line)) return false;
  return FAILURE_SIGN.test(line) || FAILURE_WORD.test(line.replace(NONE_FAILED, ''));
}

export function mentionsWarning(line: string): boolean {
  return !PASSED_TEST.test(line) && /(?<![\w/-])warn(?:ings?)?\b|^\s*[⚠!] /i.test(line.replace(NONE_FAILED, ''));
}

export const isPassedTest = (line: string): boolean => PASSED_TEST.test(line);
