/** Keeps ESLint away from turngate's files. A comment in a file cannot switch off a parser's error. */
import type { ProjectFiles } from '../project-files.ts';

export interface Exclusion {
  tool: string;
  /** Fails if the tool finds fault with `{files}`. */
  probe: string;
  /** Corrects the style of `{files}`. */
  fix: string;
  /** The settings file, and the texts for it that may exclude the paths, the plainest first. */
  file: string;
  texts: string[];
}

const exporting = /^(?:export default|module\.exports =)\s*/m;

/** The start of a list of settings, or of a call that takes settings first. */
const listStart = String.raw`\s*(?:(?:defineConfig\w*|\w+\.config|withNuxt)\((?:\s*\[)?|\[)(\s*)`;

function withEntry(text: string, entry: string): string[] {
  const [head] = exporting.exec(text) ?? [];
  if (!head) return [];
  const [whole, name] = new RegExp(`${exporting.source}(\\w+);?$`, 'm').exec(text) ?? [];
  const list = new RegExp(`${name ? `^const ${name}\\b[^=\\n]*=` : exporting.source}${listStart}`, 'm');
  const inList = text.replace(list, (start, space) => `${start}${entry},${space || ' '}`);
  // Any other value gets a name. It is a list, or else one object or a promise, such as the composers of shared settings.
  const own = name ?? 'projectConfig';
  const rest = (whole ? text.replace(whole, '') : text.replace(exporting, `const ${own} = `)).trimEnd();
  const end = /;$/m.test(text) ? ';' : '';
  const values = [`[${entry}, ...${own}]`, `Promise.resolve(${own}).then((own) => [${entry}, own].flat())`];
  return [
    ...(inList === text ? [] : [inList]),
    ...values.map((value) => `${rest}\n\n${head.trimEnd()} ${value}${end}\n`.trimStart()),
  ];
}

export function eslintExclusion(files: ProjectFiles, paths: string[]): Exclusion | undefined {
  const file = files.list('.').find((name) => /^eslint\.config\.[cm]?[jt]s$/.test(name));
  if (!file || !files.hasProgram('eslint')) return undefined;
  const before = files.read(file);
  const quote = /from "|require\("/.test(before) ? '"' : "'";
  return {
    tool: 'ESLint',
    probe: 'eslint --no-warn-ignored --max-warnings=0 {files}',
    fix: 'eslint --no-warn-ignored --max-warnings=0 --fix {files}',
    file,
    texts: withEntry(before, `{ ignores: [${paths.map((path) => quote + path + quote).join(', ')}] }`),
  };
}
