export interface ConfigProblem {
  file: string;
  line?: number;
  message: string;
}

export function describeProblems(problems: readonly ConfigProblem[]): string {
  return problems.map(({ file, line, message }) => `${file}${line ? `:${line}` : ''}: ${message}`).join('\n');
}
