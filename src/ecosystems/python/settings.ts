/** What a Python project's manifests declare. They are parsed, so that a comment or a description chooses nothing. */
import { join } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { type ProjectFiles, UnreadableProject } from '../project-files.ts';
import type { Table } from '../tables.ts';

const isTable = (value: unknown): value is Table => typeof value === 'object' && value !== null;

export interface PythonSettings {
  /** The project's files of requirements. */
  requirements: string[];
  /** Whether it depends on the tool, or on a plug-in of it. */
  requires(tool: string): boolean;
  /** Whether only pre-commit brings the tool, in an environment of its own. */
  isOnlyHook(tool: string): boolean;
  /** A tool's table in pyproject.toml, or its section in an INI file. */
  of(tool: string): Table | undefined;
}

function pyproject(files: ProjectFiles): Table {
  try {
    return parse(files.read('pyproject.toml'));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    if (files.folder !== '.') return {};
    throw new UnreadableProject(
      `${join(files.root, 'pyproject.toml')}:${error.line}: is not valid TOML. Correct it first.`,
    );
  }
}

/** Each standard and each tool has its own key for them. Poetry gives the names as keys. */
function dependenciesIn(value: unknown, isList = false): string[] {
  if (typeof value === 'string') return isList ? [value] : [];
  if (!isTable(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) => [
    ...(isList && !Array.isArray(inner) ? [key] : []),
    ...dependenciesIn(inner, isList || /dependenc|^deps$/.test(key)),
  ]);
}

function iniSections(text: string): Record<string, Table> {
  const sections = text
    .replace(/^\s*[#;].*|\s#.*/gm, '')
    .split(/^\[(.+)\]\s*$/m)
    .slice(1);
  const entriesOf = (body = '') =>
    [...body.matchAll(/^([\w.-]+) *[=:](.*(?:\n[ \t]+.*|\n(?=\n))*)/gm)].map((match) => match.slice(1));
  return Object.fromEntries(
    sections.flatMap((name, at) => (at % 2 ? [] : [[name, Object.fromEntries(entriesOf(sections[at + 1]))]])),
  );
}

export function readSettings(files: ProjectFiles): PythonSettings {
  const requirements = [
    ...files.list('.').filter((name) => /requirements.*\.txt$/.test(name)),
    ...files.list('requirements').map((name) => `requirements/${name}`),
  ].filter((name) => /^[\w./-]+\.txt$/.test(name));
  const manifest = pyproject(files);
  const ini = iniSections(files.read('setup.cfg', 'tox.ini', 'pytest.ini', 'mypy.ini', '.mypy.ini', '.flake8'));
  const listed = Object.entries(ini).flatMap(([name, section]) =>
    Object.entries(section).flatMap(([key, value]) =>
      /require|^deps$/.test(`${name} ${key}`) || key === 'deps' ? String(value).split('\n') : [],
    ),
  );
  const quoted = [
    ...files
      .read('setup.py')
      .replace(/#.*/g, '')
      .matchAll(/["']([\w-]+)\s*(?:[<>=~![;][^"']*)?["']/g),
  ];
  const hooks = [...files.read('.pre-commit-config.yaml').matchAll(/^\s*-\s+id: *([\w-]+)/gm)];
  const names = [
    ...dependenciesIn(manifest),
    ...files.read(...requirements, 'Pipfile').split('\n'),
    ...listed.map((line) => line.replace(/^\s*[\w,!{}-]+: /, '')),
    ...quoted.map(([, name = '']) => name),
  ].map((line) => /^\s*([\w.-]*)/.exec(line)?.[1]?.toLowerCase() ?? '');
  const tools = isTable(manifest.tool) ? manifest.tool : {};
  const has = (all: string[], tool: string): boolean =>
    all.some((name) => name === tool || (name.startsWith(`${tool}-`) && !/^mypy-(?:ext|boto|proto)/.test(name)));
  const hookNames = hooks.map(([, name = '']) => name);
  return {
    requirements,
    requires: (tool) => has([...names, ...hookNames], tool),
    isOnlyHook: (tool) =>
      has(hookNames, tool) &&
      !has(names, tool) &&
      !files.read('uv.lock', 'poetry.lock', 'pdm.lock').includes(`name = "${tool}"`),
    of: (tool) => [tools[tool], ini[tool], ini[`tool:${tool}`]].find(isTable),
  };
}
