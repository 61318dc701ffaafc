/** Java and Kotlin. Maven and Gradle fetch what a build needs into a cache in the home folder, so nothing is installed here. */
import type { Ecosystem } from '../ecosystem.ts';

export const gradleFiles = ['settings.gradle.kts', 'settings.gradle', 'build.gradle.kts', 'build.gradle'];
const manifests = ['pom.xml', ...gradleFiles];
/** A later phase, or a plugin's goal, could install or publish, or start a server. */
export const upToTests =
  /^mvn(?= )(?!.* (?:\S*package|\S*integration-test|verify|install|\S*deploy|site|\w\S*:\S+)(?: |$))/;

export const jvm: Ecosystem = {
  id: 'jvm',
  manifests,
  lockfiles: ['*gradle.lockfile', '*.versions.toml', 'gradle-wrapper.properties', 'maven-wrapper.properties'],
  taskFiles: [...manifests, 'gradle.properties', 'maven.config'],
  ignored: {
    leftovers: ['target', '.gradle', '.kotlin', 'hs_err_pid*'],
    // Other ecosystems need what is in a folder named build, so only Gradle's own parts of it are listed.
    leftoverPaths: [
      /(?:^|\/)build\/(?:classes|kotlin|tmp|libs|reports|test-results|intermediates|jacoco|generated\/sources|resources\/(?:main|test))$/,
    ],
    settings: ['application-*.properties', 'application-*.yml', 'application-*.yaml'],
  },
  tools: {
    analysers: [
      /^(?:ktlint|ktfmt|detekt|checkstyle|pmd|google-java-format)(?: |$)/,
      /^mvn(?: -\S+)*(?: (?:spotless|checkstyle|pmd|ktlint|fmt):check| spring-javaformat:validate)+(?: -\S+)*$/,
      /^gradle(?: -\S+)*(?: (?:spotlessCheck|ktlintCheck|detekt))+(?: -\S+)*$/,
    ],
    forkingTests: [{ command: upToTests, load: () => import('./maven-forks.ts') }],
    pastFailedTests: [
      {
        command: new RegExp(`${upToTests.source}.* test(?: |$)`),
        failed: /^\[ERROR\] Tests run: \d+, Failures: /m,
        // A quiet run has no list of its modules.
        skipped: (output) =>
          output.includes('Reactor Summary') ? / SKIPPED$/m.test(output) : output.includes(' -rf :'),
        variables: ({ MAVEN_OPTS = '' }) => ({ MAVEN_OPTS: `${MAVEN_OPTS} -Dmaven.test.failure.ignore=true` }),
      },
    ],
  },
  nonSourceFolders: ['.gradle'],
  variables: {
    incidental: /^JAVA_MAIN_CLASS_\d+$/,
    // After a failed look for a newer snapshot, the person's own builds would not look again that day.
    offline: ({ MAVEN_ARGS = '' }) => ({ MAVEN_ARGS: `${MAVEN_ARGS} --offline`.trim() }),
  },
  faults: {
    command: [/JAVA_HOME is not set and no '(java)' command/],
    runtime: [
      /JAVA_HOME (?:environment variable is not defined correctly|is set to an invalid directory)/,
      /release version \d+ not supported|invalid (?:source|target) release: |Unsupported class file major version/,
      /Cannot find a Java installation|No matching toolchains found|Gradle requires JVM \d+ or later/,
    ],
    network: [
      /UnknownHostException: ([\w.-]+)|Unknown host ([\w.-]+\w)/,
      /([\w.-]+): (?:Temporary failure in name resolution|Name or service not known)/,
      /Cannot access \S+ \(\w+:\/\/([\w.-]+)\S*\) in offline mode/,
    ],
  },
  settingsFile: /^(?:checkstyle[\w-]*\.xml|detekt\.ya?ml|spotbugs[\w-]*\.xml|pmd[\w-]*\.xml)$/,
  footprint: () => import('./footprint.ts'),
  weakenings: () => import('./weakenings.ts'),
  detection: { rootFiles: manifests, load: () => import('./detect.ts') },
  scripts: () => import('./scripts.ts'),
  advice: () => import('./advice.ts'),
  catalog: () => import('./catalog.ts'),
};
