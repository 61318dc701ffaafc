/** The variables that CI gives its tests, and without which they would fail on a developer's machine. */
import { posix } from 'node:path';
import { isCarried, isReadByRuntime, protects } from '../../carried-variables.ts';
import type { Table } from '../../tables.ts';
import { workspace } from './expressions.ts';
import type { CiLine } from './jobs.ts';

/** What a step exports for its own commands, and what the steps before it wrote to `$GITHUB_ENV`. */
export function exportedBy(steps: Table[]): Table {
  const written = steps.flatMap(({ run }) => [
    ...String(run).matchAll(/echo ["']?(\w+)=(\S*?)["']? *>> *"?\$\{?GITHUB_ENV/g),
  ]);
  const own = String(steps.at(-1)?.run).matchAll(/^ *export (\w+)=((?:\$\{\{.*?\}\}|\S)*)$/gm);
  return Object.fromEntries([...written, ...own].map(([, name, value = '']) => [name, value.replace(/["']/g, '')]));
}

/** For a command in `folder`. `isRead` tells whether the project's code names a variable. */
export function neededVariables(line: CiLine, folder: string, isRead: (name: string) => boolean): [string, string][] {
  const from = (place: string): string => posix.relative(posix.join('/', folder), posix.join('/', place)) || '.';
  return Object.entries(line.variables ?? {}).flatMap(([name, given]) => {
    const value = String(given)
      .replace(new RegExp(String.raw`\$\{?${name}\}?:|:\$\{?${name}\}?`), '')
      .replace(/\$\{\{ *runner\.temp *\}\}|\$\{?RUNNER_TEMP\}?/, '/tmp')
      .replace(workspace, from('.'))
      .replace(/\$\(pwd\)|\$\{?PWD\}?/g, from(line.folder));
    if (!isCarried(name, value) || (value.startsWith('/') && !protects(name, value))) return [];
    // Beside a server, any other setting may be what leads the tests to it.
    const isOwn = (): boolean => (line.isBare === true || protects(name, value)) && isRead(name);
    return isReadByRuntime(name) || isOwn() ? [[name, value] as [string, string]] : [];
  });
}
