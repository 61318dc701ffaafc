import { posix } from 'node:path';
import { listed } from '../../platform/wording.ts';
import type { Chosen } from '../choosing/chooser.ts';
import { pathWithin } from '../choosing/project-folders.ts';
import { spelled } from '../ci-commands.ts';
import type { Detect, DetectedCheck, Formatter } from '../detection.ts';
import type { ProjectFiles } from '../project-files.ts';
import { buildFlags, modelChecksInCi, type Run, runsInCi, testFlags } from './ci-runs.ts';
import { isProjectFile, type Project, projectsOf, readProject, targetIn } from './projects.ts';
import { withoutClasses } from './unfit-classes.ts';

/** Builds run one after another, so more of them take longer than that of the whole solution. */
const maxBuilds = 2;
const newerRunner = /Microsoft\.Testing\.Platform|TestingPlatformDotnetTestSupport|MSTest\.Sdk|TUnit/;
/** The packages that rewrite the project's files in every build, and the flags that stop them. */
const rewritersInBuilds: [sign: RegExp, flag: string][] = [
  [/CSharpier\.MsBuild/i, '-p:CSharpier_Check=true'],
  [/<OpenApiDocumentsDirectory>/, '-p:OpenApiGenerateDocumentsOnBuild=false'],
];

const dotnet = (...words: string[]): string => ['dotnet', ...spelled(words)].join(' ');
const nameFor = (role: string, target: string, all: string[]): string =>
  all.length > 1 ? `${role}:${posix.parse(target).name}` : role;

export const detect: Detect = async (files) => {
  // Unity writes these files for editors, and builds without them.
  if (files.find('ProjectSettings/ProjectVersion.txt') || !files.paths().some(isProjectFile)) return undefined;
  const runs = await runsInCi(files);
  const targets = targetsToBuild(files, runs);
  const paths = [...new Set(targets.flatMap((target) => projectsOf(files, target)))];
  if (paths.length === 0) return undefined;
  const testRuns = runs.filter(({ verb }) => verb === 'test');
  const runsOf = (path: string): Run[] => testRuns.filter(({ target }) => projectsOf(files, target).includes(path));
  const solution = files.read(...paths);
  const projects = paths.map((path) => readProject(files, path, solution, runsOf(path)));

  const [checks, notes]: [DetectedCheck[], string[]] = [[], []];
  const harmful = projects.find((project) => project.harmful);
  // What CI builds with `dotnet` is the project's check, wherever this config is written.
  const foreign =
    runs.length === 0 && process.platform !== 'win32' && projects.find(({ needsWindows }) => needsWindows);
  if (harmful)
    notes.push(`The build and its tests are left out: ${harmful.path} runs \`${harmful.harmful}\` as a part of them.`);
  else if (foreign) notes.push(`The build and its tests are left out: ${foreign.path} builds only on Windows.`);
  else {
    const flags = buildFlags(runs);
    const settings = files.read(...paths, 'Directory.Build.props', 'Directory.Packages.props');
    const sparing = rewritersInBuilds.flatMap(([sign, flag]) => (sign.test(settings) ? flag : []));
    const forBuild = [...flags.shared, ...flags.strict, ...sparing];
    // Two builds at once would write the same files, so each waits for those before it, and tests do not build.
    const builds = targets.map((target) => nameFor('build', target, targets));
    for (const [at, target] of targets.entries())
      checks.push({
        name: builds[at] as string,
        run: dotnet('build', target, ...forBuild),
        after: builds.slice(0, at),
      });
    if (/^[^#\n]*\bdotnet[ -]format\b/m.test(files.automation()))
      checks.push({
        name: 'format',
        run: dotnet('format', targets[0] as string, '--verify-no-changes'),
        unless: 'tool',
      });

    const tests = projects.filter(({ isTest }) => isTest);
    const wanted = tests.filter(({ path }) => testRuns.length === 0 || runsOf(path).length > 0);
    // The newer runners have filters of their own, and pass over this one.
    const hasOwnRunner = newerRunner.test(files.read('global.json', 'Directory.Build.props', ...paths));
    const givenTo = (path: string): string[] | undefined => runsOf(path).find(({ given }) => given)?.given;
    const isLost = ({ path, needsServices, unfitClasses }: Project): boolean =>
      needsServices || (Boolean(hasOwnRunner || givenTo(path)) && unfitClasses.length > 0);
    const leftOut = wanted.filter(isLost).map(({ path }) => path);
    const kept = wanted.filter((project) => !isLost(project));
    const safe = kept.map(({ path }) => path);
    const flagsFor = (path: string): string[] =>
      withoutClasses(testFlags(runsOf(path)), kept.find((project) => project.path === path)?.unfitClasses ?? []);
    leftOut.push(...kept.flatMap(({ unfitClasses }) => unfitClasses));
    const isWhole =
      targets.length === 1 &&
      safe.length === tests.length &&
      !safe.some(givenTo) &&
      new Set(safe.map((path) => `${flagsFor(path)}`)).size === 1;
    for (const path of isWhole ? safe.slice(0, 1) : safe) {
      const target = isWhole ? (targets[0] as string) : path;
      const given = givenTo(path);
      const run = given
        ? dotnet('run', '--project', path, ...flags.shared, '--no-build', ...(given.length > 0 ? ['--', ...given] : []))
        : dotnet('test', ...namingOf(files, target), ...flags.shared, '--no-build', ...flagsFor(path));
      checks.push({ name: isWhole ? 'test' : nameFor('test', path, safe), run, after: builds, heavy: true });
    }
    // CI may run the tests of a solution that has none yet, or none that can be told from its project files.
    const blind = tests.length === 0 && testRuns.find(({ isBare, target }) => isBare && targets.includes(target));
    if (blind && !projects.some(({ needsServices }) => needsServices)) {
      const run = dotnet(
        'test',
        ...namingOf(files, blind.target),
        ...flags.shared,
        '--no-build',
        ...testFlags([blind]),
      );
      checks.push({ name: 'test', run, after: builds, heavy: true });
    }
    const configuration = flags.shared.flatMap((word, at) =>
      flags.shared[at - 1] === '-c' ? ['--configuration', word] : [],
    );
    const models = await modelChecksInCi(files);
    for (const args of models) {
      const run = dotnet('ef', 'migrations', 'has-pending-model-changes', ...args, ...configuration, '--no-build');
      const name = models.length > 1 ? `migrations:${posix.basename(args[1] ?? '')}` : 'migrations';
      checks.push({ name, run, after: builds });
    }
    if (leftOut.length > 0)
      notes.push(`Left out, since such tests drive a browser or use services: ${listed(leftOut)}.`);
  }
  const sdk: Record<string, string> = files.find('global.json')
    ? { 'global-json-file': `${files.prefix}global.json` }
    : { 'dotnet-version': '10.x' };
  const homes = [targetIn(files, '.') ?? [], ...targets, ...paths].flat().map((path) => posix.dirname(path));
  return {
    label: '.NET',
    arrange,
    covers: (folder) => homes.some((home) => pathWithin(home, folder) !== undefined),
    checks,
    notes,
    choosesTests: true,
    formatter: csharpier(files),
    setup: [{ uses: 'actions/setup-dotnet@v5', with: sdk }],
  };
};

/** What CI builds or tests from this folder, without what another of these holds. Or else the folder's own solution. */
function targetsToBuild(files: ProjectFiles, runs: Run[]): string[] {
  const own = targetIn(files, '.');
  const named = [...new Set(runs.map(({ target }) => target))];
  const isHeld = (path: string): boolean =>
    named.some((other) => other !== path && projectsOf(files, other).includes(path));
  const outermost = named.filter((path) => !isHeld(path));
  // Tests that CI is not seen to run may be started by a program of the project.
  const showsTests = runs.some(({ verb }) => verb === 'test');
  const isEnough = outermost.length <= maxBuilds && (showsTests || outermost.some((path) => !isProjectFile(path)));
  return own && !isEnough ? [own] : outermost;
}

/** The newer test runner wants a flag before its target. */
function namingOf(files: ProjectFiles, target: string): string[] {
  if (!/"runner"\s*:\s*"Microsoft\.Testing\.Platform"/.test(files.read('global.json'))) return [target];
  return [isProjectFile(target) ? '--project' : '--solution', target];
}

function csharpier(files: ProjectFiles): Formatter | undefined {
  const tools = files.read('.config/dotnet-tools.json', 'dotnet-tools.json');
  const major = /"csharpier"\s*:\s*\{\s*"version"\s*:\s*"(\d+)/i.exec(tools)?.[1];
  const format = `dotnet csharpier ${major === '0' ? '' : 'format '}{file}`;
  return major ? { name: 'CSharpier', extensions: ['cs'], format } : undefined;
}

/** A formatter loads the projects, and so writes the same files as a build that restores them. */
function arrange(checks: Chosen[]): void {
  const builds = checks.filter(({ role }) => role === 'build');
  for (const check of checks) if (check.tools.some(({ name }) => name === 'dotnet format')) check.after = builds;
}
