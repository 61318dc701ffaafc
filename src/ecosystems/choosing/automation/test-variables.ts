/** The variables that CI gives its tests, and without which they would fail on a developer's machine. */
import { posix } from 'node:path';
import {
  assignment,
  isCarried,
  isReadByRuntime,
  isThrowaway,
  protects,
  withFreshPlace,
} from '../../carried-variables.ts';
import type { Table } from '../../tables.ts';
import { workspace } from './expressions.ts';
import type { CiLine } from './jobs.ts';

/** What a step exports for its own commands, and what the steps before it wrote to `$GITHUB_ENV`. */
export function exportedBy(steps: Table[]): Table {
  const written = steps.flatMap(({ run }) => [
    ...String(run).matchAll(/echo ["']?(\w+)=((?:\$\{\{.*?\}\}|\$\([^()]*\)|\S)*?)["']? *>> *"?\$\{?GITHUB_ENV/g),
  ]);
  const own = String(steps.at(-1)?.run).matchAll(/^ *export (\w+)=((?:\$\{\{.*?\}\}|\S)*)$/gm);
  return Object.fromEntries([...written, ...own].map(([, name, value = '']) => [name, value.replace(/["']/g, '')]));
}

/** The temporary places that these pieces of shell code hand to their commands. `known` are the variables around them. */
export function placesGivenBy(texts: string[], known: Table = {}): Table {
  const code = texts.join('\n');
  const places = new Map(Object.entries(known).map(([name, value]) => [name, withFreshPlace(String(value))]));
  const given: Table = {};
  for (const { 0: whole, 1: name = '', 2: written = '', index } of code.matchAll(assignment)) {
    const filled = written.replace(/\$\{(\w+)\}|\$(\w+)/g, (all, braced, bare) => places.get(braced ?? bare) ?? all);
    const value = withFreshPlace(filled.replaceAll('"', ''));
    if (!isThrowaway(value)) continue;
    places.set(name, value);
    const isExported = new RegExp(`\\bexport [^\\n;]*(?<![$\\w{])${name}\\b|\\bset -a\\b`).test(code);
    if (isExported || /^ +[\w./]/.test(code.slice(index + whole.length))) given[name] = value;
  }
  return given;
}

/** A line has no variables at all where those of its job were not read. */
export const withMore = (line: CiLine, more: Table): CiLine =>
  Object.keys(more).length > 0 ? { ...line, variables: { ...line.variables, ...more } } : line;

/** A search path before a command also holds for a check that starts the same runner in another way. */
export function withSearchPath(line: CiLine): CiLine {
  const [, name, value] = /^(?:\w+=\S+ )*(PYTHONPATH|NODE_PATH)=(\S+) /.exec(line.text) ?? [];
  return name && value && line.variables ? withMore(line, { [name]: value.replace(/["']/g, '') }) : line;
}

/** A library may read such a variable, or the code may put its name together. */
const namesData = /^HOME$|(?:^|_)(?:DATA|STATE|STORAGE|UPLOADS?|CONFIG)_(?:DIR|HOME|PATH|ROOT)$/;

/** For a command in `folder`. `isRead` tells whether the project's code names a variable. */
export function neededVariables(line: CiLine, folder: string, isRead: (name: string) => boolean): [string, string][] {
  const from = (place: string): string => posix.relative(posix.join('/', folder), posix.join('/', place)) || '.';
  return Object.entries(line.variables ?? {}).flatMap(([name, given]) => {
    const value = withFreshPlace(String(given))
      .replace(new RegExp(String.raw`\$\{?${name}\}?:|:\$\{?${name}\}?`), '')
      .replace(workspace, from('.'))
      .replace(/\$\(pwd\)|\$\{?PWD\}?/g, from(line.folder));
    if (!isCarried(name, value) || (value.startsWith('/') && !protects(name, value))) return [];
    // Beside a server, any other setting may be what leads the tests to it.
    const isOwn = (): boolean => (line.isBare === true || protects(name, value)) && isRead(name);
    const isForData = isThrowaway(value) && namesData.test(name);
    return isReadByRuntime(name) || isForData || isOwn() ? [[name, value] as [string, string]] : [];
  });
}
