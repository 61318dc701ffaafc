/** What a record comes to, where its verdict alone does not say. */
import type { AuditRecord, CheckFact } from '../../audit/record.ts';

/** Whether turngate said or ran something. */
export const acted = ({ verdict, checks, contextChars }: AuditRecord): boolean =>
  verdict !== 'neutral' || Boolean(checks?.length) || Boolean(contextChars);

export const hasCheck = ({ checks = [] }: AuditRecord, ...statuses: CheckFact['status'][]): boolean =>
  checks.some(({ status }) => statuses.includes(status));

export const isRedFromBefore = (stop: AuditRecord): boolean =>
  stop.verdict === 'red' && hasCheck(stop, 'old') && !hasCheck(stop, 'failed', 'timeout', 'broken');
