/** Says which checks wait for which: only those that need another's output, or that write to the folder which it reads. */
import { posix } from 'node:path';
import type { Write } from '../choosing/accounting.ts';
import type { CiLine } from '../choosing/automation/jobs.ts';
import { type Chooser, type Chosen, hasCommand, runAfter } from '../choosing/chooser.ts';
import { isPlaceholder } from '../file-kinds.ts';
import { filesAt, type ProjectFiles } from '../project-files.ts';
import type { Command } from '../scripts.ts';
import type { Package } from '../workspace.ts';
import { isLoaded } from './committed-builds.ts';
import { type Framework, frameworksIn } from './frameworks.ts';
import { neededGenerators } from './generators.ts';
import { declaredVersions, readManifest } from './manifest.ts';
import {
  builtBy,
  dependenciesOf,
  dirOf,
  dropBuildsWithoutInput,
  importedPackages,
  isBuild,
  splitAroundOwnBuilds,
  takeBuildsOfCi,
} from './workspace-builds.ts';

const withRole = (checks: Chosen[], ...roles: Chosen['role'][]): Chosen[] =>
  checks.filter(({ role }) => roles.includes(role));

const identity = ({ folder, words }: Command): string => [folder, ...words].join(' ');

/** Whether a package's entry points lie in a folder that git does not have. */
function isUsedThroughBuild(files: ProjectFiles): boolean {
  const { main, module, types, exports } = readManifest(files.root) ?? {};
  const entries = JSON.stringify([main, module, types, exports]).matchAll(/"(?:\.\/)?([\w-]+\/)[^"]*"(?!:)/g);
  return [...entries].some(
    ([, folder = '']) => !files.paths().some((path) => path.startsWith(folder) && !isPlaceholder(path)),
  );
}

const someTests = (files: ProjectFiles): string[] =>
  files
    .paths()
    .filter((path) => /(?:^|[./])(?:tests?|spec|__tests__)[./].*[jt]sx?$/.test(path))
    .slice(0, 200);

/** A file that the tests import although git ignores it. TypeScript's `./a.js` may stand for `./a.ts`. */
export function ignoredImportOfTests(files: ProjectFiles): string | undefined {
  const imported = someTests(files).flatMap((test) =>
    [...files.read(test).matchAll(/^(?:import|\}|const) .*\b(?:from |require\()['"](\.\.?\/[^'"]+)/gm)].map(
      ([, path = '']) => posix.join(posix.dirname(test), path),
    ),
  );
  const lacksSource = (path: string): boolean => !files.find(path.replace(/(?:\.js)?$/, '.ts'));
  return files.ignored([...new Set(imported)])?.find(lacksSource);
}

function testsImportBuild(files: ProjectFiles): boolean {
  const text = files.read(...someTests(files));
  const folders = new Set([...text.matchAll(/['"`](?:\.\.?\/)+(dist|build|lib|out)\b/g)].map(([, name]) => `${name}/`));
  const name = readManifest(files.root)?.name;
  const importsItself =
    /['"]\.\.\/?['"]/.test(text) || text.includes(`from '${name}'`) || text.includes(`from "${name}"`);
  return (
    [...folders].some(
      (folder) => !files.paths().some((path) => `/${path}`.includes(`/${folder}`) && !isPlaceholder(path)),
    ) ||
    (importsItself && isUsedThroughBuild(files))
  );
}

/** Whether the package loads a Rust addon that only its build makes. */
function loadsOwnAddon(files: ProjectFiles): boolean {
  const manifest = readManifest(files.root);
  if (!('@napi-rs/cli' in declaredVersions(manifest))) return false;
  const entry = files.read(String(manifest?.main ?? 'index.js'));
  return /\.node['"`]/.test(entry) && Boolean(files.ignored(['addon.node'])?.length);
}

/** A command's program and subcommand, which tell one generator from another. */
const headOf = (words: string[]): string =>
  words
    .slice(0, /^[a-z][\w:]*$/.test(words[1] ?? '') ? 2 : 1)
    .join(' ')
    .replace(/^nuxi /, 'nuxt ');

const starts = ({ commands }: Chosen, ...lines: string[]): boolean =>
  commands.some(({ words }) => lines.some((line) => headOf(line.split(' ')) === headOf(words)));

function ciChecksTypesFirst(folder: string, chooser: Chooser): boolean {
  const lines: CiLine[] = chooser.required;
  const commands = lines.flatMap((line) =>
    chooser
      .commandsOf(line)
      .filter((command) => command.folder === folder)
      .map(({ words }) => ({ job: line.job, line: words.join(' ') })),
  );
  const isBuiltBefore = (at: number): boolean =>
    commands.slice(0, at).some(({ job, line }) => job === commands[at]?.job && / (?:build|generate)\b/.test(line));
  return commands.some(({ line }, at) => /^(?:vue-)?tsc\b/.test(line) && !isBuiltBefore(at));
}

function generateFirst(framework: Partial<Framework>, files: ProjectFiles, checks: Chosen[], chooser: Chooser): void {
  const { generate, types, isLoadedByAll, madeByBuild } = framework;
  const { folder } = files;
  const here = checks.filter(({ commands }) => commands.some((command) => command.folder === folder));
  const typeChecks = withRole(here, 'types');
  const users = isLoadedByAll ? withRole(here, 'lint', 'types', 'build', 'check', 'test') : typeChecks;
  if (generate && users.length > 0) {
    const lines = [generate, ...(types?.generates ? [types.run] : [])];
    // The others need not wait for all of a type check that only begins with the generator.
    const isApart = isLoadedByAll && types && !types.generates;
    const makers = isApart ? withRole(here, 'generate') : withRole(here, 'generate', 'types');
    const own = makers.filter((check) => starts(check, ...lines));
    runAfter(
      users,
      own.length > 0 ? own : chooser.take({ text: generate, folder, role: 'generate', name: 'generate' }),
    );
  }
  // A committed one is made anew in the copy, unless CI holds the code to it as it is.
  const { usual, paths } = madeByBuild ?? {};
  const isCommitted = usual && files.paths().some((path) => path === usual || paths?.test(path));
  if (isCommitted ? !ciChecksTypesFirst(folder, chooser) : usual && files.ignored([usual])?.length)
    runAfter(
      users.filter(({ role }) => role !== 'build'),
      withRole(here, 'build').filter(({ tools }) => tools.some(({ readsSources }) => readsSources)),
    );
  // Older Next.js has no generator. Its linter and its build write next-env.d.ts, without which tsc knows no assets.
  if (framework.dependency === 'next' && !generate && !files.paths().includes('next-env.d.ts')) {
    const linters = here.filter((check) => hasCommand(check, /^next lint/));
    runAfter(typeChecks, linters.length > 0 ? linters : withRole(here, 'build'));
  }
  // A build writes the generated files anew, so nothing may be reading them meanwhile.
  const rewrites = (check: Chosen) => !framework.isApartFromBuild || starts(check, generate ?? '');
  if (generate || framework.dependency === 'next')
    runAfter(
      withRole(here, 'build').filter(rewrites),
      users.filter(({ role }) => role !== 'build'),
    );
}

/** `checks` are those of this project. `packages` are relative to it. */
export function order(files: ProjectFiles, packages: Package[], checks: Chosen[], chooser: Chooser): void {
  const imported = importedPackages(files, packages);
  const unbuilt = imported.filter((dir) => isUsedThroughBuild(files.below(dir)));
  const builds = [...checks.filter(isBuild), ...takeBuildsOfCi(files, unbuilt, chooser)];
  const buildsOf = (dirs: string[]): Chosen[] =>
    builds.filter((build) => builtBy(files, build).some((dir) => dirs.includes(dir)));
  if (unbuilt.length > 0) {
    const resolvesImports = (check: Chosen) => hasCommand(check, /^(?:eslint|xo|knip|stylelint|oxlint .*--type-aware)/);
    const users = [...withRole(checks, 'types', 'check', 'test'), ...withRole(checks, 'lint').filter(resolvesImports)];
    builds.unshift(...splitAroundOwnBuilds(files, packages, builds, chooser));
    // A build at the root, such as `tsc -b`, may be that of any package.
    const isAtRoot = ({ folder }: Chosen): boolean => folder === files.folder;
    const inPackages = builds.filter((build) => !isAtRoot(build));
    runAfter(inPackages, buildsOf(['.']));
    for (const build of [...inPackages, ...builds.filter(isAtRoot)]) {
      const dirs = build.commands.map((command) => dirOf(files, command));
      // Documentation shows its own package, too.
      const shown = builtBy(files, build).length === 0 ? dirs : [];
      runAfter([build], buildsOf([...shown, ...dependenciesOf(dirs, packages)]));
    }
    runAfter(users, buildsOf(['.', ...imported]));
    dropBuildsWithoutInput(
      files,
      packages,
      unbuilt.filter((dir) => buildsOf(['.', dir]).length === 0),
      chooser,
    );
  }
  const readsBuild = (check: Chosen): boolean =>
    hasCommand(check, /(?<!^|--\S+)[ =/](?:dist|build)\//) ||
    check.tools.some(({ name, needsBuild }) => needsBuild || (name === 'tsd' && isUsedThroughBuild(files))) ||
    (check.role === 'test' && testsImportBuild(files));
  // A folder that is no member, such as a website's, builds only for itself.
  const shared = ['.', ...packages.map(({ dir }) => dir)];
  for (const reader of withRole(checks, 'types', 'check', 'test').filter(readsBuild))
    runAfter([reader], buildsOf([...shared, ...reader.commands.map((command) => dirOf(files, command))]));
  // A command that is taken out of an Nx target still needs the builds that Nx would have run before it.
  for (const check of files.find('nx.json') ? withRole(checks, 'types', 'check', 'test') : []) {
    const whole = chooser.commandsOf(check.offer).map(identity);
    const own = check.commands.map(identity);
    const start = whole.findIndex((each) => own.includes(each));
    const before = whole.slice(0, Math.max(0, start));
    runAfter(
      [check],
      builds.filter(({ commands }) => commands.some((each) => before.includes(identity(each)))),
    );
  }
  // In `npm run build:types && tsc`, the first counts as a type check too.
  for (const [at, check] of checks.entries())
    if (/[ :]build\b/.test(check.text) && check.tools.some(({ emits }) => emits))
      runAfter(
        withRole(checks.slice(at + 1), 'types', 'test').filter(({ offer }) => offer === check.offer),
        [check],
      );
  if (packages.length === 0 && loadsOwnAddon(files)) {
    const tests = withRole(checks, 'test').filter(({ tools }) => tools.every(({ ecosystem }) => ecosystem === 'node'));
    runAfter(tests, builds);
    if (builds.length === 0) for (const test of tests) chooser.drop(test, 'loads an addon whose build is left out');
  }
  for (const build of builds) {
    const isStale = ({ path, folder }: Write): boolean =>
      path !== undefined && !/\.(?:ts|tsbuildinfo)$/.test(path) && isLoaded(path, filesAt(folder, files));
    if (build.writes.some(isStale)) runAfter(withRole(checks, 'types', 'check', 'test'), [build]);
  }

  for (const each of [files, ...packages.map(({ dir }) => files.below(dir))])
    for (const framework of [
      ...frameworksIn(each).filter(({ madeByBuild }) => !madeByBuild),
      ...neededGenerators(each).map((generate) => ({ generate, isLoadedByAll: true })),
      // Last, since a generator of its own puts the build after the other checks.
      ...frameworksIn(each).filter(({ madeByBuild }) => madeByBuild),
    ])
      generateFirst(framework, each, checks, chooser);
  // Laravel's views look up their assets in the manifest that Vite writes.
  const rendersViews = (check: Chosen): boolean =>
    check.folder === files.folder && hasCommand(check, /\bartisan test|\b(?:pest|phpunit)\b/);
  if ('laravel-vite-plugin' in declaredVersions(readManifest(files.root)))
    runAfter(chooser.checks.filter(rendersViews), buildsOf(['.']));
  for (const build of withRole(builds, 'build'))
    build.heavy = !chooser.checks.some(({ after }) => after.includes(build));
}
