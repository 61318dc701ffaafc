import { type LineReader, type OutputFormat, sourceLocation } from '../output-reader.ts';

const COMMAND = /^::(error|warning|notice) (.*?)::(.*)$/;

const read: LineReader = (log) => (text) => {
  const [, level, list = '', words = ''] = COMMAND.exec(text) ?? [];
  if (!level) return false;
  const properties = new Map(list.split(',').map((pair) => [pair.split('=', 1)[0], pair.slice(pair.indexOf('=') + 1)]));
  const get = (key: string) => decode(properties.get(key) ?? '');
  const rule = get('title');
  const isOxlint = /^(?:oxlint|[\w@/-]+\([\w/-]+\))$/.test(rule);
  const repeatsReport =
    /^(?:(?:lint|assist|suppressions)\/|format$|parse$|organizeImports$)/.test(rule) ||
    (!isOxlint && log.diagnostics.at(-1)?.tool === 'vitest');
  if (level === 'notice' || repeatsReport) return true;

  log.add(
    {
      tool: isOxlint ? 'oxlint' : 'plain',
      severity: level === 'error' ? 'error' : 'warning',
      ...sourceLocation(get('file'), get('line'), get('col')),
      ...(rule && { rule }),
      message: decode(words).replace(/^\S+:\d+:\d+: /, ''),
    },
    isOxlint && level === 'error' ? 'oxlint' : undefined,
  );
  return true;
};

function decode(text: string): string {
  return text.replace(/%(?:0A|0D|25|2C|3A)/g, decodeURIComponent);
}

/** Under GitHub Actions, oxlint prints annotations in place of its report. Biome and Vitest print both. */
export const workflowCommand: OutputFormat = {
  id: 'github-annotations',
  recognises: /^::(?:error|warning|notice) /m,
  read,
};
