import { type ParseError, parse } from 'jsonc-parser';

export interface Manifest {
  tasks?: Record<string, string | { command?: string; dependencies?: string[] } | null>;
  workspace?: unknown;
  fmt?: unknown;
  lint?: unknown;
  exclude?: unknown;
  test?: { exclude?: unknown };
}

/** Nothing if the text is not an object. Comments are allowed under either of the manifest's names. */
export function parseManifest(text = ''): Manifest | undefined {
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  return errors.length === 0 && typeof value === 'object' && value !== null ? value : undefined;
}

/** Each task as a shell command, which starts with the tasks that it depends on. */
export function tasksOf({ tasks }: Manifest = {}): Record<string, string> {
  const entries = Object.entries(tasks ?? {}).map(([name, task]) => {
    const { command, dependencies } = typeof task === 'string' ? { command: task, dependencies: [] } : (task ?? {});
    const first = [dependencies ?? []].flat().map((each) => `deno task ${each}`);
    return [name, [...first, ...(command ? [command] : [])].join(' && ')];
  });
  return Object.fromEntries(entries);
}
