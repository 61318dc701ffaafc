/** Deselects the tests whose registered marker says that they need more than the code. */
import type { HazardInSettings } from '../choosing/catalog.ts';
import { valuesOfFlag } from '../scripts.ts';
import { outsideMarkers, suite } from './suite.ts';

const selection = /(?<![\w-])-m(?:["'],\s*|[= ]?)(?:\\?["']([^"'\\]*)\\?["']|(\w+))/;

export const runsMarkedTests: HazardInSettings = (command, files) => {
  if (command.words[0] !== 'pytest') return undefined;
  const settings = suite.settings?.(command, (name) => files.read(name)).text ?? '';
  const [, quoted, bare] = selection.exec(/^addopts.*(?:\n[ \t]+.*)*/m.exec(settings)?.[0] ?? '') ?? [];
  // The last -m counts, so the new one has to repeat what was chosen before.
  const chosen = valuesOfFlag(command.words, /^-m$/).at(-1) ?? quoted ?? bare;
  const marked = outsideMarkers(settings).filter((name) => !new RegExp(`\\b${name}\\b`).test(chosen ?? ''));
  const code = marked.length > 0 ? files.read(...files.paths().filter((path) => /test.*\.py$/.test(path))) : '';
  const used = marked.filter((name) => new RegExp(`\\bmark\\.${name}\\b`).test(code));
  if (used.length === 0) return undefined;
  const wanted = [...(chosen ? [`(${chosen})`] : []), ...used.map((name) => `not ${name}`)].join(' and ');
  return { why: `has tests that are marked ${used.join(' or ')}`, narrow: (text) => `${text} -m "${wanted}"` };
};
