/** Reads a tool's settings into one flat form, whatever the file's format. */
import { posix } from 'node:path';
import type { Syntax } from '../../ecosystems/weakenings.ts';
import type { Settings } from './loosenings.ts';
import { Source } from './source.ts';

function add(settings: Settings, key: string, value: string): void {
  if (!settings.get(key)?.push(value)) settings.set(key, [value]);
}

function flatten(value: unknown, key = '', settings: Settings = new Map()): Settings {
  if (Array.isArray(value)) for (const item of value) flatten(item, key, settings);
  else if (typeof value === 'object' && value !== null)
    for (const [name, inner] of Object.entries(value)) flatten(inner, key ? `${key}.${name}` : name, settings);
  else if (value !== undefined) add(settings, key, String(value));
  return settings;
}

/** The literal values in a program's object literals. It is never run, so a computed value reads as `?`. */
function readProgram(text: string, syntax: Syntax): Settings {
  const { code, plain } = new Source(text, syntax);
  const settings: Settings = new Map();
  const outer: { path: string[]; key?: string }[] = [];
  let [path, key]: [string[], string | undefined] = [[], undefined];
  for (const { 0: token, 1: word = '', 2: after = '', index } of code.matchAll(
    /(" *"|[\w$.-]+)\s*([:(]?)|[{[(}\]),;]/g,
  )) {
    const value = word.startsWith('"') ? plain.slice(index + 1, index + word.length - 1) : word;
    if (after === ':') key = value;
    else if (after === '(' || /^[{[(]$/.test(token)) {
      outer.push({ path, key });
      // A list that is handed to a function, as in `globalIgnores([…])`, goes by the function's name.
      const name: string | undefined = key ?? (/ignore/i.test(value) ? value : undefined);
      [path, key] = [name ? [...path, name] : path, undefined];
    } else if (/^[}\])]$/.test(token)) ({ path, key } = outer.pop() ?? { path: [] });
    else if (!word) key = undefined;
    else if (key ?? path.length > 0) {
      const isLiteral = /^(?:"|-?\d|(?:true|false|null)$)/.test(word);
      add(settings, [...path, ...(key ? [key] : [])].join('.'), isLiteral ? value : '?');
    }
  }
  return settings;
}

function readIni(text: string): Settings {
  const settings: Settings = new Map();
  let [section, key] = ['', ''];
  for (const line of text.split(/\r?\n/).map((each) => each.replace(/(?:^|\s)[#;].*/, ''))) {
    const heading = /^\[(.+)\]/.exec(line)?.[1];
    const [, name, rest = line] = /^([\w.-]+)\s*[=:](.*)/.exec(line) ?? [];
    if (heading) section = heading;
    if (name) key = `${section}.${name}`;
    if (!heading) for (const value of rest.split(',')) if (value.trim()) add(settings, key, value.trim());
  }
  return settings;
}

/** Nothing if the text cannot be read: the tool itself will complain of that. `syntax` is given for a program. */
export async function readSettings(path: string, text = '', syntax?: Syntax): Promise<Settings | undefined> {
  const name = posix.basename(path);
  try {
    if (syntax) return readProgram(text, syntax);
    if (name.endsWith('ignore')) return flatten({ ignore: text.match(/^[^#!\s].*/gm)?.map((line) => line.trim()) });
    if (name.endsWith('.toml')) return flatten((await import('smol-toml')).parse(text));
    if (/\.jsonc?$/.test(name) || /^\s*[{/]/.test(text)) {
      const errors: never[] = [];
      const value = (await import('jsonc-parser')).parse(text, errors, {
        allowTrailingComma: true,
        allowEmptyContent: true,
      });
      return errors.length > 0 ? undefined : flatten(value);
    }
    if (/\.(?:ini|cfg)$/.test(name) || /^\[.+\]\s*$/m.test(text)) return readIni(text);
    return flatten((await import('yaml')).parse(text, { logLevel: 'error' }) ?? undefined);
  } catch {
    return undefined;
  }
}
