/** A Python environment outside the project serves a copy and the working tree alike, so a copy is not on its own. */
import { existsSync, statSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { findProgram } from '../../exec/find-program.ts';
import { pathFolders } from '../../platform/environment.ts';
import { isInside, withOtherFolder } from '../../platform/paths.ts';
import { foldersUpToTop } from '../../platform/repository.ts';
import type { CopySetup, OutsideState } from '../copying.ts';
import { namesIn } from '../folder-listing.ts';
import { isAnalyser, readIfThere } from '../scripts.ts';
import { answerOf, gateFor, isEnvironment, knownFinder, managers, relayFor, startupFile } from './borrowed.ts';
import { sitePackages, virtualEnvironments } from './index.ts';

type Use = Parameters<OutsideState>[0];

const importsCode = /^(?:python[\d.]*|pytest|unittest|mypy|pyright|basedpyright|pylint|ty|coverage|tox|nox)$/;
const installs =
  /^(?:(?:pip[\d.]*|uv pip|poetry|pdm|pipenv|flit) (?:install|sync)|maturin develop|python[\d.]* setup\.py (?:develop|install))(?: |$)/;
/** They follow an environment's pointers without Python's help. */
const readsPointers = /^(?:pyright|basedpyright|ty|pyrefly)$/;
/** Python then starts without the file that turns it to the copy. */
const dropsStartup = /\bPYTHONPATH=(?!\S*\$[{(]?PYTHONPATH)|\bunset PYTHONPATH|\benv -[iu]|\bpython[\d.]* -\w*[IE]/;

const value = String.raw`(?:"[^"]*"|'[^']*'|\$\([^()]*\)|[^\s"'();&|])*`;
const setsPathFor = new RegExp(
  String.raw`\bPYTHONPATH=${value}[ \t]+((?:(?!PYTHONPATH=)\w+=${value}[ \t]+)*)([\w.]+)(?=\s|$)`,
  'g',
);

/** The files among installed packages that lead to the working tree, and whether each can be turned to a copy. */
function pointersIn(folder: string, top: string): { canTurn: boolean }[] {
  return namesIn(folder)
    .filter((name) => /\.pth$|\.egg-link$|editable.*\.py$/.test(name))
    .flatMap((name) => {
      const text = readIfThere(folder, name) ?? '';
      if (withOtherFolder(text, top, '') === text) return [];
      return { canTurn: name.endsWith('.py') ? knownFinder.test(text) : !/^import\s/m.test(text) };
    });
}

/** Only the interpreter knows its package folders, if it is the system's or stands behind a version manager's shim. */
function packageFoldersOf(python: string, cwd: string, env: NodeJS.ProcessEnv): string[] {
  const code = 'import site; print(*site.getsitepackages(), site.getusersitepackages(), sep="\\n")';
  return answerOf(python, ['-I', '-c', code], cwd, env);
}

/** The managers that must not start freely in a copy, and the environments of those that may run a program there. */
function managersOf({ root, env, commands, code }: Use, hasOwn: boolean) {
  const fenced: string[] = [];
  const lent: { name: string; program: string; prefix: string; environments: string[] }[] = [];
  const starts = [...new Set(commands.map(({ folder }) => resolve(root, folder)))];
  for (const [name, { manifest, find, environmentsIn }] of Object.entries(managers)) {
    const program = new RegExp(`\\b${name}\\b`).test(code) && findProgram(name, pathFolders(env));
    const projectOf = (start: string): string | string[] =>
      foldersUpToTop(start).find((each) => existsSync(join(each, manifest ?? ''))) ?? [];
    const projects = program ? [...new Set(starts.flatMap(projectOf))] : [];
    if (hasOwn && (!manifest || projects.every((each) => existsSync(join(each, '.venv'))))) continue;
    fenced.push(name);
    if (!program || process.platform === 'win32') continue;
    const found = projects.flatMap((folder) =>
      find({ ask: (...args) => answerOf(program, args, folder, env).at(-1), folder, code }),
    );
    const [prefix, ...others] = new Set(found);
    if (!prefix || others.length > 0) continue;
    const environments = (environmentsIn?.(prefix) ?? [prefix]).filter(isEnvironment);
    if (environments.length > 0) lent.push({ name, program, prefix, environments });
  }
  return { fenced, lent };
}

/**
 * The programs that are started with a PYTHONPATH of their own and can be given a stand-in, and the code without those
 * assignments. A stand-in is passed over once an environment's folder is first on PATH, unless that is not in it.
 */
function relayedIn({ code, env }: Use, lent: string[]): { programs: Map<string, string>; rest: string } {
  const programs = new Map<string, string>();
  const changesPath = lent.length > 0 || /\buv run\b|\bactivate\b|\bPATH=|\b[tn]ox\b/.test(code);
  const rest = code.replace(setsPathFor, (whole, others: string, name: string) => {
    const isReached =
      name === 'uv' || lent.includes(name) || (!changesPath && (importsCode.test(name) || name === 'make'));
    const program = isReached && process.platform !== 'win32' && findProgram(name, pathFolders(env));
    if (program) programs.set(name, program);
    return program ? `${others}${name}` : whole;
  });
  return { programs, rest };
}

/** The variables that a manager sets by itself, and that overrule those which it is given. */
function variablesOf(manager: string, folder: string): string {
  if (manager === 'pipenv') return readIfThere(folder, '.env') ?? '';
  if (manager !== 'hatch') return '';
  const texts = foldersUpToTop(folder).flatMap((each) => [
    readIfThere(each, 'hatch.toml'),
    ...(readIfThere(each, 'pyproject.toml')?.split(/^(?=\[)/m) ?? []).filter((table) =>
      table.startsWith('[tool.hatch'),
    ),
  ]);
  return /\bPYTHONPATH"? = |\benv-(?:in|ex)clude\b/.test(texts.join('\n')) ? 'PYTHONPATH=' : '';
}

export const outside: OutsideState = (use) => {
  const { top, folder, env, commands, code } = use;
  const hasOwn = [folder, top].some((each) => virtualEnvironments.some((name) => existsSync(join(each, name))));
  const { fenced, lent } = managersOf(use, hasOwn);
  const usesPython = commands.some(({ words: [program = ''] }) => importsCode.test(program));
  // Any other program may start Python, which matters only where an environment was chosen for it.
  if (!usesPython && lent.length === 0 && commands.every(isAnalyser)) return { programs: fenced };

  const programs = usesPython ? ['python3', 'python', 'pytest'] : [];
  const onPath = programs.flatMap((name) => findProgram(name, pathFolders(env)) ?? []);
  const named = commands.flatMap(({ words, path }) => [path, ...words.slice(1, 2)]);
  if (
    named.some(
      (word) => /^(?:\/|~|\$|\.\.\/).*\/bin\/activate$/.test(word) && !word.includes('PWD') && !word.startsWith(top),
    )
  )
    return { leaves: 'it activates a Python environment outside the project' };

  // An install from the copy would leave that environment pointing at the copy.
  const isOutside = (prefix?: string): boolean => Boolean(prefix) && !isInside(top, resolve(folder, prefix ?? ''));
  const installsOutside = (text: string): boolean =>
    /^uv sync/.test(text)
      ? isOutside(text.includes('--active') ? env.VIRTUAL_ENV : env.UV_PROJECT_ENVIRONMENT)
      : installs.test(text) && (!hasOwn || lent.length > 0 || isOutside(env.VIRTUAL_ENV));
  if (commands.some(({ words }) => installsOutside(words.join(' '))))
    return { leaves: 'it installs into a Python environment outside the project' };

  const launchers = [...onPath, ...named.filter((word) => /^\/.*\/bin\/py[^/]*$/.test(word))];
  const prefixes = [
    ...new Set([
      ...[env.VIRTUAL_ENV, env.CONDA_PREFIX, env.UV_PROJECT_ENVIRONMENT],
      ...launchers.map((file) => dirname(dirname(file))),
      ...lent.flatMap(({ environments }) => environments),
    ]),
  ].flatMap((prefix) => (prefix && !isInside(top, prefix) ? prefix : []));
  const folders = prefixes.flatMap(sitePackages);
  if (onPath[0] && !isInside(top, onPath[0])) folders.push(...packageFoldersOf(onPath[0], folder, env));

  const pointers = folders.flatMap((each) => pointersIn(each, top));
  const relayed = relayedIn(
    use,
    lent.map(({ name }) => name),
  );
  const editable = 'an editable install outside the project points at the working tree';
  if (pointers.some(({ canTurn }) => !canTurn)) return { leaves: editable };
  if (pointers.length > 0) {
    const reader = commands.find(({ words: [program = ''] }) => readsPointers.test(program));
    if (reader) return { leaves: `${editable}, and ${reader.words[0]} follows it` };
    const settings = lent.map(({ name }) => variablesOf(name, folder)).join('\n');
    const added = [...code.matchAll(/\bPYTHONPATH=(\S+)/g)].flatMap(([, paths = '']) =>
      paths.replace(/["']|\$[{(]?(?:pwd|PWD|CURDIR)[)}]?\/?/g, '').split(':'),
    );
    const rival = added.map((path) => join(path, 'sitecustomize.py')).find((file) => existsSync(resolve(folder, file)));
    const [dropping = rival] = dropsStartup.exec(`${relayed.rest}\n${settings}`) ?? [];
    if (dropping) return { leaves: `${editable}, and \`${dropping}\` keeps Python from being led to the copy` };
  }

  const setUp: CopySetup = (copy) => {
    const relays = [...relayed.programs].map(([name, program]) => [name, relayFor(copy.remap(program))]);
    const gates = lent.flatMap(({ name, program, prefix }) => [
      [name, gateFor(name, copy.remap(program), copy.remap(prefix))],
      ...Object.entries(managers[name]?.files ?? {}),
    ]);
    const startup = startupFile({ top, copy: copy.top, here: copy.folder, prefixes });
    return {
      files: { ...Object.fromEntries([...relays, ...gates]), 'sitecustomize.py': startup },
      variables: { PYTHONPATH: [copy.folder, copy.remap(env.PYTHONPATH ?? '')].filter(Boolean).join(delimiter) },
    };
  };
  const hasNone = !hasOwn && !env.VIRTUAL_ENV && !env.UV_PROJECT_ENVIRONMENT;
  return {
    // Then uv makes an environment in the copy, which would otherwise stay empty.
    ifIsolated: hasNone ? { UV_NO_SYNC: env.UV_NO_SYNC } : {},
    setUps: pointers.length > 0 || lent.length > 0 ? [setUp] : [],
    programs: [...fenced, ...(folders.length > 0 ? ['pip', 'pip3'] : [])],
    installedAt: Math.max(0, ...folders.map((each) => newestPackageIn(each))),
  };
};

function newestPackageIn(folder: string): number {
  const metadata = namesIn(folder).filter((name) => /\.(?:dist|egg)-info$/.test(name));
  return Math.max(0, ...metadata.map((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0));
}
