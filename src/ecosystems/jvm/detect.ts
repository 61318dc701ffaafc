import { statSync } from 'node:fs';
import { join } from 'node:path';
import { commandsInCi } from '../ci-commands.ts';
import type { Detect } from '../detection.ts';
import type { ProjectFiles } from '../project-files.ts';
import { gradleBuild } from './gradle.ts';
import { gradleFiles } from './index.ts';
import { mavenBuild } from './maven.ts';

const springSettings = /(?:^|\/)src\/(main|test)\/resources\/(?:config\/)?application(-test)?\.(?:properties|ya?ml)$/;

export const detect: Detect = async (files) => {
  const hasGradle = files.find(...gradleFiles);
  // With both builds, CI or else a wrapper shows which one is in use.
  const [byMaven, byGradle] = [/\bmvnw? /, /\bgradlew? /].map((tool) => tool.test(files.automation()));
  const isMaven =
    files.find('pom.xml') &&
    (!hasGradle || (byMaven === byGradle ? files.find('mvnw') || !files.find('gradlew') : byMaven));
  if (!isMaven && (!hasGradle || isNativeShell(files))) return undefined;
  const database = sharedDatabase(files);
  const [tool, choose] = isMaven ? ['mvn', mavenBuild] : ['gradle', gradleBuild];
  const ci = (await commandsInCi(files, new RegExp(`^${tool}(?: |$)`))).filter(({ folder }) => folder === '.');
  const { label, checks, notes, java } = choose(files, launcher(files, tool), !database, ci);
  if (database)
    notes.push(
      `The tests are only compiled: they would use the database that ${database} names. Give them one of their own.`,
    );
  const version = /\d+/.exec(files.read('.java-version'))?.[0] ?? String(Math.max(java || 21, 17));
  const setup = [{ uses: 'actions/setup-java@v5', with: { distribution: 'temurin', 'java-version': version } }];
  return { label, checks, notes, setup, choosesTests: true };
};

/** The `android` folder of a React Native, Capacitor or Flutter app is built by that framework's own tool. */
const isNativeShell = (files: ProjectFiles): boolean =>
  files.folder !== '.' && /react[-.]native|capacitor|flutter/i.test(files.read(...gradleFiles));

function launcher(files: ProjectFiles, tool: string): string {
  const wrapper = `${tool}w`;
  if (!files.find(wrapper)) return tool;
  // A wrapper that was committed on Windows is not executable.
  return statSync(join(files.root, wrapper)).mode & 0o100 ? `./${wrapper}` : `sh ${wrapper}`;
}

/** The tests of Spring and Quarkus start the application with its own settings, unless they bring others. Gives the file that names a database. */
function sharedDatabase(files: ProjectFiles): string | undefined {
  const settings = files.paths().filter((path) => springSettings.test(path));
  const forTests = settings.filter((path) => /src\/test\/|-test\.\w+$/.test(path));
  const namesServer = (path: string): boolean =>
    /^(?!\s*#|%(?:prod|dev)).*(?:jdbc:(?!h2:mem|hsqldb:mem|derby:memory|tc:)|mongodb(?:\+srv)?:\/\/)/m.test(
      files.read(path),
    );
  const moduleOf = (path: string): string => path.slice(0, path.lastIndexOf('src/'));
  return settings.find((path) => {
    if (forTests.includes(path) || !namesServer(path) || /^["']?%test\b/m.test(files.read(path))) return false;
    if (forTests.some((other) => moduleOf(other) === moduleOf(path))) return false;
    const tests = files
      .paths()
      .filter((other) => other.startsWith(`${moduleOf(path)}src/test/`) && /\.(?:java|kt)$/.test(other));
    const code = files.read(...tests);
    return /@(?:SpringBoot|Quarkus)Test/.test(code) && !/testcontainers/i.test(code);
  });
}
