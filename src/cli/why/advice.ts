/** How a person can change what a decision came to. */

import type { AuditRecord, CheckFact } from '../../audit/record.ts';
import { guards } from '../../guard/packs/index.ts';
import { hasCheck } from '../log/outcome.ts';
import { upgradeOldRecord } from './old-records.ts';

const byRule = new Map<string, string>([
  [
    'self-protection',
    'Make the change yourself, or let the agent help for ten minutes with `turngate nap`. No project config can switch this guard off.',
  ],
  [
    'fail-closed',
    'Remove the cause; `turngate doctor` looks for it. To let calls pass that cannot be judged, run `turngate install --fail-open`.',
  ],
  [
    'prompt.secrets',
    'Take the secret out of the prompt, and replace it if it was real. "prompt": { "secrets": "warn" } in turngate.jsonc lets such prompts through.',
  ],
  [
    'weakened-check',
    'The agent seems to have silenced a check, where it should have fixed the code. Read its diff; if the change is right, keep it.',
  ],
  ['commit-checks', 'Have the failures fixed. If they are meant, run `turngate accept`, or make the commit yourself.'],
  ['prompt.require', 'Add what the pattern asks for to the prompt, or change "prompt.require" in turngate.jsonc.'],
]);

function ruleAdvice(rule: string, { commands }: AuditRecord): string[] {
  const known = byRule.get(rule);
  if (known) return [known];
  const tryOut = commands?.length
    ? ['`turngate test "<command>"` shows the verdict on a command without running it.']
    : [];
  const guard = guards.find(({ name }) => name === rule);
  if (!guard)
    return [`This rule is from a config: change "${rule}" in turngate.jsonc, or in your personal defaults.`, ...tryOut];
  return [
    `For the agent: ${guard.instead}`,
    'If it was meant, do it yourself: the guard judges only the agent.',
    ...(guard.action === 'ask'
      ? ['Where the host could not ask you, `turngate allow <id>` lets the call through once.']
      : []),
    `To switch this guard off, add "guard": { "off": ["${rule}"] } to turngate.jsonc.`,
    ...tryOut,
  ];
}

/** A check's name is free text, and this is a line to paste. */
const asWord = (name: string): string => (/^[\w:@./-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`);

function checkAdvice(record: AuditRecord): string[] {
  const { checks = [], verdict, repairs } = record;
  const about = (test: (check: CheckFact) => boolean, advice: (names: string) => string): string[] => {
    const names = [...new Set(checks.filter(test).map(({ check, name }) => asWord(check ?? name)))];
    return names.length > 0 ? [advice(names.join(' '))] : [];
  };
  const having = (status: CheckFact['status']) => (check: CheckFact) => check.status === status;
  return [
    ...about(having('failed'), (names) => `See the failures yourself with \`turngate check ${names}\`.`),
    ...about(
      having('timeout'),
      () => 'If a check only needs longer, raise its "timeout", or "stop.timeout" for all together.',
    ),
    ...about(
      having('broken'),
      () => 'A check that cannot run is a fault of the set-up; `turngate doctor` looks for it.',
    ),
    ...about(
      having('old'),
      () => 'Failures from before the turn are not sent to the agent; "stop": { "preexisting": "report" } sends them.',
    ),
    ...about(
      ({ reused }) => reused,
      (names) => `To run anew what was reused: \`turngate check ${names} --no-cache\`.`,
    ),
    ...(verdict === 'red' && repairs && hasCheck(record, 'failed', 'timeout')
      ? ['A new prompt starts a new round of repairs; "stop.maxRepairs" limits each round.']
      : []),
  ];
}

export function adviceOn(stored: AuditRecord): string[] {
  const record = upgradeOldRecord(stored);
  const { event, verdict, untrusted, reason, rules = [] } = record;
  if (event === 'nap' || reason === 'paused') return ['`turngate wake` ends a nap early.'];
  if (event === 'trust') return ['`turngate untrust` ends the trust.'];
  const advice = [...rules.flatMap((rule) => ruleAdvice(rule, record)), ...checkAdvice(record)];
  if (verdict === 'error')
    advice.push(
      '`turngate doctor` looks for the cause. With TURNGATE_DEBUG=1 in its environment, a hook writes a trace.',
    );
  if (untrusted || event === 'untrust')
    advice.push("`turngate trust` lets your user-level hooks run this project's commands and use all of its config.");
  return advice;
}
