/** Keeps linters away from turngate's files. No comment in a file switches off a parser's error, or Knip. */
import { applyEdits, modify, parse } from 'jsonc-parser';
import type { ProjectFiles } from '../project-files.ts';
import { declaredVersions, readManifest } from './manifest.ts';

export interface Exclusion {
  tool: string;
  /** Fails if the tool finds fault with `{files}`. */
  probe: string;
  /** Corrects the style of `{files}`. */
  fix?: string;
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

function eslintExclusion(files: ProjectFiles, paths: string[]): Exclusion | undefined {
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

/** To Knip, a file that only a host starts is unused. */
function knipExclusion(files: ProjectFiles, paths: string[]): Exclusion | undefined {
  if (!('knip' in declaredVersions(readManifest(files.root))) || !files.hasProgram('knip')) return undefined;
  const file = files.list('.').find((name) => /^\.?knip\.(?:jsonc?|(?:config\.)?[jt]s)$/.test(name)) ?? 'package.json';
  const exclusion = { tool: 'Knip', probe: 'knip --files', file, texts: [] };
  if (!file.includes('.json')) return exclusion;
  const text = files.read(file);
  const isManifest = file === 'package.json';
  const { ignore = [] } = (isManifest ? parse(text)?.knip : parse(text)) ?? {};
  const globs = [ignore, paths.map((path) => path.replace(/\/$/, '/**'))].flat();
  const indent = /^[ \t]+/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  const edits = modify(text, isManifest ? ['knip', 'ignore'] : ['ignore'], globs, { formattingOptions });
  return { ...exclusion, texts: [applyEdits(text, edits)] };
}

export const exclusionsOf = (files: ProjectFiles, paths: string[]): Exclusion[] =>
  [eslintExclusion, knipExclusion].flatMap((find) => find(files, paths) ?? []);
