import { hosts } from '../../hosts/index.ts';
import { installCommand } from '../../install/inspect.ts';
import { clip } from '../../platform/wording.ts';
import { colors, columns, duration, print } from '../../render/terminal.ts';
import { shortPath } from '../install/show-plan.ts';
import { clockOf, dayOf } from '../log/time.ts';
import { singleLine } from '../log/wording.ts';
import type { HostStatus, StatusReport } from './report.ts';

const maxValueChars = 70;

function ago(time: string | null): string {
  if (!time) return 'never';
  const ms = Math.max(0, Date.now() - Date.parse(time));
  if (ms >= 86_400_000) return dayOf(new Date(time));
  return ms < 60_000 ? `${Math.floor(ms / 1000)} s ago` : `${duration(ms)} ago`;
}

function hostRow(title: string, { scope, rejected, outgrown, mode, copy, version, lastFired }: HostStatus): string[] {
  const state =
    rejected.length > 0
      ? colors.red('rejected')
      : outgrown.length > 0
        ? colors.yellow('outgrown')
        : colors.green('wired');
  return [
    title,
    scope,
    state,
    mode ?? '',
    copy === 'none' ? colors.red('no copy') : copy ? `${version ?? 'unknown'} (${copy})` : '',
    ago(lastFired),
  ];
}

function hostTable(status: StatusReport): { table: string; remarks: string[] } {
  const rows = [['Host', 'Scope', 'State', 'Mode', 'Version', 'Last fired'].map((head) => colors.bold(head))];
  const remarks: string[] = [];
  for (const host of hosts) {
    const present = status.hosts.filter((each) => each.host === host.id && (each.wired || each.rejected.length > 0));
    rows.push(
      ...(present.length > 0
        ? present.map((each) => hostRow(host.title, each))
        : [[host.title, '', colors.dim('not wired')]]),
    );
    for (const { scope, rejected, outgrown, additions } of present) {
      const command = installCommand({ host, target: { scope, root: status.root } });
      remarks.push(...rejected.map((why) => `${host.title} loads no hook from this file: ${why}.`));
      if (outgrown.length > 0)
        remarks.push(`The config has outgrown ${host.title}'s hooks: ${outgrown.join('; ')}. Run \`${command}\`.`);
      if (additions.length > 0)
        remarks.push(
          `${host.title}'s hooks do not report every call that writes, so other people's edits during a turn count as the agent's. \`${command}\` adds or widens ${additions.join(', ')}.`,
        );
    }
    const missing = present[0]?.undeliverable ?? [];
    if (missing.length > 0) remarks.push(`${host.title} cannot deliver: ${missing.join('; ')}.`);
  }
  return { table: columns(rows), remarks };
}

function trustInWords({ trust, hosts: installed }: StatusReport): string {
  const state =
    trust === 'changed'
      ? 'the config has changed since you trusted it'
      : trust === 'trusted'
        ? 'trusted'
        : 'not trusted';
  if (!installed.some(({ scope, wired }) => scope === 'user' && wired))
    return `${state} (only --user hooks ask for it)`;
  return trust === 'trusted' ? state : `${state}, so your --user hooks only guard here. Run \`turngate trust\`.`;
}

const maxAcceptedShown = 5;

function acceptedRows({ check, since, problems }: StatusReport['accepted'][number]): string[][] {
  const shown = problems.slice(0, maxAcceptedShown).map(({ file, line, message }) => {
    const place = [file, line].filter(Boolean).join(':');
    return clip(singleLine(`${place} ${message}`.trim()), 100);
  });
  const more = problems.length > shown.length ? [`and ${problems.length - shown.length} more`] : [];
  const heading = `"${singleLine(check)}" may stay red, since ${since.slice(0, 10)}`;
  return [['Accepted', colors.yellow(heading)], ...[...shown, ...more].map((text) => ['', `  ${text}`])];
}

export function printStatus(status: StatusReport): void {
  const { root, config, nap, earlyRun } = status;
  const files = [config.project, config.personal].flatMap((file) => (file ? [shortPath(file, root)] : []));
  const paused =
    nap &&
    `${nap.all ? 'everything' : 'self-protection'} is paused until ${clockOf(new Date(nap.until))}; \`turngate wake\` ends it`;
  print(
    columns([
      ['Project', singleLine(root)],
      ['Config', singleLine(files.join(' over ')) || 'none; `turngate init` writes one'],
      ['Trust', trustInWords(status)],
      ...(paused ? [['Nap', colors.yellow(paused)]] : []),
      ...(earlyRun
        ? [['Running', `${singleLine(earlyRun.checks.join(', '))}, started early ${ago(earlyRun.since)}`]]
        : []),
      ...status.accepted.flatMap(acceptedRows),
    ]),
  );
  const { table, remarks } = hostTable(status);
  print(`\n${table}`);
  const warnings = [
    ...config.problems.map((problem) => `The config is broken: ${problem}`),
    ...config.warnings,
    ...config.ignored.map((setting) => `Ignored: ${setting}.`),
    ...remarks,
  ];
  if (warnings.length > 0)
    print(`\n${warnings.map((warning) => `${colors.yellow('!')} ${singleLine(warning)}`).join('\n')}`);

  const rows = config.values.map(({ key, value, source }) => {
    const text = singleLine(typeof value === 'string' ? value : JSON.stringify(value));
    const cells = [
      singleLine(key),
      source,
      text.length > maxValueChars ? `${text.slice(0, maxValueChars - 1)}…` : text,
    ];
    return source === 'default' ? cells.map((cell) => colors.dim(cell)) : cells;
  });
  print(`\n${columns([['Setting', 'From', 'Value'].map((head) => colors.bold(head)), ...rows])}`);
}
