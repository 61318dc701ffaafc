import type { Report } from '../checks/report.ts';
import { maskSecrets } from '../secrets/index.ts';

/** The output of `check --json`. Programs depend on it: add fields, and never change one. */
export function asJson(status: 'green' | 'old' | 'red', reports: Report[], warnings: string[], ms: number): unknown {
  return {
    version: 1,
    ok: status !== 'red',
    status,
    ms,
    warnings,
    checks: reports.map(({ name, folder, command, status, why, reused, result, message, findings, oldCount }) => ({
      name,
      folder,
      command: command === undefined ? null : maskSecrets(command),
      status,
      why,
      reused,
      exitCode: result && !result.timedOut ? result.exitCode : null,
      ms: result?.ms ?? 0,
      message: message ?? null,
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
      output: result?.output ?? '',
      log: result?.log ?? null,
    })),
  };
}
