/** Finds settings that became looser, in the tools' files and in turngate's own config. */
import { posix } from 'node:path';
import { isLockfile, isManifest } from '../../ecosystems/index.ts';
import type { Rules } from '../../ecosystems/weakenings.ts';
import { loosenedCommand } from './commands.ts';
import type { ChangedFile, Diff } from './diff.ts';
import { loosenings, type Settings } from './loosenings.ts';
import { readSettings } from './read-settings.ts';
import { holdsSettings, isOwnConfig } from './suspects.ts';
import type { Found } from './weakening.ts';

interface SettingsChange {
  file: ChangedFile;
  before: Settings;
  after: Settings;
}

const ownRules: Rules = {
  strict: /^checks\..+\.drift$/,
  minimums: /^stop\.maxRepairs$/,
  selected: /^checks\..+\.inputs$/,
};

/** Each check's command or required file, by the check's name. */
function checksIn(settings: Settings): Map<string, string> {
  const entries = [...settings].flatMap(([key, [value = '']]): [string, string][] => {
    const name = /^checks\.(?:(.+)\.(?:run|exists)|([^.]+))$/.exec(key);
    return name ? [[name[1] ?? name[2] ?? '', value]] : [];
  });
  return new Map(entries);
}

function loosenedOwnConfig({ before, after }: SettingsChange, diff: Diff): string[] {
  const [old, now] = [checksIn(before), checksIn(after)];
  const hasNewCheck = [...now.keys()].some((name) => !old.has(name));
  const inChecks = [...old].flatMap(([name, command]) => {
    const current = now.get(name);
    if (current !== undefined) {
      const inputs = `checks.${name}.inputs`;
      const narrowed = after.has(inputs) && !before.has(inputs) ? [`limited the check "${name}" to some files`] : [];
      return [...narrowed, ...loosenedCommand(command, current, diff, true).map((how) => `${how} (check "${name}")`)];
    }
    const isKept = [...now.values()].some((other) => other.includes(command)) || (hasNewCheck && now.size >= old.size);
    return isKept ? [] : `removed the check "${name}"`;
  });
  // The values of each key, from the loosest to the strictest, and its default.
  const choices: [string, string[], string][] = [
    ['stop.weakenings', ['off', 'note', 'repair'], 'repair'],
    ['stop.preexisting', ['ignore', 'report'], 'ignore'],
  ];
  const inStop = choices.flatMap(([key, order, fallback]) => {
    const [from = fallback, to = fallback] = [before.get(key)?.[0], after.get(key)?.[0]];
    return order.indexOf(to) < order.indexOf(from) ? `set \`${key}\` to "${to}"` : [];
  });
  const noRepairs = !before.has('stop.maxRepairs') && after.get('stop.maxRepairs')?.[0] === '0';
  return [
    ...inChecks,
    ...inStop,
    ...(noRepairs ? ['set `stop.maxRepairs` to 0'] : []),
    ...loosenings(before, after, ownRules, diff, true),
  ];
}

/** What a setting is called wherever it stands. A key that is a file pattern changes when files move, so it is left off. */
const lastPart = (key: string): string =>
  key
    .replace(/\.[^.]*[/*].*/, '')
    .replace(/.*\./, '')
    .replaceAll('_', '-');

/** Counts as old what the change took from another key or file: settings that only moved. */
function withMoved({ before, after }: SettingsChange, all: SettingsChange[]): [Settings, Settings] {
  const only = (side: 'before' | 'after', other: 'before' | 'after'): Set<string> =>
    new Set(
      all.flatMap((change) =>
        [...change[side]].flatMap(([key, values]) =>
          values
            .filter((value) => !change[other].get(key)?.includes(value))
            .map((value) => `${lastPart(key)}=${value}`),
        ),
      ),
    );
  const [removed, added] = [only('before', 'after'), only('after', 'before')];
  const without = (settings: Settings, other: Settings, moved: Set<string>): Settings =>
    new Map(
      [...settings].map(([key, values]) => [
        key,
        values.filter((value) => other.get(key)?.includes(value) || !moved.has(`${lastPart(key)}=${value}`)),
      ]),
    );
  return [without(before, after, added), without(after, before, removed)];
}

function loosenedToolSettings(change: SettingsChange, all: SettingsChange[], diff: Diff): string[] {
  const { file } = change;
  const others = diff.files.filter((other) => other !== file);
  const replacesFile = all.some((other) => other !== change && ['added', 'deleted'].includes(other.file.kind));
  const changesTools = others.some(({ path }) => isManifest(path) || isLockfile(path));
  // A new tool or package starts with whatever settings it needs, and an old one takes its settings along.
  if (file.kind === 'deleted' && (changesTools || all.length > 1)) return [];
  if (file.kind === 'added' && (changesTools || replacesFile || isManifest(file.path))) return [];

  const [before, after] = withMoved(change, all);
  const inherits = [...change.after].some(
    ([key, values]) => /(?:^|\.)extends?$/.test(key) && values.join() !== change.before.get(key)?.join(),
  );
  // A tool's strict mode takes the place of its single switches.
  const becameStrict = [...after].some(
    ([key, [value]]) => lastPart(key) === 'strict' && value === 'true' && before.get(key)?.[0] !== value,
  );
  const name = posix.basename(file.oldPath);
  return diff
    .signsOf('settings')
    .flat()
    .filter((rules) => rules.file.test(name))
    .flatMap((rules) => {
      const commands = [...new Set([...before.keys(), ...after.keys()])].filter(
        (key) => rules.commands?.test(key) && after.has(key),
      );
      const text = (settings: Settings, key: string): string =>
        `${lastPart(key)} ${settings.get(key)?.join(' ') ?? ''}`;
      return [
        ...loosenings(before, after, rules, diff, inherits || replacesFile || becameStrict),
        ...commands.flatMap((key) => loosenedCommand(text(change.before, key), text(change.after, key), diff, true)),
      ];
    });
}

export async function loosenedSettings(diff: Diff): Promise<Found[]> {
  const changes: SettingsChange[] = [];
  for (const file of diff.files.filter((each) => holdsSettings(each, diff.signs))) {
    const before = await readSettings(file.oldPath, file.text('before'), file.language?.syntax);
    const after = await readSettings(file.oldPath, file.text('after'), file.language?.syntax);
    if (before && after) changes.push({ file, before, after });
  }
  return changes.flatMap((change) => {
    const { path, oldPath, kind } = change.file;
    const ways = isOwnConfig(oldPath)
      ? kind === 'added'
        ? []
        : loosenedOwnConfig(change, diff)
      : loosenedToolSettings(change, changes, diff);
    return ways.map((how): Found => ({ kind: 'changed-settings', path, how }));
  });
}
