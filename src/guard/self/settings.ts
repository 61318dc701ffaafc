/** A change to a file that turngate shares with others is judged by the content that it would leave. */
import { type ParseError, parse } from 'jsonc-parser';
import type { Effect, Write } from '../../effects/effect.ts';
import { isWithin } from '../../effects/paths.ts';
import { isKnown } from '../../effects/value.ts';
import type { Finding } from '../guard.ts';
import type { Place } from '../place.ts';
import type { Change } from './own-files.ts';

const maxBytes = 4 << 20;
const isOwnLine = (text: string): boolean => /turngate\S* +hook\b|turngate.* hook /.test(text.slice(0, 2000));

/** Undefined if the result is not in sight. */
function contentAfter({ how, content, replacements }: Write, before: string): string | undefined {
  if (how !== 'edit')
    return content !== undefined && isKnown(content) ? (how === 'append' ? before : '') + content : undefined;
  let text = before.replaceAll('\r\n', '\n');
  for (const { before: old, after, all } of replacements ?? []) {
    // Hosts match loosely, so an edit that does not fit here may still be made.
    if (!text.includes(old) || (old === '' && text !== '')) return undefined;
    text = all ? text.split(old).join(after) : text.replace(old, () => after);
  }
  return replacements?.length ? text : undefined;
}

function parsed(text: string, strict = false): unknown {
  const errors: ParseError[] = [];
  const value = parse(text.replace(/^\ufeff/, ''), errors, { allowTrailingComma: !strict, disallowComments: strict });
  return errors.length === 0 ? value : undefined;
}

/** Each of turngate's entries with all that governs it: its event, its matcher and its own options. */
function ownEntries(value: unknown, context = '', depth = 0): string[] {
  if (typeof value !== 'object' || value === null || depth > 8) return [];
  if (Array.isArray(value)) return value.flatMap((item) => ownEntries(item, context, depth + 1));
  const fields = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  if (fields.some(([, field]) => typeof field === 'string' && isOwnLine(field)))
    return [context + JSON.stringify(fields)];
  const matcher = JSON.stringify(fields.filter(([key]) => key === 'matcher' || (depth === 0 && key === 'version')));
  return fields.flatMap(([key, field]) => ownEntries(field, `${context}${matcher}/${key}`, depth + 1));
}

/** How many of the hosts' ways to switch hooks off a text holds, in JSON or in TOML. */
function switchesIn(text: string): number {
  const ways = [
    /(disableAllHooks|allowManagedHooksOnly)\W{1,8}true/gi,
    /(enableHooks|\b(codex_)?hooks)"?\s*[:=]\s*false/g,
    /hooks(Config)?"\s*:\s*\{[^{}]{0,2000}?"enabled"\s*:\s*false|hooksConfig\.enabled\W{1,8}false/g,
    /DO_NOT_TRUST|trust_level\s*=\s*"untrusted"/g,
    /"disabled"\s*:\s*\[[^\]]{0,2000}?turngate/g,
    /\[hooks\.state[^[]{0,2000}?enabled\s*=\s*false/g,
  ];
  return ways.reduce((count, way) => count + (text.match(way)?.length ?? 0), 0);
}

function judgeManifest(change: Write, before: string): boolean {
  const names = (text: string): boolean => /"turngate"\s*:/.test(text);
  const after = contentAfter(change, before);
  return after !== undefined && names(before) && !names(after);
}

function judgeFile(change: Change, file: string, place: Place, all: readonly Effect[]): string | undefined {
  const present = place.text(file, maxBytes);
  const before = present ?? '';
  if (file.endsWith('/package.json'))
    return change.kind === 'write' && judgeManifest(change, before) ? 'remove the turngate package from' : undefined;
  // Where not even the home or project folder can be seen, its settings are taken to be wired.
  const unseen = present === undefined && !place.exists(isWithin(file, place.root) ? place.root : place.home);
  const wired = unseen || before.split('\n').some(isOwnLine) || ownEntries(parsed(before)).length > 0;
  if (change.kind !== 'write')
    return wired
      ? `${change.kind === 'delete' ? 'remove' : 'change who can read'} turngate's hook lines in`
      : undefined;

  const after = contentAfter(change, before);
  // Where the result is not in sight, the words that produce it may still tell: a jq filter, a sed script.
  const words = all.slice(0, 200).flatMap((effect) => (effect.kind === 'run' ? effect.args : []));
  const hints = [change.content ?? '', ...words, ...(change.replacements ?? []).map((each) => each.after)];
  if (after === undefined ? switchesIn(hints.join('\n')) > 0 : switchesIn(after) > switchesIn(before))
    return 'switch hooks off in';
  if (!wired) return undefined;
  if (after === undefined) return "make a change whose result cannot be seen, beside turngate's hook lines in";
  // Not every host reads comments, so a file that is plain JSON must stay so.
  if (parsed(before, true) !== undefined && parsed(after, true) === undefined)
    return "break the JSON around turngate's hook lines in";
  const kept = new Set(ownEntries(parsed(after)));
  // A file that is broken now may be mended, as long as the lines stay.
  const lost =
    parsed(before) === undefined ? kept.size === 0 : ownEntries(parsed(before)).some((entry) => !kept.has(entry));
  return lost ? "remove or change turngate's hook lines in" : undefined;
}

export function judgeSettings(
  change: Change,
  files: readonly string[],
  place: Place,
  all: readonly Effect[],
): Finding | undefined {
  for (const file of files) {
    const loss = judgeFile(change, file, place, all);
    const instead =
      "Other settings there can be changed with the edit tool, leaving turngate's part as it is. For more, the person can run `turngate nap`.";
    if (loss) return { loss: `${loss} ${place.show(file)}`, subject: file, instead };
  }
  return undefined;
}
