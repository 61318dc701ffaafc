import { mentionsFailure } from '../failure-words.ts';
import { type LineReader, type OutputFormat, type OutputReader, sourceLocation } from '../output-reader.ts';

/** The parts of SARIF 2.1 that make a diagnostic. */
interface Run {
  tool?: { driver?: { name?: string; rules?: { id?: string; defaultConfiguration?: { level?: string } }[] } };
  results?: Result[];
  invocations?: {
    executionSuccessful?: boolean;
    toolExecutionNotifications?: Result[];
    toolConfigurationNotifications?: Result[];
  }[];
}

interface Result {
  ruleId?: string;
  ruleIndex?: number;
  kind?: string;
  level?: string;
  message?: { text?: string; markdown?: string; id?: string };
  suppressions?: { status?: string }[];
  locations?: {
    physicalLocation?: { artifactLocation?: { uri?: string }; region?: { startLine?: number; startColumn?: number } };
  }[];
}

const SIGN = /"\$schema": ?"[^"]*sarif|"version": ?"2\.1\.0",\s*"runs"/i;

const read: LineReader = (log) => (text) => {
  if (!text.startsWith('{')) return false;
  const length =
    text === '{'
      ? log.distanceTo(
          (line) => line === '}',
          (line) => line === '{',
        ) + 1
      : 0;
  const lines = [text, ...Array.from({ length }, (_, ahead) => log.peek(ahead))];
  if (!SIGN.test(length > 0 ? lines.join('\n') : [text, log.peek(), log.peek(1), log.peek(2)].join('\n'))) return false;
  log.take(length);
  // In an indented report, any other line is standard error.
  const isReport = (line: string) => /^(?:[{}]|\s+["{}[\]\d])/.test(line);
  log.unexplained.push(...lines.filter((line) => !isReport(line) && mentionsFailure(line)));
  try {
    for (const run of JSON.parse(lines.filter(isReport).join('\n')).runs) readRun(log, run);
  } catch {
    log.incomplete = true;
  }
  return true;
};

function readRun(log: OutputReader, { tool, results, invocations = [] }: Run): void {
  const { name = 'sarif', rules = [] } = tool?.driver ?? {};
  const levels = new Map(rules.map(({ id, defaultConfiguration }) => [id, defaultConfiguration?.level]));
  // A run that found nothing has an empty list. One without a list did not get that far.
  if (!results || invocations.some(({ executionSuccessful }) => executionSuccessful === false)) log.stoppedEarly = true;
  const notifications = invocations.flatMap((each) => [
    ...(each.toolExecutionNotifications ?? []),
    ...(each.toolConfigurationNotifications ?? []),
  ]);

  for (const result of [...(results ?? []), ...notifications]) {
    const rule = result.ruleId ?? rules[result.ruleIndex ?? -1]?.id;
    const level = result.level ?? levels.get(rule) ?? 'warning';
    const isSuppressed = result.suppressions?.some(({ status = 'accepted' }) => status === 'accepted');
    if (isSuppressed || level === 'none' || (result.kind ?? 'fail') !== 'fail') continue;
    const { artifactLocation, region } = result.locations?.[0]?.physicalLocation ?? {};
    const uri = artifactLocation?.uri;
    const file = uri?.startsWith('file:') ? uri : uri?.replace(/(?:%[\dA-F]{2})+/gi, decodeURIComponent);
    log.add({
      tool: name.toLowerCase(),
      severity: level === 'error' ? 'error' : 'warning',
      ...sourceLocation(file, region?.startLine?.toString(), region?.startColumn?.toString()),
      ...(rule && { rule }),
      message: result.message?.text ?? result.message?.markdown ?? result.message?.id ?? 'No message',
    });
  }
}

export const sarif: OutputFormat = { id: 'sarif', recognises: SIGN, read };
