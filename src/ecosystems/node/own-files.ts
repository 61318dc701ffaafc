/** Keeps ESLint away from turngate's files. A comment in a file cannot switch off a parser's error. */
import type { ProjectFiles } from '../project-files.ts';

export interface Exclusion {
  tool: string;
  /** Fails if the tool finds fault with `{files}`. */
  probe: string;
  /** The settings file, and its text with the folder excluded. No text if its shape is not understood. */
  file: string;
  text?: string;
}

/** The start of the exported list of settings, or of the call that makes one. */
const listStart =
  /^(?:export default|module\.exports =|const (?:eslintConfig|config)\b[^=\n]*=)\s*(?:(?:defineConfig\w*|\w+\.config|withNuxt)\((?:\s*\[)?|\[)(\s*)/m;

export function eslintExclusion(files: ProjectFiles, folder: string): Exclusion | undefined {
  const file = files.list('.').find((name) => /^eslint\.config\.[cm]?[jt]s$/.test(name));
  if (!file || !files.hasProgram('eslint')) return undefined;
  const before = files.read(file);
  const quote = /from "|require\("/.test(before) ? '"' : "'";
  const text = before.replace(
    listStart,
    (start, space) => `${start}{ ignores: [${quote}${folder}/${quote}] },${space || ' '}`,
  );
  const probe = 'eslint --no-warn-ignored --max-warnings=0 {files}';
  return { tool: 'ESLint', probe, file, text: text === before ? undefined : text };
}
