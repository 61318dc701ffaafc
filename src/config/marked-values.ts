/** Finds the values in a config whose keys carry a mark. */
import type { Check, Config } from './config.ts';
import { type KeyInfo, type KeyTable, keyTable, type Mark } from './keys.ts';
import { type KeyPath, keyName } from './problem.ts';
import type { ConfigFile } from './schema.ts';

export interface MarkedValue {
  /** As messages name it: `edit[0].format`, or `checks.lint` for a check's command. */
  key: string;
  path: KeyPath;
  value: unknown;
  info: KeyInfo;
}

/** The objects in a value that `info.keys` describes. A resolved config lists its checks, each with its name. */
function itemsOf(value: unknown, info: KeyInfo, path: KeyPath): [KeyPath, unknown][] {
  if (Array.isArray(value)) return value.map((item, index) => [[...path, info.named ? item.name : index], item]);
  if (!info.named) return [[path, value]];
  return Object.entries(value as object).map(([name, item]) => [[...path, name], item]);
}

function valuesIn(section: unknown, table: KeyTable, parent: KeyPath, shorthand?: string): MarkedValue[] {
  const longForm = typeof section === 'string' && shorthand ? { [shorthand]: section } : section;
  return Object.entries(table).flatMap(([name, info]) => {
    const value = (longForm as Record<string, unknown>)[name];
    if (value === undefined) return [];
    const path = [...parent, name];
    const { keys } = info;
    const inner = keys && itemsOf(value, info, path).flatMap(([at, item]) => valuesIn(item, keys, at, info.shorthand));
    return [{ key: keyName(name === shorthand ? parent : path), path, value, info }, ...(inner ?? [])];
  });
}

/** Takes one file as it is written, or the resolved config. */
export function markedValues(config: ConfigFile | Config, ...marks: Mark[]): MarkedValue[] {
  return valuesIn(config, keyTable, []).filter(({ info }) => info.marks.some((mark) => marks.includes(mark)));
}

/** Every shell command that the config can run, with the check that it belongs to, if any. */
export function configuredCommands(config: Config): { key: string; command: string; cwd?: string; check?: Check }[] {
  return markedValues(config, 'runs-command').map(({ key, path, value }) => {
    const check = path[0] === 'checks' ? config.checks.find(({ name }) => name === path[1]) : undefined;
    const rule = path[0] === 'edit' ? config.edit[Number(path[1])] : undefined;
    return { key, command: String(value), cwd: (check ?? rule)?.cwd, check };
  });
}
