import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { listed } from '../../platform/wording.ts';
import { type CiCommand, commandsInCi } from '../ci-commands.ts';
import type { Detect, Proposal } from '../detection.ts';
import type { ProjectFiles } from '../project-files.ts';
import { gradleBuild, joinLinters, projectsApart } from './gradle.ts';
import { missingWrapperFile } from './gradle-scripts.ts';
import { withoutGradleGate } from './gradle-tests.ts';
import { gradleFiles } from './index.ts';
import { mavenBuild } from './maven.ts';
import { changesSettings } from './plain-tests.ts';

const springSettings = /(?:^|\/)src\/(main|test)\/resources\/(?:config\/)?application(-test)?\.(?:properties|ya?ml)$/;

export const detect: Detect = async (files) => {
  const hasGradle = files.find(...gradleFiles);
  // With both builds, CI or else a wrapper shows which one is in use.
  const [byMaven, byGradle] = [/\bmvnw? /, /\bgradlew? /].map((tool) => tool.test(files.automation()));
  const isMaven =
    files.find('pom.xml') &&
    (!hasGradle || (byMaven === byGradle ? files.find('mvnw') || !files.find('gradlew') : byMaven));
  if (!isMaven && !hasGradle) return undefined;
  const tool = isMaven ? 'mvn' : 'gradle';
  const ci = (await commandsInCi(files, new RegExp(`^${tool}(?: |$)`))).filter(({ folder }) => folder === '.');
  // A step of CI that only assembles it needs what that tool has generated first.
  if (!isMaven && isNativeShell(files) && !ci.some(({ words }) => /[ :]test/.test(words.join(' '))))
    return ci.length > 0 ? { label: 'Android', checks: [], setup: [], choosesTests: true } : undefined;
  const databases = new Map([
    ...(ci.some(({ hasDatabase }) => hasDatabase) || ci.length === 0 ? databasesNamedByTests(files) : []),
    ...sharedDatabases(files, passesWithoutServer(files, ci)),
  ]);
  const untested = isMaven ? undefined : projectsApart([...databases.keys()], files);
  const { label, checks, notes, java, hasGate, setsHooks } = isMaven
    ? mavenBuild(files, launcher(files, tool), databases.size === 0, ci)
    : gradleBuild(files, launcher(files, tool), untested ?? 'all', ci);
  const [database] = databases.values();
  if (database)
    notes.push(
      `The tests${untested ? ` of ${listed(untested, 3)}` : ''} are only compiled: they would use the database that ${database} names. Give them one of their own.`,
    );
  if (setsHooks && checks.length > 0)
    notes.push(`The ${label} build installs the project's git hooks, so its checks may too, as your own builds do.`);
  const version = /\d+/.exec(files.read('.java-version'))?.[0] ?? String(Math.max(java || 21, 17));
  const setup = [{ uses: 'actions/setup-java@v5', with: { distribution: 'temurin', 'java-version': version } }];
  const arrange: Proposal['arrange'] = (chosen, chooser) => {
    joinLinters(chosen, chooser);
    for (const check of chosen.filter(({ text }) => hasGate && losesTests.test(text))) {
      check.text = isMaven ? `${check.text} -Djacoco.skip=true` : withoutGradleGate(check.text);
      notes.push('The coverage gate is switched off, since a part of the tests cannot reach it.');
    }
  };
  return { label, checks, notes, setup, choosesTests: true, arrange };
};

/** How a command shows that tests have been taken out of it. */
const losesTests = / -I \.gradle\/| -x \S+:test | "-Dtest=| -DexcludedGroups=io\.quarkus/;

/** The `android` folder of a React Native, Capacitor or Flutter app is built by that framework's own tool, which runs none of its tests. */
const isNativeShell = (files: ProjectFiles): boolean =>
  files.folder !== '.' && /react[-.]native|capacitor|flutter/i.test(files.read(...gradleFiles));

function launcher(files: ProjectFiles, tool: 'mvn' | 'gradle'): string {
  const wrapper = `${tool}w`;
  if (!files.find(wrapper) || missingWrapperFile(files, tool)) return tool;
  if (statSync(join(files.root, wrapper)).mode & 0o100) return `./${wrapper}`;
  // A wrapper that was committed on Windows is not executable. Maven's may find its folder only by a slash in its path.
  return tool === 'mvn' ? 'sh ./mvnw' : `sh ${wrapper}`;
}

const serverAddress =
  /^(?!\s*#|%(?:prod|dev)).*(?:jdbc:(?!h2:mem|hsqldb:mem|derby:memory|tc:)|mongodb(?:\+srv)?:\/\/).*/gm;
const inMemory = /^(?!\s*(?:\/\/|\*)).*datasource\.(?:jdbc\.)?url[^;]*jdbc:(?:h2:mem|hsqldb:mem|derby:memory)/m;
const moduleOf = (path: string): string => path.slice(0, path.lastIndexOf('src/'));

const localServer = /^[^$]*:\/\/(?:localhost|127\.0\.0\.1)\b[^$]*$/;
const maySkip = /@(?:En|Dis)abledIf|\bassum(?:e[A-Z]|ing)/;

/** A database of this machine that is not named for tests. */
const localDatabase =
  /^(?!\s*(?:#|\/\/|\*)).*jdbc:(?:mysql|mariadb|postgresql):\/\/(?:localhost|127\.0\.0\.1)[:\d]*\/(?![\w-]*test)\w/im;

/** The modules whose tests connect to such a database by themselves, each with the file that names it. */
function databasesNamedByTests(files: ProjectFiles): [string, string][] {
  const connects = (path: string, code: string): boolean =>
    localDatabase.test(code) &&
    (springSettings.test(path) || /\bnew \w*DataSource\(|\bDataSourceBuilder\b|\bDriverManager\./.test(code));
  return files
    .paths()
    .filter((path) => /(?:^|\/)src\/test\/.*\.(?:java|kt|properties|ya?ml)$/.test(path))
    .filter((path) => connects(path, files.read(path)))
    .map((path) => [moduleOf(path), path]);
}

/** Whether a bare job runs all tests with the settings that they have here. */
const passesWithoutServer = (files: ProjectFiles, ci: CiCommand[]): boolean =>
  !changesSettings(files) &&
  ci.some(({ isBare, words }) => {
    const line = words.join(' ');
    const picks = / (?:-[xpP]|--(?:tests|exclude|projects|activate)|-D\S*(?:skip|test|groups))/i;
    return isBare && / (?:test|check|build|package|verify|install)(?: |$)/.test(line) && !picks.test(line);
  });

/**
 * The tests of Spring and Quarkus start the application with its own settings, unless they bring others. Gives the
 * modules whose tests would get to a database that way, each with the file that names it. A test that passes in CI with
 * nothing at a local address does not use it.
 */
function sharedDatabases(files: ProjectFiles, passesAlone: boolean): Map<string, string> {
  const settings = files.paths().filter((path) => springSettings.test(path));
  const forTests = settings.filter((path) => /src\/test\/|-test\.\w+$/.test(path));
  const tests = files.paths().filter((path) => /(?:^|\/)src\/test\/.*\.(?:java|kt)$/.test(path));
  const shared = new Map<string, string>();
  for (const path of settings.filter((each) => !forTests.includes(each))) {
    const addresses = files.read(path).match(serverAddress) ?? [];
    if (addresses.length === 0 || /^["']?%test\b/m.test(files.read(path))) continue;
    const hasOneSource = addresses.length === 1 && addresses.join().includes('jdbc:');
    // MongoDB's client starts without its server.
    const isUnused = passesAlone && addresses.every((line) => line.includes('jdbc:') && localServer.test(line));
    const usesIt = (code: string): boolean =>
      /@(?:SpringBoot|Quarkus)Test/.test(code) &&
      !(hasOneSource && inMemory.test(code)) &&
      !(isUnused && !maySkip.test(code));
    // A module without settings gets those of one that it depends on.
    const inherits = (module: string): boolean =>
      moduleOf(path) !== '' &&
      !settings.some((each) => moduleOf(each) === module) &&
      files.read(...['pom.xml', ...gradleFiles].map((name) => module + name)).includes(posix.basename(moduleOf(path)));
    for (const module of new Set(tests.map(moduleOf))) {
      if ((module !== moduleOf(path) && !inherits(module)) || forTests.some((each) => moduleOf(each) === module))
        continue;
      const sources = tests.filter((test) => moduleOf(test) === module).map((test) => files.read(test));
      if (sources.some(usesIt) && !sources.some((code) => /testcontainers/i.test(code))) shared.set(module, path);
    }
  }
  return shared;
}
