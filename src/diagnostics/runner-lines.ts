/** A package manager's notice that the script above failed. It adds nothing when diagnostics give the reason. */
const SCRIPT_FAILED = [
  /^npm (?:error|ERR!) (?:Lifecycle script|code (?:\d{1,2}|ELIFECYCLE)$)/,
  /^\s*\[?ELIFECYCLE\]?\s+(?:Command failed(?: with exit code \d{1,2})?\.|Test failed\.)/,
  /^error Command failed with exit code \d{1,2}\.$/,
  /^error: script "[^"]*" exited with code \d{1,2}$/,
  /^(?:Failed|Exited with code [1-9]\d?)$/,
  /^Process exited \(exit code [1-9]\d?\)/,
  /^ERROR: command finished with error/,
  /^error: Test failed$/,
  /^Warning: command ".*" exited with non-zero status code$/,
  /^Script .* handling the \S+ event returned with error code \d{1,2}$/,
  /^(?:rake aborted!$|Command failed with status \(\d{1,2}\))/,
];

/** Runners' summaries and bookkeeping. Exit codes of three digits are left out: they mean that a signal ended the script. */
const BOOKKEEPING = [
  /^npm (?:error|ERR!)(?:$| (?:path|workspace|location|command|errno|A complete log)\b| +(?:in workspace|at location):| Error: command failed)/,
  /^\s*\[?WARN(?:ING)?\]?\s+(?:Local package\.json exists|No locally installed|command finished with error)/,
  /^\s*\[?ERR_PNPM_RECURSIVE_(?:FAIL|RUN_FIRST_FAIL)\b/,
  /^\s*\[?ERROR\]?\s+(?:@?[^\s@]*@\S* \S+: `|run failed: command +exited \(\d{1,2}\))/,
  /^(?:Summary: \d+ fails|Exit (?:status|code:) \d{1,2}$|error Command failed\.$|Failed: +[^\s#]+#|Failed with errors in)/,
  /^(?:[^\s#]+#\S+: +(?:(?:ERROR|WARNING) +)?|::error::)command (?:finished with error|.* exited \(\d{1,2}\)$)/,
  /^(?:cache (?:miss|hit|bypass)|Scope: \d|::(?:end)?group::|info Visit https|Process started$)/,
  /^Script \S+ was called via /,
  /^(?: NX +(?:Running|Ran) targets? |Failed tasks:$|Tasks not run because |Hint: run the command with --verbose)/,
  /^\s*(?:• |Tasks: +\d|Cached: +\d)/,
];

const STOPS_AT_FAILURE = [
  /^\s*\[?ERR_PNPM_RECURSIVE_(?:RUN|EXEC)_FIRST_FAIL/,
  /^info Visit https:\/\/yarnpkg\.com\/en\/docs\/cli\/workspaces /,
  /^The command failed for workspaces that are depended upon/,
  /^Tasks not run because their dependencies failed/,
  /^ERROR: "[^"]+" exited with \d/,
  /^g?make(?:\[\d+\])?: \*\*\* /,
];
const PNPM_FAILURE = /^\s*\[?(?:ERROR|ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL)\]?\s+(@?[^\s@]+)@\S* \S+: `/;

export const saysScriptFailed = (line: string) => SCRIPT_FAILED.some((pattern) => pattern.test(line));
export const isRunnerLine = (line: string) =>
  saysScriptFailed(line) || BOOKKEEPING.some((pattern) => pattern.test(line));

/** Each captures the runner, which for Make includes its depth. */
const TARGET_FAILED =
  /^(?:(g?make(?:\[\d+\])?): \*\*\* \[.*\] Error|(error: Recipe) `.*` failed .*with exit code|(task): Failed to run task .*: exit status) \d{1,2}$/;

/**
 * Without the notice of Make, just or Task that a target failed, for an output whose errors give the reason. Where several
 * targets failed, it may be all that shows of one.
 */
export function withoutFailedTarget(lines: string[]): string[] {
  const runners = lines.flatMap((line) => TARGET_FAILED.exec(line)?.slice(1).join('') ?? []);
  return new Set(runners).size === runners.length ? lines.filter((line) => !TARGET_FAILED.test(line)) : lines;
}

/** The packages that pnpm's summary names as failed. */
export function failedPackages(lines: string[]): Set<string> {
  return new Set(lines.flatMap((line) => PNPM_FAILURE.exec(line)?.[1] ?? []));
}

export function runnerStoppedEarly(lines: string[]): boolean {
  const has = (pattern: RegExp) => lines.some((line) => pattern.test(line));
  // Yarn goes on after a failure only when it runs packages side by side, which two starts in a row show.
  const isStart = (line = '') => line.endsWith(']: Process started');
  if (has(/^Failed with errors in/) && !lines.some((line, index) => isStart(line) && isStart(lines[index + 1])))
    return true;
  return STOPS_AT_FAILURE.some(has) || (has(/^\s*ERROR +run failed/) && !has(/with error, but continuing/));
}
