/** The readers of manifests and settings pass over what does not parse. These notes say what that has cost. */
import { posix } from 'node:path';
import { type ParseError, parse as parseJson, printParseErrorCode } from 'jsonc-parser';
import { parse as parseToml, type TomlError } from 'smol-toml';
import { faultInYaml } from './choosing/automation/yaml-files.ts';
import { isSideFolder } from './choosing/project-folders.ts';
import { isManifest } from './index.ts';
import { ciFiles, type ProjectFiles, workflowsIn } from './project-files.ts';
import { collect, fileNameTest } from './registry.ts';
import { taskFilesOf } from './task-runners/index.ts';
import { readerOf } from './task-runners/scripts.ts';

/** Besides manifests and task files, the settings that name a project's packages, tasks or hooks. */
const settings =
  `.pre-commit-config.y*ml .lintstagedrc.* prek.toml *lefthook.y*ml *precious.toml tox.toml hatch.toml pixi.toml poe_tasks.toml
  pnpm-workspace.yaml turbo.json* nx.json project.json lerna.json moon.yml tsconfig.json .golangci.y*ml`.split(/\s+/);
const isRead = fileNameTest(() => [
  ...settings,
  ...collect(({ manifests }) => manifests),
  ...collect(({ taskFiles }) => taskFiles),
]);
/** The YAML of CI's own actions, and of the files that GitLab includes. */
const partOfCi = /^\.github\/actions\/.*\/action\.ya?ml$|^\.gitlab(?:-ci)?\/(?:ci\/)?[^/]*\.ya?ml$/;

function faultInJson(text: string, isStrict: boolean): string | undefined {
  const errors: ParseError[] = [];
  parseJson(text, errors, { disallowComments: isStrict, allowTrailingComma: !isStrict, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return undefined;
  const cause = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  return `is not valid JSON: ${cause} at line ${text.slice(0, first.offset).split('\n').length}`;
}

function faultInToml(text: string): string | undefined {
  try {
    parseToml(text);
    return undefined;
  } catch (error) {
    const { message, line } = error as TomlError;
    return `is not valid TOML: ${message.replace(/^Invalid TOML document: |\n.*/gs, '')} at line ${line}`;
  }
}

/** In words that follow "which". */
function faultIn(path: string, files: ProjectFiles): string | undefined {
  const { dir, base, ext } = posix.parse(path);
  if (/^\.ya?ml$/.test(ext)) return faultInYaml(files, path);
  if (ext === '.toml') return faultInToml(files.read(path));
  // A manifest that may have comments has a twin whose name ends in .jsonc.
  if (/^\.jsonc?$/.test(ext))
    return faultInJson(files.read(path), ext === '.json' && isManifest(base) && !isManifest(`${base}c`));
  if (!taskFilesOf.make.includes(base)) return undefined;
  return readerOf.make(base, (name) => files.read(posix.join(dir, name)) || undefined, new Map()).fault;
}

/** Examples, templates and fixtures may be broken on purpose. */
const counts = (path: string): boolean =>
  partOfCi.test(path) || (isRead(path) && !isSideFolder(posix.dirname(path)) && !path.includes('{{'));

export const notesOnBrokenFiles = (files: ProjectFiles): string[] =>
  [...new Set([...workflowsIn(files), ...ciFiles, ...files.paths().filter(counts)])].flatMap((path) => {
    const fault = faultIn(path, files);
    return fault ? `Took no checks from ${path}, which ${fault}.` : [];
  });
