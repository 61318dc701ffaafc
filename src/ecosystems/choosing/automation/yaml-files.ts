/** The YAML files of CI services and hook managers. */
import { parse } from 'yaml';
import { ciFiles, type ProjectFiles, workflowsIn } from '../../project-files.ts';
import { type Table, tableAt } from '../../tables.ts';

const parsed = new WeakMap<ProjectFiles, Map<string, Table | Error>>();

function parseOnce(files: ProjectFiles, name: string): Table | Error {
  const known = parsed.get(files) ?? new Map<string, Table | Error>();
  parsed.set(files, known);
  if (!known.has(name))
    try {
      known.set(name, tableAt(parse(files.read(name).replace(/\r\n?/g, '\n'), { merge: true, logLevel: 'error' })));
    } catch (error) {
      known.set(name, error as Error);
    }
  return known.get(name) as Table | Error;
}

/** The first of these files that exists. One that does not parse says nothing. */
export function readYaml(files: ProjectFiles, ...names: string[]): Table {
  const table = parseOnce(files, files.find(...names) ?? '');
  return table instanceof Error ? {} : table;
}

export function notesOnBrokenCi(files: ProjectFiles): string[] {
  return [...workflowsIn(files), ...ciFiles].flatMap((name) => {
    const error = parseOnce(files, name);
    return error instanceof Error
      ? `Took no checks from ${name}, which is not valid YAML: ${error.message.replace(/:?\n.*/s, '')}.`
      : [];
  });
}
