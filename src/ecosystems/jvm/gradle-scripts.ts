/** Gradle's manifests are programs, which are never run here: their code is read without its comments. */
import { posix } from 'node:path';
import type { ProjectFiles } from '../project-files.ts';

const commentOrString = /("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\/\/.*|\/\*[\s\S]*?\*\//g;
const script = /\.gradle(?:\.kts)?$/;
/** The source of a plugin that the build makes for its own modules. */
const ownPlugin = /^(?:buildSrc|build-logic)\/(?:.*\/)?src\/main\/.*\.(?:kt|groovy)$/;
/** A library that is named by its path, as in `implementation(files("libs/core.aar"))`. */
const localLibrary = /(?<=\b(?:implementation|api)[ (]+files\(["'])[\w./-]+\.[aj]ar(?=["'])/g;

const codeIn = (files: ProjectFiles, paths: string[]): string => files.read(...paths).replace(commentOrString, '$1');

/** Without the modules of other builds, such as samples, which have settings of their own. */
function scriptsOf(files: ProjectFiles): string[] {
  const scripts = files.paths().filter((path) => script.test(path) || ownPlugin.test(path));
  const otherBuilds = scripts.filter((path) => path.includes('/settings.gradle')).map((path) => posix.dirname(path));
  return scripts.filter(
    (path) => path.includes('/src/main/') || !otherBuilds.some((folder) => path.startsWith(`${folder}/`)),
  );
}

export const buildCode = (files: ProjectFiles): string => codeIn(files, scriptsOf(files));

const testTask = /^(?:(?:tasks\.)?test|tasks\.named(?:<Test>)?\(["']test["']\)) *\{[\s\S]*?^\}/m;

/** The ends of the class names that the top module's `test` task always leaves out, as with `*IntegrationTest`. */
export function filteredEndings(files: ProjectFiles): string[] {
  const block = testTask.exec(codeIn(files, ['build.gradle', 'build.gradle.kts']))?.[0] ?? '';
  const endings = block.match(/(?<=\bexclude(?:TestsMatching)?[ (]+["'](?:\*\*\/)?\*)\w+(?=(?:\.class|\.?\*)?["'])/g);
  return /\b(?:if|when)\b/.test(block) ? [] : (endings ?? []);
}

/** A library that some other tool has to make before Gradle can build. */
export const missingLibrary = (files: ProjectFiles): string | undefined =>
  scriptsOf(files)
    .flatMap((path) => (codeIn(files, [path]).match(localLibrary) ?? []).map((name) => posix.join(path, '..', name)))
    .find((path) => !files.find(path));

/** What a wrapper cannot start without, where ignore rules have kept it out. Some wrappers download their jar. */
export function missingWrapperFile(files: ProjectFiles, tool: 'mvn' | 'gradle'): string | undefined {
  const code = files.read(`${tool}w`).replace(/^\s*#.*/gm, '');
  const path = tool === 'mvn' ? '.mvn/wrapper/maven-wrapper.properties' : 'gradle/wrapper/gradle-wrapper.jar';
  const fetchesIt = tool === 'gradle' && /curl|wget|download/i.test(code);
  return code.includes(path) && !fetchesIt && !files.find(path) ? path : undefined;
}

/** A plug-in with `apply false` is only on the class path. */
export const android =
  /(?:com\.android\.(?:application|library)|plugins\.android[.A-Z])(?!.*\bapply[ (]+false)|^android *\{/m;
