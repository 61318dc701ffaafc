/** The tsconfig.json that a command of the TypeScript compiler uses. Paths are relative to the root. */
import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import type { HazardInSettings } from '../choosing/catalog.ts';
import type { ProjectFiles } from '../project-files.ts';
import { type Command, type ScriptReader, valuesOfFlag } from '../scripts.ts';

export interface CompilerSettings {
  file: string;
  options: {
    noEmit?: boolean;
    allowJs?: boolean;
    checkJs?: boolean;
    incremental?: boolean;
    composite?: boolean;
    outDir?: string;
    outFile?: string;
    declarationDir?: string;
    declaration?: boolean;
    emitDeclarationOnly?: boolean;
    /** As it is written. */
    tsBuildInfoFile?: string;
  };
  references: string[];
  /** It only lists other projects. */
  isEmpty: boolean;
}

const settingsFile = (folder: string, path: string): string =>
  posix.join(folder, path.endsWith('.json') ? path : `${path}/tsconfig.json`);

/** Settings that it inherits from an installed package are read too, if that is in the project's own folder. */
export function readCompilerSettings(file: string, reader: Pick<ScriptReader, 'read'>, depth = 0): CompilerSettings {
  const {
    compilerOptions,
    extends: bases = [],
    references = [],
    files,
    include,
  } = parse(reader.read(file) ?? '') ?? {};
  const folder = posix.dirname(file);
  const inherited = (depth < 5 ? [bases].flat() : [])
    .filter((base) => typeof base === 'string')
    .map((base) =>
      posix.join(folder, base.startsWith('.') ? '' : 'node_modules', base.replace(/(?<!\.json)$/, '.json')),
    )
    .map((base) => readCompilerSettings(base, reader, depth + 1).options);
  const own = { ...compilerOptions };
  for (const key of ['outDir', 'outFile', 'declarationDir'])
    if (own[key]) own[key] = posix.join(folder, String(own[key]));
  return {
    file,
    options: Object.assign({}, ...inherited, own),
    references: [references].flat().map((each) => settingsFile(folder, String(each?.path))),
    isEmpty: files?.length === 0 && !include,
  };
}

export function compilerSettingsOf({ words, folder }: Command, reader: Pick<ScriptReader, 'read'>): CompilerSettings {
  const named = valuesOfFlag(words, /^(?:-p|--project|-b|--build)$/).find((word) => !word.startsWith('-'));
  return readCompilerSettings(settingsFile(folder, named ?? '.'), reader);
}

const settingsIn = (files: ProjectFiles, file: string): CompilerSettings =>
  readCompilerSettings(file, { read: (path) => files.read(path) });

/** Without `-b`, the compiler does not look into the projects that its settings refer to. */
export const compilesNothing: HazardInSettings = ({ words }, files) => {
  if (!/^(?:vue-)?tsc(?: --(?:noEmit|skipLibCheck|pretty))*$/.test(words.join(' '))) return undefined;
  const { isEmpty, references } = settingsIn(files, 'tsconfig.json');
  return isEmpty && references.length > 0
    ? { why: 'checks no file, since tsconfig.json only refers to other projects' }
    : undefined;
};

/** The compiler fails if its settings take in no file. */
export function hasInputs(files: ProjectFiles): boolean {
  const { allowJs, checkJs } = settingsIn(files, 'tsconfig.json').options;
  const source = (allowJs ?? checkJs) ? /\.[cm]?[jt]sx?$/ : /\.[cm]?tsx?$/;
  const { include, files: listed } = parse(files.read('tsconfig.json')) ?? {};
  const starts = [include ?? (listed ? [] : '.'), listed ?? []]
    .flat()
    .map((pattern) => posix.join(String(pattern).replace(/[*?$].*/, ''), '.').replace(/^\.$/, ''));
  const isTakenIn = (path: string): boolean => source.test(path) && starts.some((start) => path.startsWith(start));
  return starts.some((start) => start.startsWith('..')) || files.paths().some(isTakenIn);
}

/** Whether `tsc -b` would only check, and keep its records among the installed packages. */
export function buildsWithoutOutput(files: ProjectFiles): boolean {
  const { isEmpty, references } = settingsIn(files, 'tsconfig.json');
  const options = references.map((file) => settingsIn(files, file).options);
  return (
    isEmpty && options.every(({ noEmit, tsBuildInfoFile }) => noEmit && tsBuildInfoFile?.includes('node_modules/'))
  );
}
