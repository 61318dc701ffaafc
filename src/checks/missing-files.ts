/** Reads a failure for the files that it did not find. */
import { posix, resolve } from 'node:path';
import { isInstallFolder } from '../ecosystems/copying.ts';
import { pathInside } from '../platform/paths.ts';
import { ignoredFiles } from '../snapshots/ignored-files.ts';
import { errorsIn } from './compare.ts';
import type { Finding, Result } from './report.ts';

export const missesFile =
  /ENOENT|No such file|(?:Cannot|Could not|Can't|Failed to|Unable to) (?:find (?!name)|resolve|load|open|read (?!prop))|No module named|not found/i;

/** The files that a name in a message may stand for, relative to the root. Imports leave out their endings. */
function filesMeantBy(name: string, { file }: Pick<Finding, 'file'>, root: string, folder: string): string[] {
  if (!/^\.|\/|\.\w+$/.test(name)) return [];
  const from = name.startsWith('.') && file ? [posix.dirname(file), folder] : [folder];
  return from
    .flatMap((each) => pathInside(root, resolve(root, each, name)) || [])
    .flatMap((path) => [path, `${path}/index`, `${path}.ts`, `${path}.js`]);
}

/** The names that a finding's message puts in quotes. */
export const namesQuotedIn = ({ message }: Finding): string[] =>
  [...message.matchAll(/(?<!\w)['"`]([^'"`\s]+)['"`]/g)].flatMap(([, name]) => name ?? []);

/** The findings that miss a file which git would ignore, each with that file. */
export function ignoredFilesMissed(findings: Finding[], root: string, folder: string): Map<Finding, string> {
  const meant = findings
    .filter(({ message }) => missesFile.test(message))
    .map((finding) => ({
      finding,
      paths: namesQuotedIn(finding).flatMap((name) => filesMeantBy(name, finding, root, folder)),
    }));
  const ignored = ignoredFiles(root, [...new Set(meant.flatMap(({ paths }) => paths))]);
  return new Map(
    meant.flatMap(({ finding, paths }) => {
      const path = paths.find((each) => ignored.has(each));
      return path === undefined ? [] : [[finding, path]];
    }),
  );
}

/** Whether all that a run complains of is files that git ignores, as when the build before it has left none. */
export function missesOnlyIgnoredFiles(result: Result, root: string, folder: string): boolean {
  const errors = errorsIn(result);
  const lines = result.output.split('\n').filter((line) => missesFile.test(line));
  const complaints: Pick<Finding, 'file' | 'message'>[] =
    errors.length > 0 ? errors : lines.map((message) => ({ message }));
  if (complaints.length === 0 || !complaints.every(({ message }) => missesFile.test(message))) return false;
  const meant = complaints.map((complaint) =>
    [...complaint.message.matchAll(/['"`]([^'"`]+)['"`]|[\w./@-]+/g)].flatMap(([word, quoted]) =>
      filesMeantBy(quoted ?? word, complaint, root, folder),
    ),
  );
  const ignored = ignoredFiles(root, [...new Set(meant.flat())]);
  return meant.every((paths) => paths.some((path) => ignored.has(path) && !path.split('/').some(isInstallFolder)));
}
