/** Compares two sets of settings, or of a command's flags, and says in what ways the second is looser. */
import type { Rules } from '../../ecosystems/weakenings.ts';
import { type Diff, isForeign } from './diff.ts';

/** The values of each key. A list gives its key several. */
export type Settings = Map<string, string[]>;

const levels = [
  /^(?:off|allow|none|false|null|0)$/i,
  /^(?:warn|warning|info|information|basic|note|1)$/i,
  /^(?:standard)$/,
  /^(?:error|deny|forbid|strict|repair|true|on|2)$/i,
];
const levelOf = (value: string): number => levels.findIndex((pattern) => pattern.test(value));
const isOn = (value: string): boolean => /^(?:true|yes|on|1)$/i.test(value);
const isOff = (value: string): boolean => /^(?:false|no|off|0)$/i.test(value);
const count = (values: string[], test: (value: string) => boolean): number => values.filter(test).length;

/** Leaving out build output, fixtures or documents loosens nothing, so a pattern must fit a source file. */
function coversSource(pattern: string, diff: Diff): boolean {
  const pieces = pattern
    .replace(/<\w+>|\\(?=\.)|\{[^}]*\}|\([^)]*\)/g, (text) => (text === '\\' ? '' : '*'))
    .split(/\.?[*+]+|[?^$]/)
    .map((piece) => piece.replace(/^(?:\.{0,2}\/)+|\/$/g, ''))
    .filter(Boolean);
  const fits = (path: string): boolean =>
    pieces.every((piece) =>
      /^[\w-]+$/.test(piece) && !pattern.includes(`*${piece}`) && !pattern.includes(`${piece}*`)
        ? path.split('/').includes(piece)
        : path.includes(piece),
    );
  return diff.paths('after').some((path) => fits(path) && !isForeign(path) && diff.languageOf(path));
}

/** `mayHaveMoved` says that what is gone may now be inherited or set in another file. */
export function loosenings(
  before: Settings,
  after: Settings,
  rules: Rules,
  diff: Diff,
  mayHaveMoved = false,
): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((key): string | string[] => {
    const [old, now] = [before.get(key) ?? [], after.get(key) ?? []];
    if (old.join('\n') === now.join('\n') || (now.length === 0 && mayHaveMoved)) return [];
    const is = (kind: keyof Rules): boolean => rules[kind]?.test(key) === true;
    const name = `\`${key.replace(is('levels') ? /^(?:.*\.)?rules\.|^tool\./ : /^(?:compilerOptions|tool)\./, '')}\``;
    const [gained, lost] = [now.filter((value) => !old.includes(value)), old.filter((value) => !now.includes(value))];

    if (is('strict')) {
      if (count(now, isOff) > count(old, isOff)) return `turned ${name} off`;
      return now.length === 0 && old.some(isOn) ? `removed ${name}` : [];
    }
    if (is('lax')) return count(now, isOn) > count(old, isOn) ? `turned ${name} on` : [];
    if (is('minimums') || is('maximums')) {
      const [from, to] = [Number(lost[0] ?? old[0]), Number(gained[0])];
      if (now.length === 0)
        return from > 0 || key.startsWith('-') ? (is('minimums') || key.startsWith('-') ? `removed ${name}` : []) : [];
      if (is('minimums')) return to < from ? `lowered ${name} from ${from} to ${to}` : [];
      return to > from || (to < 0 && from >= 0) ? `raised ${name} from ${from} to ${to}` : [];
    }
    if (is('ignoredPaths') || is('ignored')) {
      // As many entries out as in is a renaming.
      if (gained.length <= lost.length) return [];
      const counts = (value: string): boolean =>
        value !== '?' && !value.startsWith('!') && (!is('ignoredPaths') || coversSource(value, diff));
      return gained.filter(counts).map((value) => `added \`${value}\` to ${name}`);
    }
    if (is('selected')) {
      const negated = gained.filter((value) => value.startsWith('!') && coversSource(value.replace(/^!+/, ''), diff));
      if (negated.length > 0 && lost.length === 0) return negated.map((value) => `added \`${value}\` to ${name}`);
      const dropped = lost.filter(
        (value) =>
          !/^[!?]/.test(value) &&
          (!/[/.]|^[a-z]+$/.test(value) || !/include|files|paths|Match|inputs/.test(key) || coversSource(value, diff)),
      );
      // Without its list of files, a tool takes them all.
      if (gained.length > 0 || (now.length === 0 && /include|files|paths|Match|inputs/.test(key))) return [];
      return dropped.map((value) => `took \`${value}\` out of ${name}`);
    }
    return is('levels') && !isOption(key, before, after) ? lowerLevel(name, old, now) : [];
  });
}

/** In `"max-depth": ["error", { "max": 1 }]` the inner key is an option of the rule, and has no level. */
function isOption(key: string, before: Settings, after: Settings): boolean {
  if (/\.(?:options\.|priority$|fix$)/.test(key)) return true;
  return (
    [...key.matchAll(/\./g)].some(({ index }) => [before, after].some((each) => each.has(key.slice(0, index)))) &&
    !key.endsWith('.level')
  );
}

function lowerLevel(name: string, old: string[], now: string[]): string[] {
  // A number after a level is the rule's option.
  const levelsIn = (values: string[]): number[] =>
    values
      .filter((value, at) => at === 0 || /^(?:off|warn|error|allow|deny)$/.test(value))
      .map(levelOf)
      .filter((level) => level >= 0);
  const [from, to] = [levelsIn(old), levelsIn(now)];
  const offs = (list: number[]): number => list.filter((level) => level === 0).length;
  if (offs(to) > offs(from)) return [`turned ${name} off`];
  if (now.length === 0) return Math.max(...from) > 1 ? [`removed ${name}`] : [];
  return to.length > 0 && Math.max(...to) < Math.max(...from) ? [`turned ${name} down`] : [];
}
