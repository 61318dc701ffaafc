/** What solutions and project files say. */
import { posix } from 'node:path';
import type { XmlElement } from '@rgrove/parse-xml';
import { commandsIn } from '../../effects/commands.ts';
import { operationsOf } from '../../effects/operations.ts';
import type { CiCommand } from '../ci-commands.ts';
import { type ProjectFiles, readMatching } from '../project-files.ts';
import { elementsAt, readXml, textAt } from '../xml-manifest.ts';
import { serviceLibrary, unfitClassesOf } from './unfit-classes.ts';

export interface Project {
  path: string;
  isTest: boolean;
  /** Its tests drive a browser, start containers or empty a database. */
  needsServices: boolean;
  /** The classes whose tests do so, where the others do not. */
  unfitClasses: string[];
  /** It cannot be built on another system. */
  needsWindows: boolean;
  /** A command with which its build installs packages, or works on a database, a cloud or a release. */
  harmful?: string;
}

export const isProjectFile = (name: string): boolean => /\.(?:cs|fs|vb)proj$/.test(name);
const testPackage = /^(?:Microsoft\.NET\.Test\.Sdk|xunit(?:\.v3)?|NUnit|MSTest(?:\.TestAdapter)?|TUnit|Expecto)$/i;
const serviceCode = /Sdk\.Web|EntityFramework|Npgsql|SqlClient|MySql|Mongo|Redis|Aspire/;
const serverDriver = /Npgsql|SqlClient|SqlServer|MySql|Mongo|Oracle/;
const startsApplication = /AspNetCore\.(?:Mvc\.Testing|TestHost)/;
const databaseServer = /^(?:Npgsql|MySql|Pomelo|MongoDB\.Driver|Oracle\.Managed)|Data\.SqlClient$/i;

/** What `dotnet` takes in a folder. Of several solutions, the others usually add a word to the main one's name. */
export function targetIn(files: ProjectFiles, folder: string): string | undefined {
  const names = files.list(folder).sort((a, b) => a.length - b.length);
  const name = names.find((each) => /\.slnx?$/.test(each)) ?? names.find(isProjectFile);
  return name && posix.join(folder, name);
}

/** The project files of a solution, or a project by itself. */
export function projectsOf(files: ProjectFiles, target: string): string[] {
  if (isProjectFile(target)) return [target];
  if (target.endsWith('.slnf')) {
    // A filter names its solution, and then some projects by their paths from there.
    const paths = (files.read(target).match(/[^"]+(?:\.slnx?|proj)(?=")/g) ?? []).map((path) =>
      path.replace(/\\+/g, '/'),
    );
    const whole = paths.find((path) => !isProjectFile(path)) ?? '';
    return paths.filter(isProjectFile).map((path) => posix.join(target, '..', posix.dirname(whole), path));
  }
  const solution = target.endsWith('.slnx') ? readXml(files, target) : undefined;
  const paths = solution
    ? ['Project', 'Folder/Project']
        .flatMap((path) => elementsAt(solution, path))
        .map(({ attributes }) => attributes.Path ?? '')
    : [...files.read(target).matchAll(/^Project\(.*?\) = ".*?", "(.*?)"/gm)].map(([, path = '']) => path);
  return paths.map((path) => posix.join(target, '..', path.replaceAll('\\', '/'))).filter(isProjectFile);
}

/** A connection of the tests' own making, or one to SQLite, leads to no server. */
const serverConnection =
  /\bnew (?:[\w.]+\.)?(?:Sql|Npgsql|MySql|Oracle)Connection\(|\b(?:Sql|Npgsql|MySql|Oracle)Connection \w+ = new\(|\bNpgsqlDataSource(?:Builder\(|\.Create)|\.Use(?:Npgsql|SqlServer|MySql|Oracle)\(|\bGetConnectionString\(|\bMongoClient\(/;
const opensConnection = (files: ProjectFiles): boolean =>
  serverConnection.test(code(files)) &&
  /\.Open(?:Async)?\(|\.Ensure(?:Deleted|Created)|\.DropDatabase/.test(code(files));
const code = (files: ProjectFiles): string => readMatching(files, /\.(?:cs|fs|vb)$/);

const settingsIn = (files: ProjectFiles): string => readMatching(files, /(?:^|\/)appsettings[\w.]*\.json$/);

const packagesOf = (project: XmlElement | undefined): string[] =>
  elementsAt(project, 'ItemGroup/PackageReference').map(({ attributes }) => attributes.Include ?? '');

/** Test projects often share some that hold their fixtures. */
function withFixtures(files: ProjectFiles, path: string): string[] {
  const found = new Set([path]);
  for (const each of found)
    for (const { attributes } of elementsAt(readXml(files, each), 'ItemGroup/ProjectReference')) {
      const other = posix.join(each, '..', (attributes.Include ?? '').replaceAll('\\', '/'));
      if (/test|fixture/i.test(posix.basename(other))) found.add(other);
    }
  return [...found];
}

/** In a library, a name such as IntegrationTests does not mean that they need a service. `solution` is the text of all project files, and `runs` are CI's runs of its tests. */
export function readProject(files: ProjectFiles, path: string, solution: string, runs: CiCommand[]): Project {
  const [isService, hasServerDriver] = [serviceCode.test(solution), serverDriver.test(solution)];
  const project = readXml(files, path);
  const packages = packagesOf(project);
  const used = withFixtures(files, path);
  const { name } = posix.parse(path);
  const declared = textAt(project, 'PropertyGroup/IsTestProject');
  // The test packages may come from a shared file, which leaves the name as the only sign.
  const looksLikeTest =
    packages.some((each) => testPackage.test(each)) ||
    /(?:Tests?|Specs)$/.test(name) ||
    /MSTest/.test(project?.attributes.Sdk ?? '');
  const commands = [
    ...elementsAt(project, 'Target')
      .filter(({ attributes }) => !/Publish|Pack/.test(Object.values(attributes).join()))
      .flatMap((each) => elementsAt(each, 'Exec').map(({ attributes }) => attributes.Command ?? '')),
    ...['Pre', 'Post'].map((when) => textAt(project, `PropertyGroup/${when}BuildEvent`) ?? ''),
  ];
  // The usual template installs only what is missing.
  const installing = elementsAt(project, 'Target')
    .filter(({ attributes }) => /Build|Compile/.test(`${attributes.BeforeTargets} ${attributes.AfterTargets}`))
    .filter(({ attributes }) => !attributes.Condition && !attributes.Inputs)
    .flatMap((each) => elementsAt(each, 'Exec'))
    .find(
      ({ attributes }) =>
        !attributes.Condition && /^(?:p?npm|yarn|bun) (?:install|ci|i)\b/.test(attributes.Command ?? ''),
    );
  const isAlways = (has: (run: CiCommand) => boolean): boolean => runs.length > 0 && runs.every(has);
  // Windows has a database server of its own, which CI need not start.
  const passesAlone = runs.some(({ isBare }) => isBare) && !/\(localdb\)/i.test(settingsIn(files));
  const isNamedForMore = /Integration|Functional|Acceptance|E2E|EndToEnd/i.test(name) && !passesAlone;
  const mayUseServer =
    (isNamedForMore && (isService || isAlways((run) => run.hasServer))) ||
    (isAlways((run) => run.hasDatabase) &&
      packages.some((each) => databaseServer.test(each) || startsApplication.test(each)));
  const usedPackages = used.flatMap((each) => packagesOf(readXml(files, each)));
  const unfit = unfitClassesOf(files, used, {
    containers: usedPackages.some((each) => /Testcontainers/i.test(each)),
    services: usedPackages.some((each) => serviceLibrary.test(each)),
    database: hasServerDriver && !passesAlone,
  });
  return {
    path,
    unfitClasses: unfit === 'all' ? [] : unfit,
    // One that CI starts as a program may say that it is none, to keep `dotnet test` away.
    isTest: declared && runs.every(({ words }) => words[1] === 'test') ? /true/i.test(declared) : looksLikeTest,
    needsServices:
      packages.some((each) => serviceLibrary.test(each)) ||
      unfit === 'all' ||
      (packages.some((each) => databaseServer.test(each)) && opensConnection(files.below(posix.dirname(path)))) ||
      (mayUseServer && !/UseInMemoryDatabase|:memory:/.test(code(files.below(posix.dirname(path))))),
    needsWindows:
      /<TargetFrameworkVersion>v[2-4]|<Use(?:WPF|WindowsForms|WinUI)>true/i.test(files.read(path)) &&
      !files.read(path, 'Directory.Build.props').includes('EnableWindowsTargeting'),
    harmful:
      installing?.attributes.Command ??
      commands.find((command) => commandsIn(command).some(({ words }) => operationsOf(words).length > 0)),
  };
}
