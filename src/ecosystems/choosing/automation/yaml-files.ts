/** The YAML files of CI services and hook managers. */
import { parseAllDocuments } from 'yaml';
import type { ProjectFiles } from '../../project-files.ts';
import { type Table, tableAt } from '../../tables.ts';

/** Throws if it is not valid. GitLab has a header before its pipeline, and Drone a document for each one. */
function tableIn(text: string): Table {
  const documents = parseAllDocuments(text.replace(/\r\n?/g, '\n'), { merge: true, logLevel: 'error' });
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) throw error;
  const tables = documents
    .map((each) => tableAt(each.toJS()))
    .filter((each) => !/^(?:spec)?$/.test(Object.keys(each).join()));
  return tableAt(tables.length > 1 ? tables : tables[0]);
}

const parsed = new WeakMap<ProjectFiles, Map<string, Table | Error>>();

function parseOnce(files: ProjectFiles, name: string): Table | Error {
  const known = parsed.get(files) ?? new Map<string, Table | Error>();
  parsed.set(files, known);
  if (!known.has(name))
    try {
      known.set(name, tableIn(files.read(name)));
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

/** In words that follow "which". */
export function faultInYaml(files: ProjectFiles, name: string): string | undefined {
  const error = parseOnce(files, name);
  return error instanceof Error ? `is not valid YAML: ${error.message.replace(/:?\n.*/s, '')}` : undefined;
}
