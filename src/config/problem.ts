/** The steps from the top of a config to one key, such as `['edit', 0, 'format']`. */
export type KeyPath = (string | number)[];

/** Something wrong with a key, before its line has been looked up. */
export interface KeyProblem {
  path: KeyPath;
  message: string;
}

export interface ConfigProblem {
  file: string;
  line?: number;
  message: string;
}

export const maxProblems = 10;

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split(/\r\n|\r|\n/).length;

/** A path as messages write it, such as `edit[0].format`. */
export const keyName = (path: KeyPath): string =>
  path
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`))
    .join('')
    .slice(1);

export function describeProblems(problems: readonly ConfigProblem[]): string {
  return problems.map(({ file, line, message }) => `${file}${line ? `:${line}` : ''}: ${message}`).join('\n');
}
