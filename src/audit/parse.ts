/** From one line of the log to a record that readers can rely on. Plain tests, since `stats` makes millions. */
import type { AuditRecord } from './record.ts';

type Fields = Record<string, unknown>;

const isText = (value: unknown): boolean => typeof value === 'string';
const isNumber = (value: unknown): boolean => Number.isFinite(value);
const isTime = (value: unknown): boolean => typeof value === 'string' && !Number.isNaN(Date.parse(value));
const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
const isTexts = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const maybe = (value: unknown, test: (value: unknown) => boolean): boolean => value === undefined || test(value);

const isCheck = (check: unknown): boolean =>
  isObject(check) &&
  isText(check.name) &&
  isText(check.status) &&
  isText(check.why) &&
  isNumber(check.ms) &&
  maybe(check.check, isText) &&
  maybe(check.folder, isText) &&
  maybe(check.log, isText) &&
  maybe(check.exitCode, isNumber) &&
  maybe(check.newFindings, isNumber) &&
  maybe(check.oldFindings, isNumber);
const isChecks = (checks: unknown): boolean => Array.isArray(checks) && checks.every(isCheck);

const isSession = (session: unknown): boolean =>
  isObject(session) &&
  maybe(session.reason, isText) &&
  maybe(session.ms, isNumber) &&
  ['turns', 'repairs', 'toolCalls', 'denials', 'filesEdited', 'subagents'].every((count) => isNumber(session[count]));
const isNap = (nap: unknown): boolean => isObject(nap) && isTime(nap.until);
const isCounts = (counts: unknown): boolean => isObject(counts) && Object.values(counts).every(isNumber);

/** Fields, events and verdicts that a later release adds are let through. */
const isRecord = (record: unknown): record is AuditRecord =>
  isObject(record) &&
  record.v === 1 &&
  isTime(record.time) &&
  isText(record.id) &&
  isText(record.host) &&
  isText(record.project) &&
  isText(record.event) &&
  isText(record.verdict) &&
  isNumber(record.ms) &&
  maybe(record.conversation, isText) &&
  maybe(record.rule, isText) &&
  maybe(record.rules, isTexts) &&
  maybe(record.reason, isText) &&
  maybe(record.cause, isText) &&
  maybe(record.tool, isText) &&
  maybe(record.subagent, isText) &&
  maybe(record.thought, isText) &&
  maybe(record.commands, isTexts) &&
  maybe(record.paths, isTexts) &&
  maybe(record.files, isTexts) &&
  maybe(record.checks, isChecks) &&
  maybe(record.repairs, isNumber) &&
  maybe(record.contextChars, isNumber) &&
  maybe(record.session, isSession) &&
  maybe(record.nap, isNap) &&
  maybe(record.omitted, isCounts);

export function parseAuditLine(line: string): AuditRecord | undefined {
  try {
    const record: unknown = JSON.parse(line);
    return isRecord(record) ? record : undefined;
  } catch {
    // A hook may die mid-write just after another has looked at the file's end; that one's record is then joined on.
    const start = line.lastIndexOf('{"v":');
    return start > 0 ? parseAuditLine(line.slice(start)) : undefined;
  }
}
