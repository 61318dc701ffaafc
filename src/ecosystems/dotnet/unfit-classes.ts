/** The test classes that start containers, drive a browser or write to a database server, themselves or through their fixtures. */
import { posix } from 'node:path';
import { withoutComments } from '../choosing/source-files.ts';
import { exclusionsOf, maxExclusions } from '../choosing/suites/exclusions.ts';
import type { ProjectFiles } from '../project-files.ts';

/** A test project that names one of these itself is there for it. One with fixtures may hold plain helpers too. */
export const serviceLibrary =
  /Playwright|Selenium|Puppeteer|.\.Testcontainers|Respawn|FluentDocker|Squadron|Aspire\.Hosting\.Testing/i;
const namesContainers = /Testcontainers|ContainerBuilder/i;
/** Beside such a library, an application that tests start is meant to get to its servers. */
const namesServices = new RegExp(
  `${serviceLibrary.source}|DistributedApplication|WebApplicationFactory|AppFixture|TestServer|DbConnection|(?:Sql|Oracle)Connection`,
  'i',
);
const writesDatabase = /\.Database\.(?:Ensure(?:Deleted|Created)|Migrate|ExecuteSql)/;
const hasOwnDatabase = /InMemory|:memory:|Sqlite|\bMock</i;
/** A type, an extension method, which is called without the name of its type, or a collection of xUnit. */
const declaredName =
  /(?<=\b(?:class|record|struct|interface) )[A-Z]\w*|\w+(?=(?:<[^>(]*>)?\(\s*this )|(?<=CollectionDefinition\(")\w+/g;
/** With these, code is used that no source of the project names. */
const unnamedUse = new RegExp(
  `<Compile Include|ModuleInitializer|\\[Binding\\]|(?:<Using Include=|global using ).*(?:Testcontainers|${serviceLibrary.source})`,
  'i',
);
const runsForAll = /AssemblyFixture|SetUpFixture|AssemblyInitialize|\[assembly:|TestFramework\b|\bclass Startup\b/;
const hasTests = /\[\w*(?:Fact|Theory|Test|TestCase\w*|TestMethod|TestClass|TestFixture|Property)\b/;

/** With slashes, and their namespace. */
function classesIn(code: string): string[] {
  const space = /\bnamespace ([\w.]+)/.exec(code)?.[1] ?? '';
  const names =
    code.match(/(?<=^\s*(?:namespace [\w.]+ ?[;{] *|\[.*\] *)*(?:\w+ )*(?:class|record) )(?!class\b)\w+/gm) ?? [];
  return names.map((name) => posix.join(space.replaceAll('.', '/'), name));
}

/**
 * The first of `projects` has the tests, and the others their fixtures. A reference to a library may be a leftover,
 * so the sources decide. Gives classes and namespaces.
 */
export function unfitClassesOf(
  files: ProjectFiles,
  projects: string[],
  mayUse: Record<'containers' | 'services' | 'database', boolean>,
): string[] | 'all' {
  if (!Object.values(mayUse).includes(true)) return [];
  const [own = [], ...others] = projects.map((path) => {
    const home = files.below(posix.dirname(path));
    return home.paths().flatMap((each) => (each.endsWith('.cs') ? withoutComments(home.read(each)) : []));
  });
  const sources = [...own, ...others.flat()];
  const settings = files.read(...projects, ...files.paths().filter((path) => /Directory\.Build\.\w+$/.test(path)));
  const isHidden =
    [own, ...others].some(({ length }) => length === 0) || [settings, ...sources].some((text) => unnamedUse.test(text));
  if ((mayUse.containers || mayUse.services) && isHidden) return 'all';

  const needsMore = (code: string): boolean =>
    (mayUse.containers && namesContainers.test(code)) ||
    (mayUse.services && namesServices.test(code)) ||
    (mayUse.database && writesDatabase.test(code) && !hasOwnDatabase.test(code));
  const users = new Set(sources.filter(needsMore));
  for (const user of users) {
    const names = user.match(declaredName)?.join('|');
    const naming = names ? new RegExp(`\\b(?:${names})\\b`) : undefined;
    for (const code of sources) if (naming?.test(code)) users.add(code);
  }
  const unfit = own.filter((code) => users.has(code));
  if (unfit.length === 0) return [];
  const fit = own.filter((code) => !users.has(code) && hasTests.test(code));
  if (fit.length === 0 || unfit.some((code) => runsForAll.test(code))) return 'all';
  // A class may inherit all its tests.
  const tests = unfit.filter((code) => hasTests.test(code) || /\bclass \w+Tests?\b/.test(code));
  if (tests.some((code) => classesIn(code).length === 0)) return 'all';
  const names = exclusionsOf(tests.flatMap(classesIn), fit.flatMap(classesIn));
  return names.length > maxExclusions || names.includes('.') ? 'all' : names.map((name) => name.replaceAll('/', '.'));
}

/** There is only one filter, so CI's own is joined to the exclusions. */
export function withoutClasses(flags: string[], classes: string[]): string[] {
  if (classes.length === 0) return flags;
  const at = flags.indexOf('--filter');
  const conditions = [
    ...(at < 0 ? [] : [`(${flags[at + 1]})`]),
    ...classes.map((name) => `FullyQualifiedName!~${name}`),
  ];
  return ['--filter', conditions.join('&'), ...(at < 0 ? flags : flags.toSpliced(at, 2))];
}
