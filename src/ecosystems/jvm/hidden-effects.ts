/** What a build's plug-ins and frameworks do that no test's code shows. */
import { posix } from 'node:path';
import type { HazardInSettings } from '../choosing/catalog.ts';
import { isPlaceholder } from '../file-kinds.ts';
import { type ProjectFiles, readMatching } from '../project-files.ts';
import { android, buildCode } from './gradle-scripts.ts';
import { onlyCompiling } from './gradle-tests.ts';
import { onlyCompilingInMaven } from './maven-tests.ts';
import { pluginsOf, readReactor } from './pom.ts';

/** Quarkus starts a container for each of these extensions, unless its settings give it an address. */
const devServices: [extension: RegExp, address: RegExp][] = [
  [/quarkus-(?:jdbc|reactive)-(?:postgresql|pg|mysql|mariadb|mssql|oracle|db2)/, /jdbc:|reactive\.url|db-kind\W+h2/],
  [/quarkus-mongodb/, /connection-string/],
  [/quarkus-redis/, /redis:\/\//],
  [/quarkus-[\w-]*kafka/, /bootstrap[.-]servers|smallrye-in-memory/],
  [/quarkus-(?:oidc|keycloak)/, /auth-server-url|oidc\.enabled\W+false/],
  [/quarkus-[\w-]*(?:rabbitmq|amqp|elasticsearch|infinispan)/, /hosts?\s*[=:]/],
];
/** The tag that `@QuarkusTest` gives its classes. */
const quarkusTag = 'io.quarkus.test.junit.QuarkusTest';

function startsDevServices(files: ProjectFiles, manifests: string): boolean {
  const extensions = devServices.filter(([extension]) => extension.test(manifests));
  if (extensions.length === 0) return false;
  const settings = readMatching(files, /\/resources\/application(?:-test)?\.(?:properties|ya?ml)$/)
    .replace(/^\s*#.*|^%(?![\w,]*test).*/gm, '')
    .replace(/^["']%(?![\w,]*test).*(?:\n(?: .*)?$)*/gm, '');
  if (/quarkus\.devservices\.enabled\W+false/.test(settings)) return false;
  const isOn =
    /devservices\.enabled\W+true/.test(settings) || extensions.some(([, address]) => !address.test(settings));
  return isOn && /@QuarkusTest\b/.test(readMatching(files, /src\/test\/.*\.(?:java|kt)$/));
}

/** The folder with tracked files into which a generator of the POM writes. */
function trackedOutput(files: ProjectFiles): string | undefined {
  const outputs = pluginsOf(readReactor(files), []).flatMap(({ module, goals }) =>
    goals.flatMap(({ output }) => (output && !output.includes('$') ? posix.join(module, output, '.') : [])),
  );
  // A generator that is given all of the sources, or of a module, may well write only what git ignores.
  const isOwnFolder = (folder: string): boolean =>
    !/(?:^|\/)(?:\.|src|main|java|kotlin|resources)\/?$/.test(folder) && !files.find(`${folder}/pom.xml`);
  return outputs.filter(isOwnFolder).find((folder) =>
    files
      .below(folder)
      .paths()
      .some((path) => !isPlaceholder(path)),
  );
}

/** With the path of a project, `build` and `assemble` may be those of a plain module. */
const buildsRelease = /(?<!-x|--exclude-task) (?:build|assemble|(?:\S*:)?(?:assemble|bundle)\w*Release)(?: |$)/;

/** With a value behind the name of the setting. */
const setsUsersGit = /\bgit\W+config\W+(?:global|system)\W+\w+\.[\w.]+["']?,? +["'\w$]/;

export const hiddenEffects: HazardInSettings = ({ words }, files) => {
  const [tool, line] = [words[0], words.join(' ')];
  const manifests = readMatching(files, /(?:^|\/)(?:pom\.xml|build\.gradle(?:\.kts)?)$/);
  if (tool === 'gradle' && setsUsersGit.test(buildCode(files)))
    return { why: "changes git's settings outside the project" };
  // These settings win over any flag.
  if (
    (/sortpom\S*:verify/.test(line) && /<verifyFail>(?!\s*(?:stop|strict|warn))/i.test(manifests)) ||
    (/detekt\S*:check/.test(line) && /<autoCorrect>\s*true/.test(manifests))
  )
    return { why: 'is told by pom.xml to rewrite files' };
  if (tool === 'gradle' && buildsRelease.test(line) && android.test(buildCode(files)))
    return { why: 'builds an Android release, which may need keys and upload what it makes' };
  const output =
    tool === 'mvn' && / (?:test|(?:test-)?compile|package|verify)(?: |$)/.test(line) && trackedOutput(files);
  if (output) return { why: `generates ${output} anew, which git tracks` };
  if (!/(?<!-x) (?:test|check|build|package|verify)(?: |$)/.test(line) || line.includes(quarkusTag)) return undefined;
  if (!startsDevServices(files, manifests)) return undefined;
  const why = 'has tests for which Quarkus starts containers';
  if (tool !== 'mvn') return { why, narrow: onlyCompiling };
  // The POM's own value wins over the property.
  if (`${manifests} ${line}`.includes('excludedGroups')) return { why, narrow: onlyCompilingInMaven };
  return { why, narrow: (text) => `${text} -DexcludedGroups=${quarkusTag}` };
};
