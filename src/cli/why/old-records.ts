/** Release 0.1.0 stored only words where later records have typed fields. This is the one place that reads those words. */
import type { AuditRecord } from '../../audit/record.ts';

/** Fills in the typed fields that advice depends on. A record that has them is left as it is. */
export function upgradeOldRecord(record: AuditRecord): AuditRecord {
  return {
    ...record,
    reason: record.reason ?? (record.cause === 'paused by `turngate nap --all`' ? 'paused' : undefined),
    rules: record.rules ?? record.rule?.split(', '),
    // A check that ran in a package was named "test (packages/ui)".
    checks: record.checks?.map((fact) => ({ ...fact, check: fact.check ?? fact.name.replace(/ \(.*\)$/, '') })),
  };
}
