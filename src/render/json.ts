import { isReused, type Report, type Warning } from '../checks/report.ts';
import { maskSecrets } from '../secrets/index.ts';
import { describeProblem, describeWarning, describeWhy } from './reasons.ts';

/** The output of `check --json`. Programs depend on it: add fields, and never change one. */
export function asJson(status: 'green' | 'old' | 'red', reports: Report[], warnings: Warning[], ms: number): unknown {
  return {
    version: 1,
    ok: status !== 'red',
    status,
    ms,
    warnings: warnings.map(describeWarning),
    checks: reports.map(checkAsJson),
  };
}

function checkAsJson(report: Report): unknown {
  const { name, folder, command, status, result, findings, oldCount } = report;
  return {
    name,
    folder,
    command: command === undefined ? null : maskSecrets(command),
    status,
    why: describeWhy(report),
    reused: isReused(report),
    exitCode: result && !result.timedOut ? result.exitCode : null,
    ms: result?.ms ?? 0,
    message: describeProblem(report) ?? null,
    diagnostics: findings.map(({ tool, severity, file, line, column, rule, message, source }) => ({
      tool,
      severity,
      file,
      line,
      column,
      rule,
      message,
      source,
    })),
    preexisting: oldCount,
    evidence: report.evidence?.source ?? null,
    blindSpot: report.blindSpot ?? null,
    output: result?.output ?? '',
    log: result?.log ?? null,
  };
}
